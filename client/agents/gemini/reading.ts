import { escapeMentions, type Launch, modelFlag, type ReadingSession } from '../agent.ts';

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

export const launchReading = ({ folder, spare, model, instructions, prompt }: ReadingSession): Launch => ({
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
});
