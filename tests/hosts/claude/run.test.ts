import { running } from '../support/running.ts';
import { API_KEY } from '../support/world.ts';
import { CLAUDE, claude } from './driver.ts';

running(claude, {
  command: [CLAUDE],
  hasSandbox: true,
  // Only a subscription has usage limits. Claude Code gives its token to no hook, so the runner starts the reviewer.
  configure: ({ env }) => Object.assign(env, { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: API_KEY }),
  usageLimit: (resetsAt) => ({
    status: 429,
    message: 'No more for now',
    headers: {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
      'anthropic-ratelimit-unified-reset': String(resetsAt),
    },
  }),
});
