import { randomUUID } from 'node:crypto';
import { copilotTranscriptPath } from '../../../shared/hosts/copilot-files.ts';
import { copilotTranscript } from '../../../shared/hosts/copilot-transcript.ts';
import { type Launch, modelFlag } from '../agent.ts';

interface Start {
  /** Copilot CLI's home. */
  home: string;
  model?: string;
  resumed?: string;
}

/** What every start has. Its events give neither tokens nor, until the end, the session's id. */
export function commonLaunch({ home, model, resumed }: Start): Omit<Launch, 'input'> {
  const session = resumed ?? randomUUID();
  return {
    args: [
      '--output-format=json',
      '--no-ask-user',
      `--${resumed ? 'resume' : 'session-id'}=${session}`,
      ...modelFlag(model),
    ],
    // The variable would allow every tool, and trust the folder's own hooks and servers.
    env: { COPILOT_HOME: home, COPILOT_ALLOW_ALL: undefined },
    session,
    transcript: { find: (id) => copilotTranscriptPath(home, id), reader: copilotTranscript },
  };
}
