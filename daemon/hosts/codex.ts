import { CodexTranscript } from '../../shared/hosts/codex-transcript.ts';
import type { HostProfile } from './profile.ts';

export const codex: HostProfile = {
  sharesOneProcess: true,
  hasNoErrorHook: true,
  createTranscriptReader: () => new CodexTranscript(),
};
