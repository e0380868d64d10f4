import type { Agent } from '../agent.ts';
import { createReader } from './events.ts';
import { checkReadiness, howToSignIn } from './readiness.ts';
import { launchReading } from './reading.ts';
import { launchWorking } from './working.ts';

export const pi: Agent = {
  program: 'pi',
  launchReading,
  launchWorking,
  createReader,
  checkReadiness,
  howToSignIn,
};
