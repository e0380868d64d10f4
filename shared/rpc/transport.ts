import { lstatSync } from 'node:fs';
import { type ErrorKind, GoalError, type Remedy } from '../errors.ts';
import { BUILD, BUILD_HEADER, CLIENT_HEADER } from './protocol.ts';

export interface Request {
  body: string;
  /** The daemon sends a heartbeat while it works, so this much silence means that it is frozen. */
  silenceMs: number;
  traceparent?: string;
  signal?: AbortSignal;
}

export type Response =
  | { kind: 'answered'; status: number; body: string }
  /** The request was never sent. */
  | { kind: 'unreachable'; code: string }
  | { kind: 'frozen' | 'dropped' };

const HEAD_END = '\r\n\r\n';

/** The final response, once all of it is here. Heartbeats are 1xx responses ahead of it. */
function finalResponse(received: Buffer): { status: number; body: string; missing: number } | undefined {
  for (let start = 0, end = received.indexOf(HEAD_END); end >= 0; end = received.indexOf(HEAD_END, start)) {
    const head = received.toString('latin1', start, end).toLowerCase();
    start = end + HEAD_END.length;
    const status = Number(head.slice('http/1.1 '.length, 'http/1.1 200'.length));
    if (status < 200) continue;
    const length = Number.parseInt(head.split('content-length: ')[1] ?? '0', 10);
    return { status, body: received.toString('utf8', start), missing: start + length - received.length };
  }
  return undefined;
}

/** Always sent, since a host may keep the OTEL_ variables from its hooks. A host's own process has no span of ours. */
function clientHeader(): string {
  const file = process.argv[1] ?? '';
  const program = ['goald-hook', 'goalctl'].find((name) => file.endsWith(name) || file.endsWith(`${name}.cjs`));
  return program ? `${CLIENT_HEADER}: ${program} ${process.pid} ${Math.round(process.uptime() * 1000)}\r\n` : '';
}

/** Saves loading node:net to find that out. A socket that may not be looked at is not missing. */
function isMissing(path: string): boolean {
  try {
    return !lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return false;
  }
}

function headOf({ body, traceparent }: Request): string {
  const trace = traceparent && /^[\da-f-]{55}$/.test(traceparent) ? `traceparent: ${traceparent}\r\n` : '';
  const ours = `${BUILD_HEADER}: ${BUILD}\r\n${trace}${clientHeader()}`;
  return `POST /rpc HTTP/1.1\r\nhost: goald\r\nconnection: close\r\n${ours}content-length: ${Buffer.byteLength(body)}${HEAD_END}`;
}

/**
 * One POST over the socket. By hand, because loading node:http costs a hook more than all its other work.
 * Whatever can wait is done while the daemon works, or once it has hung up.
 */
export function post(path: string, request: Request): Promise<Response> {
  const { body, silenceMs, signal } = request;
  if (!signal?.aborted && isMissing(path)) return Promise.resolve({ kind: 'unreachable', code: 'ENOENT' });
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let missing = 0;
    let silence: NodeJS.Timeout | undefined;

    function receive(length: number, buffer: Uint8Array): boolean {
      chunks.push(Buffer.from(buffer.subarray(0, length)));
      missing -= length;
      const response = missing > 0 ? undefined : finalResponse(Buffer.concat(chunks));
      missing = response?.missing ?? missing;
      if (response && missing <= 0) resolve({ kind: 'answered', status: response.status, body: response.body });
      else silence?.refresh();
      return true;
    }

    /** A turn later, so that a reply which came while this process was the one held up is still read. */
    function giveUpIfStillSilent(): void {
      const seen = chunks.length;
      setImmediate(() => {
        if (chunks.length > seen) return;
        resolve({ kind: 'frozen' });
        socket.destroy();
      });
    }

    function abort(): void {
      reject(signal?.reason);
      socket.destroy();
    }

    // Loaded here, so that a hook in a project with no goal never pays for it.
    const { connect } = process.getBuiltinModule('node:net');
    const socket = connect({ path, onread: { buffer: Buffer.allocUnsafe(65_536), callback: receive } }, () => {
      socket.write(headOf(request) + body);
      silence = setTimeout(giveUpIfStillSilent, silenceMs);
    });
    socket.on(
      'error',
      ({ code = 'unknown' }: NodeJS.ErrnoException) => silence || resolve({ kind: 'unreachable', code }),
    );
    socket.on('close', () => {
      resolve({ kind: 'dropped' });
      clearTimeout(silence);
      signal?.removeEventListener('abort', abort);
    });
    signal?.addEventListener('abort', abort);
    if (signal?.aborted) abort();
  });
}

/** The result in a JSON-RPC answer. An error in it is thrown. */
export function resultOf<Value>(body: string): Value {
  const { result, error } = JSON.parse(body) as {
    result: Value;
    error?: { message: string; data?: { kind: ErrorKind } & Partial<Remedy> };
  };
  if (!error) return result;
  if (!error.data) throw new Error(error.message);
  const { kind, needs, cause = '' } = error.data;
  throw new GoalError(kind, error.message, needs && { needs, cause });
}
