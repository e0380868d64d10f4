import { type Launch, modelFlag, type ReadingSession } from '../agent.ts';

const READER = 'goald-reader';

/** The last rule that matches wins, and an agent's rules come after the user's. */
const READING_ONLY = {
  '*': 'deny',
  read: 'allow',
  grep: 'allow',
  glob: 'allow',
  list: 'allow',
  external_directory: 'deny',
};

export function launchReading({ folder, model, instructions, prompt, env }: ReadingSession): Launch {
  const agent = { [READER]: { mode: 'primary', prompt: instructions, permission: READING_ONLY } };
  // The user may have put their provider here.
  const config = { ...JSON.parse(env.OPENCODE_CONFIG_CONTENT || '{}'), agent, share: 'disabled', snapshot: false };
  return {
    // With a title given, OpenCode asks no model for one.
    args: [
      'run',
      '--pure',
      '--format=json',
      `--dir=${folder}`,
      `--agent=${READER}`,
      '--title=goald',
      ...modelFlag(model),
    ],
    input: prompt,
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      OPENCODE_DISABLE_PROJECT_CONFIG: '1',
      OPENCODE_DISABLE_CLAUDE_CODE: '1',
      // It can compact without end.
      OPENCODE_DISABLE_AUTOCOMPACT: '1',
    },
  };
}
