import { waking } from '../support/waking.ts';
import { openTui, pi } from './driver.ts';

waking(pi, openTui, () => ({ error: { status: 429, message: 'Usage limit reached. Please try again in 1s.' } }));
