import { reviewing } from '../support/reviewing.ts';
import { hostProgram } from '../support/world.ts';
import { gemini } from './driver.ts';

reviewing(gemini, {
  command: [process.execPath, hostProgram('gemini')],
  read: (file_path) => ({ tool: { name: 'read_file', args: { file_path } } }),
});
