import { CLAUDE_WAITER } from '../../shared/setup/bundles.ts';
import { startHook } from '../start-hook.ts';
import { claude, claudeWaiter } from './adapter.ts';

startHook(process.argv[2] === CLAUDE_WAITER ? claudeWaiter : claude);
