import { type Agent, modelFlag, sum } from './agent.ts';

interface Event {
  type?: string;
  part?: {
    text?: string;
    cost?: number;
    tokens?: { input?: number; output?: number; reasoning?: number; cache?: { write?: number } };
  };
  error?: { name?: string; data?: { message?: string } };
}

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

export const opencode: Agent<Event> = {
  program: 'opencode',

  launchReading({ folder, model, instructions, prompt, env }) {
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
  },

  createReader:
    () =>
    ({ type, part, error }, account) => {
      if (type === 'text') account.text = part?.text ?? '';
      if (type === 'tool_use') account.toolCalls += 1;
      if (type === 'error') {
        account.error = { detail: error?.data?.message ?? `${error?.name}`, response: JSON.stringify(error?.data) };
      }
      if (type !== 'step_finish') return;
      const { input, output, reasoning, cache } = part?.tokens ?? {};
      account.tokens += sum(input, output, reasoning, cache?.write);
      account.costUsd = sum(account.costUsd, part?.cost);
    },
};
