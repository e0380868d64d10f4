import type { Agent } from '../agent.ts';
import { createReader } from './events.ts';
import { checkReadiness, howToSignIn } from './readiness.ts';
import { launchReading } from './reading.ts';
import { launchWorking } from './working.ts';

export const copilot: Agent = {
  program: 'copilot',
  launchReading,
  launchWorking,
  createReader,
  checkReadiness,
  howToSignIn,
};
