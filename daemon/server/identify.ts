import type { Actor } from '../../shared/goal/change.ts';
import { refused } from '../../shared/goal/errors.ts';
import { isLive, sessionById } from '../../shared/goal/queries.ts';
import type { Session, State } from '../../shared/goal/schema.ts';
import { userOnly } from '../../shared/goal/wording.ts';
import { type Caller, type MethodName, methods } from '../../shared/rpc/methods.ts';
import type { Daemon } from '../daemon.ts';

/** The running session behind a shell or an MCP server, which may know a stale id or none. */
function sessionBehind({ store, activities }: Daemon, { session, host, pid }: Caller): Session | undefined {
  const running = store.state.sessions.filter((each) => each.heard && !each.ended && (!host || each.host === host));
  const named = running.find(({ id }) => id === session);
  if (named || !host || (session && sessionById(store.state, session)?.ended == null)) return named;
  const candidates = session ? running.filter((each) => pid && each.pid === pid) : running;
  return candidates.sort((a, b) => activities.of(a.id).lastEventAt - activities.of(b.id).lastEventAt).at(-1);
}

export function identify(daemon: Daemon, caller: Caller, request: string): Actor {
  const { via, host } = caller;
  const base = { via, host, user: daemon.self.user, request };
  switch (via) {
    case 'hook':
      return { ...base, role: 'agent', session: caller.session, identified: "the host's hook payload" };
    case 'slash':
    case 'dialog':
      return { ...base, role: 'user', session: caller.session, identified: 'typed or chosen in the host' };
    case 'dashboard':
      return { ...base, role: 'user', identified: "the dashboard's token" };
    case 'tool':
    case 'terminal':
    case 'rpc': {
      const known = sessionBehind(daemon, caller);
      const session = known?.id ?? caller.session;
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
