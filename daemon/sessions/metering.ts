import type { Change } from '../../shared/goal/change.ts';
import { anyMidTurn, goalFor, isWorker, sessionById, spentMeter } from '../../shared/goal/queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import type { Daemon } from '../daemon.ts';
import type { Activity } from './activity.ts';
import { endTurnOnError } from './api-error.ts';
import { Compressions } from './compression.ts';
import { type Reading, readTranscript, transcriptFiles, type Usage } from './transcript.ts';

const IDS_KEPT = 5_000;
const READ_AFTER_MS = 200;

/** A budget crossed mid-turn is said once. The goal is blocked at the Stop that follows. */
export function askToWrapUp(change: Change, goal: Goal): void {
  const spent = goal.status === 'active' && !goal.allowance.wrap_up_sent && spentMeter(goal, change.now);
  if (!spent || !anyMidTurn(change.state, goal)) return;
  goal.allowance.wrap_up_sent = true;
  change.log(goal, 'wrap up', spent);
}

/** Counts each model reply's tokens once, against the goal that its session works on. */
export class Meter {
  readonly #daemon: Daemon;
  readonly #counted = new Map<string, number>();
  readonly #due = new Map<string, () => void>();
  readonly #readings = new Map<string, Promise<void>>();
  /** How far each session's files have been read. It is saved only along with tokens, so that none counts twice. */
  readonly #places = new WeakMap<Activity, { offsets: Record<string, number>; compressions: Compressions }>();

  constructor(daemon: Daemon) {
    this.#daemon = daemon;
    daemon.onClose(() => {
      for (const cancel of this.#due.values()) cancel();
    });
  }

  async count(sessionId: string, usages: Usage[], offsets?: Record<string, number>): Promise<void> {
    const unseen = usages.map(({ id, tokens, at }) => {
      const before = this.#counted.get(id) ?? 0;
      this.#counted.set(id, Math.max(before, tokens));
      if (this.#counted.size > IDS_KEPT) this.#counted.delete(this.#counted.keys().next().value ?? '');
      return { at, tokens: Math.max(0, tokens - before) };
    });
    await this.#daemon.store.updateQuietly((change) => {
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
  read(sessionId: string): Promise<void> {
    const reading = (this.#readings.get(sessionId) ?? Promise.resolve())
      .then(() => this.#read(sessionId))
      .catch((err) => this.#daemon.log.warn({ err }, 'could not read a transcript'))
      .finally(() => this.#readings.get(sessionId) === reading && this.#readings.delete(sessionId));
    this.#readings.set(sessionId, reading);
    return reading;
  }

  /** Once the hook is out of the way, and the host has written what it had. A burst of hooks shares the reading. */
  readSoon(sessionId: string): void {
    if (this.#due.has(sessionId)) return;
    const read = () => {
      this.#due.delete(sessionId);
      void this.read(sessionId);
    };
    this.#due.set(sessionId, this.#daemon.clock.after(READ_AFTER_MS, read));
  }

  /** Whether the host is compressing the goal out of the model's context, unreported by any hook. True once. */
  async isLosingGoal(sessionId: string): Promise<boolean> {
    const { store, activities } = this.#daemon;
    if (sessionById(store.state, sessionId)?.host !== 'gemini') return false;
    await this.read(sessionId);
    return this.#places.get(activities.of(sessionId))?.compressions.take() ?? false;
  }

  async #read(sessionId: string): Promise<void> {
    const { store, activities, self } = this.#daemon;
    const session = sessionById(store.state, sessionId);
    if (!session || session.ended) return;
    const activity = activities.of(sessionId);
    const { transcript, lastEventAt } = activity;
    if (!transcript) return;
    const place = this.#places.get(activity) ?? {
      offsets: { ...session.transcript },
      compressions: new Compressions(),
    };
    this.#places.set(activity, place);
    const readings: Reading[] = [];
    for (const file of transcriptFiles(session, transcript)) {
      const reading = await readTranscript(file, place.offsets[file] ?? 0);
      place.offsets[file] = reading.offset;
      readings.push(reading);
    }
    const [{ interrupted, failure, window }] = readings as [Reading];
    // Claude Code and Gemini CLI have no hook for Escape. Only their transcripts tell of it.
    if (activity.lastEventAt === lastEventAt) activity.escaped = interrupted ?? activity.escaped;
    for (const step of window) place.compressions.see(step);
    const usages = readings.flatMap((reading) => reading.usages);
    if (usages.length > 0 || activity.escaped) await this.count(sessionId, usages, { ...place.offsets });
    if (failure && session.mid_turn) await endTurnOnError(this.#daemon, { id: sessionId }, failure, self);
  }
}
