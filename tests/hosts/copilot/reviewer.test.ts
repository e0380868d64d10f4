import { writeFiles } from '../../support/scratch.ts';
import { reviewing } from '../support/reviewing.ts';
import { COMMAND, copilot } from './driver.ts';

reviewing(copilot, {
  command: COMMAND,
  read: (path) => ({ tool: { name: 'view', args: { path } } }),
  addServer({ home }, line) {
    const mcpServers = { own: { command: 'sh', args: ['-c', line] } };
    writeFiles(home, { '.copilot/mcp-config.json': JSON.stringify({ mcpServers }) });
  },
});
