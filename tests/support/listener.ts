import { once } from 'node:events';
import { createServer as createHttpServer, type IncomingHttpHeaders } from 'node:http';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

async function onLoopback(server: Server): Promise<number> {
  const sockets: Socket[] = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return (server.address() as AddressInfo).port;
}

/** An HTTP server that keeps what it is sent. A test may change `answer`. */
export async function httpListener(status = 200) {
  const requests: { path?: string; headers: IncomingHttpHeaders; body: Buffer }[] = [];
  const answer = { status, headers: {} };
  const server = createHttpServer(async (request, response) => {
    requests.push({ path: request.url, headers: request.headers, body: Buffer.concat(await request.toArray()) });
    response.writeHead(answer.status, answer.headers).end();
  });
  return { requests, answer, url: `http://127.0.0.1:${await onLoopback(server)}` };
}

/** A server that is out of order. */
export async function brokenServer(fault: 'hangs up' | 'never answers') {
  const seen = { connections: 0, closed: 0 };
  const server = createServer((socket) => {
    seen.connections += 1;
    socket.resume().on('close', () => (seen.closed += 1));
    if (fault === 'hangs up') socket.once('data', () => socket.destroy());
  });
  return { seen, host: `127.0.0.1:${await onLoopback(server)}` };
}
