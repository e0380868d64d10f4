import { startHook } from '../start-hook.ts';
import { gemini } from './adapter.ts';

startHook(gemini);
