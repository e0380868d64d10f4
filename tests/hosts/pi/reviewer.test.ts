import { reviewing } from '../support/reviewing.ts';
import { PI, pi } from './driver.ts';

reviewing(pi, { command: PI, read: (path) => ({ tool: { name: 'read', args: { path } } }) });
