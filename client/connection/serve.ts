import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Server } from 'node:net';
import { json } from 'node:stream/consumers';
import { createJSONRPCErrorResponse, type JSONRPCRequest, JSONRPCServer } from 'json-rpc-2.0';
import { isGoalError, messageOf } from '../../shared/errors.ts';

/** Lets a client tell a long request from a frozen process. */
const HEARTBEAT_MS = 1_000;
const REFUSED = -32_000;

/** Answers requests on the socket of the runner or the phone process, in the daemon's protocol. Gives the time for which none has been open. */
export function serve<Name extends string>(
  socket: Server,
  requests: Record<NoInfer<Name>, (params: never) => unknown>,
  names: Name[],
): () => number {
  const rpc = new JSONRPCServer({ errorListener: () => {} });
  rpc.mapErrorToJSONRPCErrorResponse = (id, error) =>
    createJSONRPCErrorResponse(id, REFUSED, messageOf(error), isGoalError(error) ? { kind: error.kind } : undefined);
  for (const name of names) {
    rpc.addMethod(name, (params) => requests[name](params as never));
  }
  let open = 0;
  let closedAt = performance.now();

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const heartbeat = setInterval(() => response.writeProcessing(), HEARTBEAT_MS);
    open += 1;
    try {
      response.end(JSON.stringify(await rpc.receive((await json(request)) as JSONRPCRequest)));
    } catch {
      response.destroy();
    } finally {
      clearInterval(heartbeat);
      open -= 1;
      closedAt = performance.now();
    }
  }

  const http = createServer(answer);
  socket.on('connection', (connection) => http.emit('connection', connection));
  return () => (open > 0 ? 0 : performance.now() - closedAt);
}
