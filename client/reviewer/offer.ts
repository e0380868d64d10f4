import { spawn } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { hasReviewer } from '../../shared/goal/reviewer.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { nodeProgram, programFile } from '../../shared/processes/programs.ts';
import { AGENT_MARKS } from '../../shared/project/environment.ts';
import { type Connection, call } from '../connection/client.ts';

export interface Offer {
  /** The session whose own goal is meant. */
  session?: string;
  /** The worker's model. */
  model?(): string | undefined;
  /** For a host that can show the user something while it waits. */
  onStart?(): void;
}

const RETRY_MS = 200;

function launch({ env, node = nodeProgram() }: Connection, folder: string): void {
  // Through a shell that exits at once: a host that kills its hook also kills the hook's own children.
  const argv = ['-c', '"$@" &', 'sh', node, programFile('goald-reviewer'), folder];
  // The daemon notices a process that never calls it.
  spawn('/bin/sh', argv, { cwd: '/', env: { ...env, [AGENT_MARKS]: undefined }, detached: true, stdio: 'ignore' })
    .on('error', () => {})
    .unref();
}

/** Starts each review that comes due until the signal aborts. The daemon cannot, since it holds no credentials. */
export async function offerReviews(connection: Connection, offer: Offer, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const params = { session: offer.session, model: offer.model?.() };
    const folder = await call(connection, 'reviewer.offer', params, { signal, start: false }).catch(() => undefined);
    if (folder === null) return;
    if (folder) {
      launch(connection, folder);
      offer.onStart?.();
    } else {
      // The daemon may be restarting.
      await delay(RETRY_MS, undefined, { signal }).catch(() => {});
    }
  }
}

/** For a command that may end the goal: offers reviews for as long as its work lasts. */
export async function whileOfferingReviews<Value>(
  { connection, session }: { connection: Connection; session?: string },
  goal: Goal,
  work: () => Promise<Value>,
): Promise<Value> {
  const done = new AbortController();
  if (hasReviewer(goal)) void offerReviews(connection, { session }, done.signal);
  return work().finally(() => done.abort());
}
