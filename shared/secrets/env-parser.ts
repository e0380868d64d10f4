// A bundle of its own, which only a project with an `.env` file loads.
export { parse } from 'dotenv';
export { decodeText } from '../project/decode.ts';
