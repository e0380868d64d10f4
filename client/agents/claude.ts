import { readJsonFile } from '../../shared/project/json-file.ts';
import type { Env } from '../../shared/project/paths.ts';
import { type Agent, escapeMentions, modelFlag, sum } from './agent.ts';

interface Event {
  type?: string;
  subtype?: string;
  message?: { content?: { type?: string }[] };
  error?: string;
  rate_limit_info?: { status?: string };
  result?: string;
  is_error?: boolean;
  total_cost_usd?: number;
  modelUsage?: Record<string, { inputTokens?: number; cacheCreationInputTokens?: number; outputTokens?: number }>;
}

/** `claude -p` prefers a key in the environment to a login, even one that the user declined. It keeps a key's end. */
function isKeyDeclined({ ANTHROPIC_API_KEY: key, CLAUDE_CONFIG_DIR, HOME }: Env): boolean {
  if (!key) return false;
  const answers = readJsonFile(`${CLAUDE_CONFIG_DIR || HOME}/.claude.json`) as
    | { customApiKeyResponses?: { rejected?: string[] } }
    | undefined;
  return !!answers?.customApiKeyResponses?.rejected?.includes(key.trim().slice(-20));
}

export const claude: Agent<Event> = {
  program: 'claude',

  launchReading: ({ model, instructions, prompt, maxCostUsd, env }) => ({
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
    env: { CLAUDE_CODE_MAX_RETRIES: '3', ...(isKeyDeclined(env) && { ANTHROPIC_API_KEY: undefined }) },
  }),

  readEvent(event, account) {
    if (event.rate_limit_info?.status === 'rejected') {
      account.error = { detail: 'usage limit', response: JSON.stringify(event.rate_limit_info) };
    }
    if (event.type === 'assistant') {
      account.toolCalls += event.message?.content?.filter(({ type }) => type === 'tool_use').length ?? 0;
      if (event.error) account.error = { detail: event.error, response: `${event.error} ${account.error?.response}` };
    }
    if (event.type !== 'result') return;
    const usages = Object.values(event.modelUsage ?? {});
    account.tokens = sum(
      ...usages.map((each) => sum(each.inputTokens, each.cacheCreationInputTokens, each.outputTokens)),
    );
    account.costUsd = event.total_cost_usd;
    account.text = event.result ?? '';
    // `subtype` is "success" even for an API error.
    account.error = event.is_error ? { ...account.error, detail: event.result || `${event.subtype}` } : undefined;
  },
};
