import { existsSync, realpathSync } from 'node:fs';
import { badInput } from '../../shared/errors.ts';
import { type Actor, applyTransition, type Change } from '../../shared/goal/change.ts';
import { reportStall, silence } from '../../shared/goal/lifecycle.ts';
import { goalFor, isWorker, needsDaemon, sessionById } from '../../shared/goal/queries.ts';
import type { Alarm, Session, Stall } from '../../shared/goal/schema.ts';
import { assignRole, endSession, type Identity, seeSession } from '../../shared/goal/workers.ts';
import { type ApiError, classify, isApiError } from '../../shared/hosts/api-error.ts';
import { clip, oneLine, shortId } from '../../shared/text.ts';
import type { Call } from '../runtime/handlers.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { Actions } from '../workspace/actions.ts';
import { type Activity, newActivity, type StallCause, wasInterrupted } from './activity.ts';
import { type HookCall, storedSession } from './hook-call.ts';
import { howLost } from './liveness.ts';
import type { Outbox } from './outbox.ts';
import { discountSilence } from './timekeeper.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  actions: Actions;
  outbox: Outbox;
}

/** Follows each session from its first hook to its end, and calls the user when a worker stops unexpectedly. */
export class SessionTracker {
  readonly #parts: Parts;
  readonly #activities = new Map<string, Activity>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  activityOf(session: string): Activity {
    const known = this.#activities.get(session);
    if (known) return known;
    const activity = newActivity(this.#parts.runtime.clock.steady());
    // A script that resumes the session has not got past the error yet.
    if (isApiError(sessionById(this.#parts.store.state, session)?.stall)) activity.reported.add('api_error');
    this.#activities.set(session, activity);
    return activity;
  }

  openHookCall(call: Call): HookCall {
    const { paths, clock } = this.#parts.runtime;
    const { session: id, cwd } = call.caller;
    if (!id) throw badInput('The event names no session. Give caller.session.');
    const activity = this.activityOf(id);
    activity.lastEventAt = clock.steady();
    return { ...call, id, activity, cwd: cwd && existsSync(cwd) ? realpathSync.native(cwd) : paths.root };
  }

  forget(session: string): void {
    this.#parts.actions.endAll(session);
    this.#parts.outbox.forget(session);
    this.#activities.delete(session);
  }

  /**
   * Records that the session is at work, and says whether that gave it a role in a goal. Hooks come with every action,
   * so the reply waits for the write only then.
   */
  async recordWork(hook: HookCall): Promise<boolean> {
    const { store, runtime } = this.#parts;
    this.#endStall(hook);
    const transition = (change: Change) => {
      const session = storedSession(change, hook);
      session.mid_turn = true;
      if (!hook.activity.reported.has('api_error')) delete session.stall;
      assignRole(change, session, false);
    };
    const { state } = applyTransition(store.state, hook.actor, runtime.clock.now(), transition);
    if (state === store.state) return false;
    const isNewToGoal = state.goals.some(({ roles }, index) => roles !== store.state.goals[index]?.roles);
    const written = store.updateQuietly(transition, hook.actor);
    if (isNewToGoal) await written;
    return isNewToGoal;
  }

  /** The session's model has been told that the goal goes on, so it need not be woken for that. */
  dropWake(id: string): void {
    const { store } = this.#parts;
    if (!sessionById(store.state, id)?.wake_due) return;
    void store.updateQuietly(({ state }) => delete sessionById(state, id)?.wake_due);
  }

  /** The user stopped the session's turn. */
  async interrupt(id: string): Promise<void> {
    this.activityOf(id).phase = { kind: 'interrupted' };
    this.#parts.actions.endAll(id);
    await this.#parts.store.updateQuietly(({ state }) => {
      const session = sessionById(state, id);
      if (session) session.mid_turn = false;
    });
  }

  /** No Stop follows a turn that ends on an API error, so the user is called. It may be reported more than once. */
  async endTurnOnError(who: Identity, error: ApiError, actor: Actor): Promise<void> {
    const { runtime, store, actions } = this.#parts;
    actions.endAll(who.id);
    const said = await runtime.secrets.mask(error.detail);
    await store.updateQuietly((change) => {
      // A report may arrive after the session's end, and must not bring it back.
      const known = sessionById(change.state, who.id);
      const session = known?.ended ? known : seeSession(change, who, true);
      const { cause, resets_at: given } = classify(error, change.now);
      const resets_at = given ?? (session.mid_turn ? null : (session.stall?.resets_at ?? null));
      session.mid_turn = false;
      const what = cause === 'rate_limit' ? `a rate limit${resets_at ? `, until ${resets_at}` : ''}` : 'an API error';
      this.callUser(change, session, 'api_error', `The turn ended on ${what}: ${said}`, { cause, resets_at });
    }, actor);
  }

  /** Records why a worker is stuck, and calls the user once for each cause. The goal stays active. */
  callUser(change: Change, session: Session, cause: StallCause, reason: string, more?: Partial<Stall>): void {
    const goal = goalFor(change.state, session.id);
    const { reported } = this.activityOf(session.id);
    if (goal?.status !== 'active' || !isWorker(goal, session.id)) return;
    session.stall = { cause, reason: clip(oneLine(reason), 2_000), resets_at: null, ...more };
    if (reported.has(cause)) return;
    reported.add(cause);
    const name = [session.host, shortId(session.id)].filter(Boolean).join(' ');
    reportStall(change, goal, `${session.stall.reason} (${name})`, session.id);
  }

  /** Ends the sessions whose process has died, or that have been silent for too long. */
  endLostSessions(change: Change, { callsUser = false } = {}): void {
    for (const session of change.state.sessions) {
      const how = howLost(session, change.now);
      if (!how) continue;
      const isExplained =
        wasInterrupted(this.activityOf(session.id)) || (isApiError(session.stall) && !session.mid_turn);
      const isNews = how === 'died' && session.heard && !session.ended && !isExplained;
      if (callsUser && isNews) this.callUser(change, session, 'died', "The agent's process died");
      endSession(change, session, how);
      if (how === 'silent') discountSilence(change, session);
      this.forget(session.id);
    }
  }

  /** With no goal, hooks report nothing, so a turn or a tool call that was under way then may have ended long ago. */
  forgetUnreportedWork({ state }: Change): void {
    if (needsDaemon(state)) return;
    for (const session of state.sessions.filter(({ ended }) => !ended)) {
      session.mid_turn = false;
      this.#parts.actions.endAll(session.id);
    }
  }

  /** The session works again, so the user need not come after all. */
  #endStall({ id, activity, actor }: HookCall): void {
    const { store } = this.#parts;
    activity.phase = { kind: 'working' };
    if (activity.transcript) Object.assign(activity.transcript, { endsInInterrupt: false, endsInError: null });
    // A retry after an API error may only fail again. Any other stall is over, and the next one is reported anew.
    for (const cause of activity.reported) if (cause !== 'api_error') activity.reported.delete(cause);
    const isAboutSession = ({ session }: Alarm) => session === id;
    if (!store.state.alarms.some(isAboutSession) || activity.reported.has('api_error')) return;
    void store.updateQuietly((change) => silence(change, isAboutSession, 'The session works again'), actor);
  }
}
