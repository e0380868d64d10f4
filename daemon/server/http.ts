import { createServer, type Server, type Socket } from 'node:net';
import type { FastifyError, FastifyInstance } from 'fastify';
import {
  BUILD,
  BUILD_HEADER,
  CLIENT_HEADER,
  HEARTBEAT_MS,
  LEAVING,
  MAX_REQUEST_BYTES,
} from '../../shared/rpc/protocol.ts';
import type { Changes } from '../runtime/changes.ts';
import type { IdleTimer } from '../runtime/idle-timer.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Dispatch } from './dispatch.ts';
import { streamEvents } from './event-stream.ts';
import { createFastify } from './fastify.ts';
import { createRpc, invalidRequest } from './json-rpc.ts';

interface Parts {
  runtime: Runtime;
  changes: Changes;
  idleTimer: IdleTimer;
  dispatch: Dispatch;
  /** The answer to `/metrics`. */
  scrape(): Promise<{ type: string; text: string }>;
  /** Whether a client of this other build should get a daemon of its own. */
  yieldsTo(build: string): boolean;
  isClosing(): boolean;
  close(why: string): unknown;
}

const SYSTEMD_SOCKET_FD = 3;

export function createApp(parts: Parts): FastifyInstance {
  const { runtime, changes, idleTimer, dispatch, scrape, yieldsTo, isClosing, close } = parts;
  const app = createFastify({ bodyLimit: MAX_REQUEST_BYTES });
  const rpc = createRpc(dispatch);
  // Bad JSON gets a JSON-RPC answer, whatever content type it came under.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'string' }, (_request, body, done) => done(null, body));
  app.setErrorHandler(({ statusCode = 500, message }: FastifyError, _request, reply) => {
    const why = statusCode === 413 ? `a request holds at most ${MAX_REQUEST_BYTES} bytes` : message;
    return reply.code(statusCode).send(invalidRequest(why));
  });

  app.post<{ Body?: string }>('/rpc', async ({ headers, body = '' }, reply) => {
    const build = headers[BUILD_HEADER];
    if (typeof build === 'string' && build !== BUILD && yieldsTo(build)) close(`replaced by ${build}`);
    if (isClosing()) return reply.code(LEAVING).send(invalidRequest('the daemon is stopping'));
    const gone = new AbortController();
    const onClose = () => gone.abort();
    reply.raw.once('close', onClose);
    const heartbeat = build ? setInterval(() => reply.raw.writeProcessing(), HEARTBEAT_MS) : undefined;
    const release = idleTimer.keepBusy();
    try {
      const answer = await runtime.tracer.forClient(
        headers[CLIENT_HEADER]?.toString(),
        headers.traceparent?.toString(),
        (traceparent) => rpc(body, { signal: gone.signal, traceparent }),
      );
      return answer ? reply.type('application/json').send(JSON.stringify(answer)) : reply.code(204).send();
    } finally {
      release();
      clearInterval(heartbeat);
      reply.raw.off('close', onClose);
    }
  });
  app.get('/healthz', async () => ({ ok: true, pid: process.pid, build: BUILD, root: runtime.paths.root }));
  app.get('/metrics', async (_request, reply) => {
    const { type, text } = await scrape();
    return reply.type(type).send(text);
  });
  app.get('/events', (_request, reply) => streamEvents(runtime, changes, reply));
  return app;
}

/** Serves the app on the elected socket and, when activated, on systemd's. Gives the function that hangs up. */
export function serve(app: FastifyInstance, elected: Server, activated: boolean): () => void {
  const sockets = new Set<Socket>();
  const servers = activated
    ? [elected, createServer({ allowHalfOpen: true }).listen({ fd: SYSTEMD_SOCKET_FD })]
    : [elected];
  for (const server of servers) {
    server.on('connection', (socket) => {
      sockets.add(socket.on('close', () => sockets.delete(socket)));
      app.server.emit('connection', socket);
    });
  }
  return () => {
    for (const server of servers.slice(1)) server.close();
    elected.removeAllListeners('connection').on('connection', (socket) => socket.destroy());
    for (const socket of sockets) socket.destroySoon();
  };
}
