import { openAiLimit, running } from '../support/running.ts';
import { OPENCODE, opencode } from './driver.ts';

running(opencode, { command: [OPENCODE], hasSandbox: false, usageLimit: openAiLimit, endsAtEachStop: true });
