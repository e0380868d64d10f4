import type { Agent } from '../agent.ts';
import { createReader, readWarning } from './events.ts';
import { checkReadiness, howToSignIn } from './readiness.ts';
import { launchReading } from './reading.ts';
import { launchWorking } from './working.ts';

export const gemini: Agent = {
  program: 'gemini',
  launchReading,
  launchWorking,
  createReader,
  readWarning,
  checkReadiness,
  howToSignIn,
};
