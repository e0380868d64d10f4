import { copilotTranscript } from '../../shared/hosts/copilot-transcript.ts';
import { lastLineFrom } from '../../shared/hosts/last-line.ts';
import { isHeadless } from './host-process.ts';
import type { HostProfile } from './profile.ts';

const TURN_END = '{"type":"assistant.turn_end"';

/** Escape before the model's first word takes the prompt out of the transcript, which then shows no turn under way. */
function hasWithdrawnPrompt(transcript: string): boolean {
  const last = lastLineFrom(transcript, '{"type":"user.message"', '{"type":"assistant.turn_start"', TURN_END);
  return last === '' || last.startsWith(TURN_END);
}

export const copilot: HostProfile = {
  holdsInTurn: 8,
  hasNoErrorHook: true,
  isHeadless: (hookPid) => isHeadless(hookPid, /\bcopilot\b/),
  createTranscriptReader: () => copilotTranscript,
  hasWithdrawnPrompt,
};
