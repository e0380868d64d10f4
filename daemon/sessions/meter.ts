import { goalFor, isWorker, sessionById } from '../../shared/goal/queries.ts';
import type { ReplyUsage } from '../../shared/hosts/transcript.ts';
import { Serial } from '../../shared/serial.ts';
import { profileOf } from '../hosts/hosts.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { Activity } from './activity.ts';
import { askToWrapUp } from './budgets.ts';
import type { SessionTracker } from './tracker.ts';
import { TranscriptFollower } from './transcript.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  tracker: SessionTracker;
}

const IDS_KEPT = 5_000;
const READ_AFTER_MS = 200;

/** Counts each model reply's tokens once, against the goal that its session works on. */
export class Meter {
  readonly #parts: Parts;
  /** The tokens counted so far, by reply id. */
  readonly #counted = new Map<string, number>();
  /** Cancels the reading that is scheduled for a session. */
  readonly #due = new Map<string, () => void>();
  readonly #transcripts = new WeakMap<Activity, { follower: TranscriptFollower; readings: Serial }>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  close(): void {
    for (const cancel of this.#due.values()) cancel();
  }

  /** The transcripts' `offsets` are saved only together with the tokens, so that none counts twice. */
  async count(sessionId: string, usages: ReplyUsage[], offsets?: Record<string, number>): Promise<void> {
    const unseen = usages.map(({ id, tokens, at }) => {
      const before = this.#counted.get(id) ?? 0;
      this.#counted.set(id, Math.max(before, tokens));
      if (this.#counted.size > IDS_KEPT) this.#counted.delete(this.#counted.keys().next().value ?? '');
      return { at, tokens: Math.max(0, tokens - before) };
    });
    await this.#parts.store.updateQuietly((change) => {
      const session = sessionById(change.state, sessionId);
      if (session && offsets) session.transcript = offsets;
      const goal = goalFor(change.state, sessionId);
      if (!goal || !isWorker(goal, sessionId)) return;
      // A host may write its last reply only after the Stop that ended the goal.
      const [from, until] = goal.achieved_at ? [goal.set_at, goal.achieved_at] : [goal.active_since];
      const counts = (at?: number) =>
        at === undefined ? !until : at >= Date.parse(from ?? '') && !(at > Date.parse(until ?? ''));
      for (const { at, tokens } of from ? unseen : []) if (counts(at)) goal.usage.tokens += tokens;
      askToWrapUp(change, goal);
    });
  }

  /** Reads what is new in the session's transcript. Never rejects: a verdict does not depend on it. */
  async read(sessionId: string): Promise<void> {
    const { runtime, store, tracker } = this.#parts;
    const session = sessionById(store.state, sessionId);
    if (!session || session.ended) return;
    const activity = tracker.activityOf(sessionId);
    if (!activity.transcript) return;
    const known = this.#transcripts.get(activity) ?? {
      follower: new TranscriptFollower(session),
      readings: new Serial(),
    };
    this.#transcripts.set(activity, known);
    await known.readings
      .run(() => this.#read(sessionId, activity, known.follower))
      .catch((err) => runtime.log.warn({ err }, 'could not read a transcript'));
  }

  /** For a session that is ending: an API error in its transcript is why, even if no hook had time to say so. */
  async readLast(sessionId: string): Promise<void> {
    const { runtime, store, tracker } = this.#parts;
    await this.read(sessionId);
    const error =
      sessionById(store.state, sessionId)?.mid_turn && tracker.activityOf(sessionId).transcript?.endsInError;
    if (error) await tracker.endTurnOnError({ id: sessionId }, error, runtime.self);
  }

  /** Reads after the hook has been answered and the host has written its lines. A burst of hooks shares one reading. */
  readSoon(sessionId: string): void {
    if (this.#due.has(sessionId)) return;
    const read = () => {
      this.#due.delete(sessionId);
      void this.read(sessionId);
    };
    this.#due.set(sessionId, this.#parts.runtime.clock.after(READ_AFTER_MS, read));
  }

  /** Whether the host is compressing the goal out of the model's context, unreported by any hook. True once. */
  async isLosingGoal(sessionId: string): Promise<boolean> {
    const { store, tracker } = this.#parts;
    if (!profileOf(sessionById(store.state, sessionId)?.host).compressesUnreported) return false;
    await this.read(sessionId);
    const activity = tracker.activityOf(sessionId);
    return (
      !!activity.transcript && !!this.#transcripts.get(activity)?.follower.takeCompression(activity.transcript.path)
    );
  }

  async #read(sessionId: string, activity: Activity, follower: TranscriptFollower): Promise<void> {
    const { runtime, store, tracker } = this.#parts;
    const { transcript, lastEventAt } = activity;
    const session = sessionById(store.state, sessionId);
    if (!transcript) return;
    const { usages, interrupted, error } = await follower.read(transcript.path);
    // A hook that came during the reading is newer than what was read.
    if (activity.lastEventAt === lastEventAt) transcript.endsInInterrupt = interrupted ?? transcript.endsInInterrupt;
    if (error !== undefined) transcript.endsInError = error;
    if (usages.length > 0 || transcript.endsInInterrupt) await this.count(sessionId, usages, { ...follower.offsets });
    const endsTurn = session?.mid_turn && profileOf(session.host).hasNoErrorHook;
    // The hook that reported the error gave no reset time, and the transcript may.
    const isReported = session?.stall?.cause === 'rate_limit' && !session.mid_turn;
    if (error && (endsTurn || isReported)) await tracker.endTurnOnError({ id: sessionId }, error, runtime.self);
  }
}
