import { reviewing } from '../support/reviewing.ts';
import { CODEX, codex } from './driver.ts';

reviewing(codex, { command: [CODEX], read: (path) => ({ shell: `cat ${path}` }) });
