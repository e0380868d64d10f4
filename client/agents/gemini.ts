import { type Agent, escapeMentions, modelFlag, sum } from './agent.ts';

interface Event {
  type?: string;
  role?: string;
  content?: string;
  error?: { message?: string };
  stats?: { total_tokens?: number; cached?: number };
}

const READING_TOOLS = ['read_file', 'list_directory', 'glob', 'grep_search'];

/** As the folder's own settings, which outrank the user's and leave their sign-in in place. */
const READING_SETTINGS = {
  hooksConfig: { enabled: false },
  skills: { enabled: false },
  experimental: { enableAgents: false },
  context: { fileName: 'goald-no-instructions.md' },
  tools: { core: READING_TOOLS },
  general: { maxAttempts: 3 },
};

export const gemini: Agent<Event> = {
  program: 'gemini',

  launchReading: ({ folder, spare, model, instructions, prompt }) => ({
    args: [
      '--output-format=stream-json',
      '--approval-mode=default',
      '--extensions=none',
      '--allowed-mcp-server-names=goald-no-server',
      ...modelFlag(model),
    ],
    input: escapeMentions(prompt),
    env: { GEMINI_CLI_TRUST_WORKSPACE: 'true', GEMINI_SYSTEM_MD: `${spare}/system.md` },
    files: {
      [`${folder}/.gemini/settings.json`]: JSON.stringify(READING_SETTINGS),
      [`${spare}/system.md`]: instructions,
    },
  }),

  createReader:
    () =>
    ({ type, role, content = '', error, stats }, account) => {
      if (type === 'message' && role === 'assistant') account.text += content;
      if (type === 'tool_use') Object.assign(account, { text: '', toolCalls: account.toolCalls + 1 });
      if (type !== 'result') return;
      account.tokens = sum(stats?.total_tokens) - sum(stats?.cached);
      if (error) account.error = { detail: error.message ?? 'the session failed' };
    },
};
