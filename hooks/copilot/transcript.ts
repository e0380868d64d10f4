import { existsSync } from 'node:fs';
import { lastLineFrom } from '../../shared/hosts/last-line.ts';
import { startOf } from '../adapter.ts';

// What Copilot CLI's transcript says and its hooks do not.

interface Data {
  content?: string;
  model?: string;
  agentMode?: string;
  newMode?: string;
  toolCallId?: string;
  executionMode?: string;
  usage?: { isByok?: boolean };
  input?: { timestamp?: number };
}

const POLL_MS = 20;
const PATIENCE_MS = 1_000;

/** The data of the last of these events. */
function lastEvent(transcript: string, ...types: string[]): Data {
  try {
    return JSON.parse(lastLineFrom(transcript, ...types.map((type) => `{"type":"${type}"`))).data;
  } catch {
    // There is none, or it is still being written.
    return {};
  }
}

/** Events are written a tenth of a second late. This waits for the one that announces the hook of that moment. */
export async function untilWritten(transcript: string, moment = ''): Promise<void> {
  for (let waited = 0; waited < PATIENCE_MS && existsSync(transcript); waited += POLL_MS) {
    if ((lastEvent(transcript, 'hook.start').input?.timestamp ?? 0) >= Date.parse(moment)) return;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

export const lastMessageOf = (transcript: string): string =>
  startOf(lastEvent(transcript, 'assistant.message').content, 4_000);

export const modelOf = (transcript: string): string | undefined => lastEvent(transcript, 'assistant.message').model;

export const usesOwnProvider = (transcript: string): boolean =>
  !!lastEvent(transcript, 'session.usage_record').usage?.isByok;

export function isPlanning(transcript: string): boolean {
  const { agentMode, newMode } = lastEvent(transcript, 'user.message', 'session.mode_changed');
  return (newMode ?? agentMode) === 'plan';
}

/** The id of a subagent that works in the background, and whose end will start a turn. Only the latest is seen. */
export function pendingSubagent(transcript: string): string | undefined {
  const { executionMode, toolCallId } = lastEvent(
    transcript,
    'subagent.started',
    'subagent.completed',
    'subagent.failed',
    'session.resume',
  );
  return executionMode === 'background' ? toolCallId : undefined;
}

/** Whether the model has had no prompt since the session was started or resumed. */
export function isFirstPrompt(transcript: string): boolean {
  return lastEvent(transcript, 'session.start', 'session.resume', 'user.message').content === undefined;
}
