import { running } from '../support/running.ts';
import { COMMAND, copilot } from './driver.ts';

running(copilot, {
  command: COMMAND,
  hasSandbox: false,
  // Copilot CLI would sit out a short Retry-After by itself, and does not pass a long one on.
  usageLimit: () => ({
    status: 429,
    message: 'The usage limit will reset after 2s.',
    headers: { 'retry-after': '7200' },
  }),
});
