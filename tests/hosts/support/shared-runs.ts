import { existsSync, readFileSync } from 'node:fs';
import { PROJECT, type World } from './world.ts';

/** Each run of the suite notes whether goald started it. */
const NOTE_RUN = "require('fs').appendFileSync(process.env.HOME + '/ran', process.env.GOALD_CHECK ? 'G' : 'A');\n";
export const files = { 'total.test.js': `${NOTE_RUN}${PROJECT['total.test.js']}console.log('1 passed');\n` };
export const runsOf = ({ home }: World) => (existsSync(`${home}/ran`) ? readFileSync(`${home}/ran`, 'utf8') : '');

/** For a host that speaks the chat protocol. */
export const toolResults = ({ model }: World): string[] =>
  model.requests.at(-1).body.messages.flatMap(({ role, content }) => (role === 'tool' ? content : []));
