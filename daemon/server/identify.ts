import { refused } from '../../shared/errors.ts';
import type { Actor } from '../../shared/goal/change.ts';
import { isLive, needsDaemon, sessionById } from '../../shared/goal/queries.ts';
import type { Session, State } from '../../shared/goal/schema.ts';
import { userOnly } from '../../shared/goal/wording.ts';
import { type Caller, type MethodName, methods } from '../../shared/rpc/methods.ts';
import type { Daemon } from '../daemon.ts';

/** The running session behind a shell or an MCP server, which may know a stale id or none. */
function sessionBehind({ store, activities }: Daemon, { session, host, pid }: Caller): Session | undefined {
  const running = store.state.sessions.filter((each) => each.heard && !each.ended && (!host || each.host === host));
  const named = running.find(({ id }) => id === session);
  // A Claude Code process has one session at a time, whatever its id was. Other hosts' may have several.
  const isStranger = session && host !== 'claude' && sessionById(store.state, session)?.ended == null;
  if (named || !host || isStranger) return named;
  const inProcess = running.filter((each) => pid && each.pid === pid);
  const candidates = session || inProcess.length > 0 ? inProcess : running;
  return candidates.sort((a, b) => activities.of(a.id).lastEventAt - activities.of(b.id).lastEventAt).at(-1);
}

/** While hooks have nothing to report, the session heard last may be any. The caller's next hook will tell. */
function sessionOfCall(daemon: Daemon, caller: Caller): string | undefined {
  const known = sessionBehind(daemon, caller);
  const isGuess = !caller.session && (caller.pid ? known?.pid !== caller.pid : !needsDaemon(daemon.store.state));
  return isGuess ? undefined : (known?.id ?? caller.session);
}

export function identify(daemon: Daemon, caller: Caller, request: string): Actor {
  const { via, host } = caller;
  const base = { via, host, user: daemon.self.user, request };
  switch (via) {
    case 'hook':
      return { ...base, role: 'agent', session: caller.session, identified: "the host's hook payload" };
    case 'slash':
    case 'dialog': {
      const session = via === 'dialog' ? sessionOfCall(daemon, caller) : caller.session;
      return { ...base, role: 'user', session, identified: 'typed or chosen in the host' };
    }
    case 'dashboard':
      return { ...base, role: 'user', identified: "the dashboard's token" };
    case 'tool':
    case 'terminal':
    case 'rpc': {
      const known = sessionBehind(daemon, caller);
      const session = sessionOfCall(daemon, caller);
      if (via === 'tool') return { ...base, role: 'agent', session, identified: "a model's tool call" };
      if (known) return { ...base, role: 'agent', session, identified: "the host's variables in its shell" };
      return { ...base, role: 'user', session, identified: "the socket's owner, in no known session" };
    }
  }
}

export function authorize(state: State, name: MethodName, actor: Actor): void {
  const { access, verb = name } = methods[name];
  if (actor.role !== 'agent' || access === 'anyone') return;
  if (access === 'user' || state.goals.some(isLive)) throw refused(userOnly(verb));
}
