import { basename, dirname, join } from 'node:path';
import { GeminiTranscript } from '../../shared/hosts/gemini-transcript.ts';
import { isHeadless } from './host-process.ts';
import type { HostProfile } from './profile.ts';

export const gemini: HostProfile = {
  compressesUnreported: true,
  isHeadless: (hookPid) => isHeadless(hookPid, /\bgemini\b/),
  createTranscriptReader: () => new GeminiTranscript(),
  subagentFolder: (transcript, sessionId) => join(dirname(transcript), basename(sessionId)),
};
