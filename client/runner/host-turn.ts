import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { type Client, createMcpServer } from '../mcp/server.ts';

// Only a run on a host loads this, as one bundle with the hosts' launches.
export { takeTurn } from '../agents/take-turn.ts';

/** Serves goald's tools to one run's agent on a socket in the folder, until the signal aborts. Gives the socket's path. */
export async function serveTools(folder: string, client: Client, signal: AbortSignal): Promise<string> {
  const path = `${folder}/m${randomUUID().slice(0, 8)}`;
  const server = createServer((socket) => {
    socket.on('error', () => {});
    serveStdio(() => createMcpServer(client), { transport: new StdioServerTransport(socket, socket) });
  });
  await once(server.listen({ path, signal }), 'listening');
  return path;
}
