import { escapeMentions, type Launch, modelFlag, type ReadingSession } from '../agent.ts';
import { withoutDeclinedKey } from './user-state.ts';

export const launchReading = ({ model, instructions, prompt, maxCostUsd, env }: ReadingSession): Launch => ({
  args: [
    '--print',
    '--output-format=stream-json',
    '--verbose',
    // This leaves out hooks and instruction files and, unlike --bare, keeps the sign-in.
    '--safe-mode',
    '--strict-mcp-config',
    '--no-session-persistence',
    '--tools=Read,Grep,Glob',
    '--permission-mode=default',
    `--max-budget-usd=${maxCostUsd}`,
    `--system-prompt=${instructions}`,
    ...modelFlag(model),
  ],
  input: escapeMentions(prompt),
  // By default it tries a bad key for three minutes.
  env: { CLAUDE_CODE_MAX_RETRIES: '3', CLAUDE_CODE_RETRY_WATCHDOG: undefined, ...withoutDeclinedKey(env) },
});
