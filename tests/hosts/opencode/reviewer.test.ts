import { reviewing } from '../support/reviewing.ts';
import { OPENCODE, opencode } from './driver.ts';

reviewing(opencode, { command: [OPENCODE], read: (filePath) => ({ tool: { name: 'read', args: { filePath } } }) });
