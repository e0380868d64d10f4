import { once } from 'node:events';
import { request } from 'node:http';
import type { Scratch } from './scratch.ts';

/** Plain HTTP over the socket, as `curl --unix-socket` sends it. */
export async function http({ paths }: Scratch, path: string, body?: string, headers = {}) {
  const outgoing = request({
    socketPath: paths.socket,
    path,
    method: body === undefined ? 'GET' : 'POST',
    agent: false,
    // Node ends a long body with one more write, which fails if the server has answered and hung up by then.
    headers: { connection: 'keep-alive', ...headers },
  });
  const [response] = await once(outgoing.on('error', () => {}).end(body), 'response');
  const text = Buffer.concat(await response.toArray()).toString();
  outgoing.destroy();
  return { status: response.statusCode as number, text };
}

/** The whole JSON-RPC response. It starts no daemon. */
export const rpc = async (scratch: Scratch, method: string, params: object = {}) =>
  JSON.parse((await http(scratch, '/rpc', JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }))).text);

/** Waits, on the daemon's own changes, for a status that passes the test. */
export async function untilStatus(scratch: Scratch, passes: (status: any) => unknown, waitMs?: number) {
  for (let after = -1; ; ) {
    const { result } = await rpc(scratch, 'goal.changed', { after, wait_ms: waitMs });
    if (passes(result)) return result;
    after = result.version;
  }
}
