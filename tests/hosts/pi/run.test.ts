import { openAiLimit, running } from '../support/running.ts';
import { PI, pi } from './driver.ts';

running(pi, { command: PI, hasSandbox: false, usageLimit: openAiLimit });
