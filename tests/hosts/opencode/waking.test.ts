import { waking } from '../support/waking.ts';
import { opencode, openTui } from './driver.ts';

// OpenCode waits out a 429 by itself.
waking(opencode, openTui, () => ({ error: { status: 403, message: 'Usage limit reached. It will reset in 1s.' } }));
