import { alarmsSince } from '../../shared/goal/alarms.ts';
import type { Change } from '../../shared/goal/change.ts';
import { ordinaryChecksOf } from '../../shared/goal/final-checks.ts';
import { goalFor, isWorker, nameOf, statusName } from '../../shared/goal/queries.ts';
import type { Goal, State } from '../../shared/goal/schema.ts';
import { type Exemption, type Freshness, type StopDecision, whyNotHeld } from '../../shared/goal/stop-decision.ts';
import { applyStop, recordExcuse } from '../../shared/goal/stop-transition.ts';
import { whyItRang } from '../../shared/goal/why-it-rang.ts';
import { holdText } from '../../shared/goal/wording/hold.ts';
import type { SessionReply } from '../../shared/rpc/events.ts';
import { type ForUser, tell } from '../../shared/rpc/notices.ts';
import { PROMPT_CHARS } from '../../shared/rpc/protocol.ts';
import { clip, oneLine } from '../../shared/text.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { RunAhead } from '../verifier/run-ahead.ts';
import type { Verifier } from '../verifier/verifier.ts';
import type { Actions } from '../workspace/actions.ts';
import { type EventOf, type HookCall, storedSession } from './hook-call.ts';
import { watchForEscape } from './hook-end.ts';
import type { Meter } from './meter.ts';
import { holdForDetachedHead, unseenWork } from './place.ts';
import type { SessionTracker } from './tracker.ts';

export interface StopParts {
  runtime: Runtime;
  store: Store;
  actions: Actions;
  verifier: Verifier;
  runAhead: RunAhead;
  tracker: SessionTracker;
  meter: Meter;
}

/** `freshness` is absent when the session was let go without a look at the checks. */
interface Answer {
  decision: StopDecision;
  freshness?: Freshness;
}

/** Leaves the hook time to answer before its host gives up on it. */
const marginOf = (deadlineMs: number) => Math.min(5_000, deadlineMs / 10);

/** One session's attempt to end its turn. */
export class Stop {
  readonly #parts: StopParts;
  readonly #hook: HookCall;
  readonly #event: EventOf<'stop'>;
  readonly #startedAt: number;
  /** The session was held only because goald is still verifying. */
  isUnfinished = false;

  constructor(parts: StopParts, hook: HookCall, event: EventOf<'stop'>) {
    this.#parts = parts;
    this.#hook = hook;
    this.#event = event;
    this.#startedAt = parts.runtime.clock.steady();
  }

  async reply(): Promise<SessionReply> {
    const { runtime, store, tracker } = this.#parts;
    const { activity, id, signal } = this.#hook;
    const stateBefore = store.state;
    const { promptCount } = activity;
    const detached = this.#holdForDetachedHead();
    if (detached) return detached;
    const endWatch = watchForEscape(signal);
    let wasEscape = false;
    activity.stopsWaiting += 1;
    const answer = await this.#answer().finally(() => {
      wasEscape = endWatch();
      activity.stopsWaiting -= 1;
      activity.lastEventAt = runtime.clock.steady();
    });
    // A prompt since the Escape has begun a new turn.
    if (!answer && wasEscape && activity.promptCount === promptCount) await tracker.interrupt(id);
    const goal = goalFor(store.state, id);
    if (!answer || !goal) return {};
    activity.machinePrompts = this.#event.waits.flatMap(({ prompt }) => prompt?.slice(0, PROMPT_CHARS) ?? []);
    const { decision, freshness } = answer;
    if (decision.kind === 'hold' && freshness) return this.#hold(goal, decision, freshness);
    this.#afterRelease(goal, decision);
    const heldFor = goalFor(stateBefore, id)?.id;
    const alarm = alarmsSince(stateBefore, store.state).find(({ goal_id }) => goal_id === heldFor);
    return alarm ? tell(alarm.kind, whyItRang(alarm)) : noticeOf(goal, decision);
  }

  #holdForDetachedHead(): SessionReply | undefined {
    const { state } = this.#parts.store;
    const goal = goalFor(state, this.#hook.id);
    const hold = goal && !this.#whyNotHeld(state) && holdForDetachedHead(goal, this.#hook);
    if (hold) this.#hook.activity.machinePrompts.push(hold.slice(0, PROMPT_CHARS));
    return hold ? { hold } : undefined;
  }

  /** Asks whether the session is held, verifies once, and applies the verdict. Undefined if the hook has gone. */
  async #answer(): Promise<Answer | undefined> {
    const { store, verifier, meter } = this.#parts;
    const { id, signal } = this.#hook;
    if (signal.aborted) return undefined;
    const goal = goalFor(store.state, id);
    const exemption = this.#whyNotHeld(store.state);
    if (exemption) return this.#letGo(exemption);
    if (!goal) return undefined;

    await meter.read(id);
    // The message is kept only as the answer to a finding, so other Stops are spared the masking.
    const message = goal.weakening.pointed_out.length > 0 ? this.#event.last_message : undefined;
    const said = clip(await this.#parts.runtime.secrets.mask(message ?? ''), 2_000);
    const isHeld = (state: State) => goalFor(state, id)?.id === goal.id && !this.#whyNotHeld(state);
    const waiting = { goalId: goal.id, actor: this.#actor, deadline: this.#deadline(goal), signal, isHeld };
    const answer = await verifier.verify(waiting, (...verdict) => this.#apply(...verdict, said || undefined));
    // With no answer, the goal was paused, replaced or left meanwhile, so the first question is asked again.
    return answer ?? this.#answer();
  }

  /** The session only asks to stop. The hold, block or achievement is goald's doing. */
  get #actor() {
    return { ...this.#hook.actor, role: 'goald' } as const;
  }

  #whyNotHeld(state: State): Exemption | undefined {
    const { id: session } = this.#hook;
    const now = this.#parts.runtime.clock.now();
    const { exempt, waits } = this.#event;
    return whyNotHeld(goalFor(state, session), { session, exempt, waits, now });
  }

  #deadline({ limits }: Goal): number {
    const { deadline_ms = Number.POSITIVE_INFINITY } = this.#event;
    return this.#startedAt + Math.min(limits.stop_wait_ms, deadline_ms - marginOf(deadline_ms));
  }

  #letGo(decision: Exemption): Promise<Answer> {
    return this.#parts.store.update(this.#actor, (change) => {
      const goal = goalFor(change.state, this.#hook.id);
      if (goal && decision.kind === 'excuse') recordExcuse(change, goal, decision.why);
      if (this.#event.exempt !== 'a subagent') storedSession(change, this.#hook).mid_turn = false;
      return { decision };
    });
  }

  #apply(change: Change, goal: Goal, verified: Freshness, lastMessage?: string): Answer {
    const { id: session } = this.#hook;
    const isByOther = (path: string) => (this.#parts.actions.editorOf(path) ?? session) !== session;
    const editedByOthers = new Set(goal.weakening.findings.map(({ path }) => path).filter(isByOther));
    const freshness = {
      ...verified,
      editedByOthers,
      unseenWork: unseenWork(this.#parts.runtime.paths.root, this.#hook)?.cause,
    };
    const decision = applyStop(change, goal, { session, freshness, canWait: false, now: change.now }, lastMessage);
    storedSession(change, this.#hook).mid_turn = decision.kind === 'hold';
    return { decision, freshness };
  }

  #hold(goal: Goal, decision: Extract<StopDecision, { kind: 'hold' }>, freshness: Freshness): SessionReply {
    const { runtime, runAhead } = this.#parts;
    const { id: session, activity } = this.#hook;
    this.isUnfinished = decision.reason === 'running';
    // One failure was enough to answer. The other checks may not have run on this tree.
    if (freshness.current.size < ordinaryChecksOf(goal).length) runAhead.schedule();
    const hasBackgroundCommand = this.#event.waits.some(({ kind }) => kind === 'command');
    const now = runtime.clock.now();
    const hold = holdText(goal, { ...freshness, reason: decision.reason, session, now, hasBackgroundCommand });
    activity.machinePrompts.push(hold.slice(0, PROMPT_CHARS));
    const advice = unseenWork(runtime.paths.root, this.#hook)?.advice;
    return { hold: advice ? `${hold}\n${advice}` : hold, ...noticeOf(goal, decision) };
  }

  #afterRelease(goal: Goal, decision: StopDecision): void {
    const { id, activity } = this.#hook;
    const { exempt, waits } = this.#event;
    const wakeUps = waits.flatMap(({ until }) => until ?? []);
    if (activity.phase.kind === 'working') {
      const wakeAt = wakeUps.length > 0 ? Math.min(...wakeUps) : undefined;
      activity.phase = { kind: 'stopped', isWaiting: decision.kind === 'excuse', wakeAt };
    }
    if (goal.status === 'active' && !exempt && isWorker(goal, id)) this.#parts.runAhead.schedule();
  }
}

function noticeOf(goal: Goal, decision: StopDecision): ForUser {
  if (decision.kind === 'excuse') return tell('other', `goald: the goal stays active; ${decision.why}.`);
  if (decision.kind === 'allow' && goal.status === 'blocked') {
    return tell('blocked', `Goal ${statusName(goal)}: ${clip(oneLine(goal.blockers.join('; ')), 1_000)}`);
  }
  const unknown = decision.kind === 'hold' && goal.criteria.find(({ result }) => result?.kind === 'unknown');
  return unknown ? tell('fault', `goald could not check ${nameOf(unknown)}: ${unknown.result?.reason}`) : {};
}
