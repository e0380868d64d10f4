import { basename, dirname, join } from 'node:path';
import { GeminiTranscript } from '../../shared/hosts/gemini-transcript.ts';
import { isGeminiHeadless } from './gemini-process.ts';
import type { HostProfile } from './profile.ts';

export const gemini: HostProfile = {
  compressesUnreported: true,
  isHeadless: isGeminiHeadless,
  createTranscriptReader: () => new GeminiTranscript(),
  subagentFolder: (transcript, sessionId) => join(dirname(transcript), basename(sessionId)),
};
