import { startHook } from '../start-hook.ts';
import { codex } from './adapter.ts';

startHook(codex);
