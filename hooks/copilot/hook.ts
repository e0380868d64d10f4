import { startHook } from '../start-hook.ts';
import { copilot } from './adapter.ts';

startHook(copilot);
