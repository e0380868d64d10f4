import type { HostSession } from '../../client/connection/session.ts';
import { awaitWake } from '../../client/connection/waking.ts';
import { sendSignal } from '../../shared/process.ts';
import type { HookOutput } from '../adapter.ts';

const HOST_CHECK_MS = 5_000;

/** Waits in the background. Exit code 2 makes Claude Code start a turn, with stderr as its prompt. */
export async function waitToWake(session: HostSession): Promise<HookOutput> {
  const hostGone = new AbortController();
  // Claude Code ends its waiters as it exits, but not when it is killed.
  const timer = setInterval(() => session.pid && !sendSignal(session.pid, 0) && hostGone.abort(), HOST_CHECK_MS);
  const prompt = await awaitWake(session, hostGone.signal);
  clearInterval(timer);
  return prompt ? { stderr: prompt, exit: 2 } : {};
}
