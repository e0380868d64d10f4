import { call } from '../../client/connection/client.ts';
import { connectionOf, type HostSession } from '../../client/connection/session.ts';
import { liveStatus, watchStatus } from '../../client/connection/watch.ts';
import { isLive } from '../../shared/goal/queries.ts';
import { whyItRang } from '../../shared/goal/why-it-rang.ts';
import type { SessionInfo } from './api.ts';
import { wakeWhenDue } from './continuation.ts';
import type { Host } from './host.ts';
import { BELL, toast } from './screen.ts';
import { Session } from './session.ts';

/**
 * Shows why the alarm rings.
 * It may start while the session is idle or waits on a prompt, when no reply could say so.
 */
async function showAlarms(host: Host, session: HostSession, signal: AbortSignal): Promise<void> {
  const connect = () => connectionOf(session, 'hook');
  let shown = new Set<string>();
  for await (const status of watchStatus(connect, signal)) {
    const alarms = status?.alarms ?? [];
    const news = alarms.filter((alarm) => !shown.has(JSON.stringify(alarm)));
    shown = new Set(alarms.map((alarm) => JSON.stringify(alarm)));
    if (news.length === 0) continue;
    await toast(
      host,
      news.map(whyItRang).join('\n'),
      news.map(({ kind }) => kind),
    );
    if (await call(connect(), 'alarm.bell', {}, { start: false }).catch(() => false)) host.write(BELL);
  }
}

/** A subagent's id leads to the user's session that it works for. */
export interface Found {
  session: Session;
  subagent: boolean;
}

/** The sessions that this OpenCode has had to do with. */
export class Sessions {
  readonly #host: Host;
  readonly #found = new Map<string, Promise<Found>>();
  readonly #all = new Set<Session>();
  #watch?: AbortController;

  constructor(host: Host) {
    this.#host = host;
  }

  /** One promise for each id, so that its events go on in the order they came. */
  find(id: string): Promise<Found> {
    const found = this.#found.get(id) ?? this.#lookUp(id);
    this.#found.set(id, found);
    found.catch(() => this.#found.delete(id));
    return found;
  }

  async #lookUp(id: string): Promise<Found> {
    const { data } = await this.#host.client.session.get({ path: { id }, throwOnError: true });
    if (data?.parentID) return { ...(await this.find(data.parentID)), subagent: true };
    const session = new Session(this.#host, id, data);
    this.#all.add(session);
    return { session, subagent: false };
  }

  /**
   * OpenCode never says that the user has left a session.
   * Opening another does, and frees the project's goal for it.
   */
  async start(session: Session): Promise<void> {
    if (session.isStarted) return;
    session.isStarted = true;
    const others = [...this.#all].filter((other) => other !== session && other.isHeard && other.isAtRest);
    const status = others.length > 0 ? await liveStatus(connectionOf(session.identity, 'hook')) : undefined;
    const hasOwnGoal = ({ identity }: Session) =>
      status?.session_goals.some((goal) => isLive(goal) && goal.session === identity.id);
    await Promise.all(others.filter((other) => other.isAtRest && !hasOwnGoal(other)).map((other) => other.end('user')));
    await session.report({ type: 'start', source: 'startup', env: this.#host.env });
    if (session.isHeadless || !session.isStarted) return;
    session.waking = new AbortController();
    // OpenCode must outlive a fault here. `status` then says that the session needs a message.
    wakeWhenDue(session, session.waking.signal).catch(() => {});
  }

  /** Not before the session's first message has been reported, since that silences an alarm. */
  watchAlarms({ identity }: Session): void {
    if (this.#watch || this.#host.isOneShot) return;
    this.#watch = new AbortController();
    // The alarm itself does not depend on this, and OpenCode must outlive a fault here.
    showAlarms(this.#host, identity, this.#watch.signal).catch(() => {});
  }

  async delete({ id, parentID }: SessionInfo): Promise<void> {
    if (parentID) return;
    // It may be from an earlier run, and can no longer be looked up.
    const session = (await this.#found.get(id))?.session ?? new Session(this.#host, id);
    this.#all.add(session);
    await session.end('deleted');
    this.#all.delete(session);
  }

  async endAll(): Promise<void> {
    const { isOneShot } = this.#host;
    this.#watch?.abort();
    const endings = [...this.#all].map(async (session) => {
      // With no user to quit it, the run gets its verdict, and is cut off if that was a hold.
      if (isOneShot) await session.check?.done;
      await session.end(isOneShot ? 'other' : 'user');
    });
    await Promise.all(endings);
  }
}
