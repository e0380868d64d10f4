import { reviewing } from '../support/reviewing.ts';
import { CLAUDE, claude } from './driver.ts';

reviewing(claude, { command: [CLAUDE], read: (file_path) => ({ tool: { name: 'Read', args: { file_path } } }) });
