import { linkSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer, type Server } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { codeOf, GoalError } from './errors.ts';
import { statOf } from './project/file-version.ts';
import { type Paths, verifyRuntimeHome } from './project/paths.ts';

// Each process in turn links its socket as g1, g2, … and holds the lease while it listens there. The kernel ends that
// when the process dies, however it dies, and link() lets only one successor have the next number.

/** Where the candidates meet. */
export type Seat = Pick<Paths, 'runtimeHome' | 'runtime' | 'socket' | 'pid'>;

export interface Lease {
  server: Server;
  /** Moves the socket to where clients look for it. */
  publish(): void;
  /** False once the runtime folder has been deleted, and another daemon could be elected. */
  isHeld(): boolean;
  isPublished(): boolean;
  /** Takes the socket away from clients, so that they start a successor. */
  unpublish(): void;
  /** Lets a successor be elected. */
  release(): void;
}

/** macOS allows 103 bytes. Node 20 cuts a longer path without a word. */
const MAX_SOCKET_PATH = 103;
const PATIENCE_MS = 20_000;
const RETRY_MS = 25;

const probe = (path: string) =>
  new Promise<string>((resolve) => {
    const socket = connect(path, () => {
      socket.destroy();
      resolve('listening');
    });
    socket.on('error', (error) => resolve(codeOf(error) ?? 'unknown'));
  });

export const isListening = async (socket: string): Promise<boolean> => (await probe(socket)) === 'listening';

const highestNumber = (folder: string) =>
  Math.max(0, ...readdirSync(folder).map((name) => Number(/^g(\d+)$/.exec(name)?.[1] ?? 0)));

async function tryAcquire({ runtime, socket, pid }: Seat): Promise<Lease | undefined> {
  const last = highestNumber(runtime);
  if (last > 0 && (await probe(`${runtime}/g${last}`)) !== 'ECONNREFUSED') return undefined;
  const temporary = `${runtime}/t${process.pid}-${Math.random().toString(36).slice(2, 6)}`;
  if (Buffer.byteLength(temporary) > MAX_SOCKET_PATH) {
    throw new GoalError('no_daemon', `${runtime} is too long for a socket. Set GOALD_RUNTIME_DIR to a shorter path.`);
  }
  const server = createServer({ allowHalfOpen: true });
  await new Promise<void>((resolve, reject) => server.once('error', reject).listen(temporary, resolve));
  const link = `${runtime}/g${last + 1}`;
  const inode = statOf(temporary)?.ino;
  try {
    linkSync(temporary, link);
  } catch (error) {
    server.close();
    if (codeOf(error) === 'EEXIST') return undefined;
    throw error;
  }
  const won = highestNumber(runtime) === last + 1;
  rmSync(won ? `${runtime}/g${last}` : link, { force: true });
  if (!won) {
    server.close();
    return undefined;
  }
  const isHeld = () => statOf(link)?.ino === inode;
  writeFileSync(pid, `${process.pid}\n`);
  const isPublished = () => statOf(socket)?.ino === inode;
  return {
    server,
    publish: () => renameSync(temporary, socket),
    isHeld,
    release() {
      if (isHeld()) rmSync(pid, { force: true });
      server.close();
    },
    isPublished,
    unpublish: () => (isPublished() ? rmSync(socket, { force: true }) : undefined),
  };
}

function makeFolder(seat: Seat): void {
  verifyRuntimeHome(seat);
  mkdirSync(seat.runtime, { recursive: true, mode: 0o700 });
  verifyRuntimeHome(seat);
}

/** The lease as a lock between processes: waits until it is free. Undefined if the signal aborts first. */
export async function awaitLease(seat: Seat, signal: AbortSignal): Promise<Lease | undefined> {
  while (!signal.aborted) {
    makeFolder(seat);
    const lease = await tryAcquire(seat);
    if (lease) {
      lease.server.on('connection', (probing) => probing.destroy());
      return lease;
    }
    await delay(2 * RETRY_MS);
  }
  return undefined;
}

/** Undefined if another process serves the socket. With `activated`, the socket is systemd's and shows nothing. */
export async function elect(paths: Seat, activated = false): Promise<Lease | undefined> {
  const deadline = performance.now() + PATIENCE_MS;
  while (performance.now() < deadline) {
    makeFolder(paths);
    if (!activated && (await isListening(paths.socket))) return undefined;
    const lease = await tryAcquire(paths);
    if (lease) return lease;
    // The holder is starting or leaving: wait to see which.
    await delay(RETRY_MS);
  }
  throw new GoalError('no_daemon', `Another goald holds ${paths.runtime} but does not answer. End it and try again.`);
}
