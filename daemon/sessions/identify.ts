import type { Actor } from '../../shared/goal/change.ts';
import { needsDaemon, sessionById } from '../../shared/goal/queries.ts';
import type { Session } from '../../shared/goal/schema.ts';
import type { Caller } from '../../shared/rpc/methods.ts';
import { profileOf } from '../hosts/hosts.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { SessionTracker } from './tracker.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  tracker: SessionTracker;
}

/** The running session behind a shell or an MCP server, which may know a stale id or none. */
function sessionBehind({ store, tracker }: Parts, { session, host, pid }: Caller): Session | undefined {
  const running = store.state.sessions.filter((each) => each.heard && !each.ended && (!host || each.host === host));
  const named = running.find(({ id }) => id === session);
  // Where a process has one session at a time, that session is the caller's, whatever id the caller knows.
  const isStranger =
    session && !profileOf(host).hasOneSessionPerProcess && sessionById(store.state, session)?.ended == null;
  if (named || !host || isStranger) return named;
  const inProcess = running.filter((each) => pid && each.pid === pid);
  const candidates = session || inProcess.length > 0 ? inProcess : running;
  return candidates.sort((a, b) => tracker.activityOf(a.id).lastEventAt - tracker.activityOf(b.id).lastEventAt).at(-1);
}

/** While hooks have nothing to report, the session heard last may be any. The caller's next hook will tell. */
function sessionOfCall(parts: Parts, caller: Caller): string | undefined {
  const known = sessionBehind(parts, caller);
  const isGuess = !caller.session && (caller.pid ? known?.pid !== caller.pid : !needsDaemon(parts.store.state));
  return isGuess ? undefined : (known?.id ?? caller.session);
}

function identify(parts: Parts, caller: Caller, request: string): Actor {
  const { via, host, run } = caller;
  const base = { via, host, user: parts.runtime.self.user, request };
  if (run) {
    const session = via === 'hook' ? caller.session : sessionOfCall(parts, caller);
    return { ...base, role: 'agent', session, run, identified: "the run's variable in its environment" };
  }
  switch (via) {
    case 'hook':
      return { ...base, role: 'agent', session: caller.session, identified: "the host's hook payload" };
    case 'slash':
    case 'dialog': {
      const session = via === 'dialog' ? sessionOfCall(parts, caller) : caller.session;
      return { ...base, role: 'user', session, identified: 'typed or chosen in the host' };
    }
    case 'dashboard':
      return { ...base, role: 'user', identified: "the dashboard's token" };
    case 'phone':
      return { ...base, role: 'user', identified: 'the paired chat' };
    case 'tool':
    case 'terminal':
    case 'rpc': {
      const known = sessionBehind(parts, caller);
      const session = sessionOfCall(parts, caller);
      if (via === 'tool') return { ...base, role: 'agent', session, identified: "a model's tool call" };
      if (known) return { ...base, role: 'agent', session, identified: "the host's variables in its shell" };
      return { ...base, role: 'user', session, identified: "the socket's owner, in no known session" };
    }
  }
}

/** Gives the function that tells whether a request comes from the user or from an agent. */
export const identifier = (parts: Parts) => (caller: Caller, request: string) => identify(parts, caller, request);
