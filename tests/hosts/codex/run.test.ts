import { openAiLimit, running } from '../support/running.ts';
import { CODEX, codex } from './driver.ts';

running(codex, { command: [CODEX], hasSandbox: true, usageLimit: openAiLimit });
