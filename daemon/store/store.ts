import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { afterBurst } from '../../shared/burst.ts';
import { codeOf, GoalError, messageOf } from '../../shared/errors.ts';
import { type Actor, applyTransition, type Entry, type Transition } from '../../shared/goal/change.ts';
import { goalOfScope, needsDaemon } from '../../shared/goal/queries.ts';
import type { State } from '../../shared/goal/schema.ts';
import { type Approved, emptyState } from '../../shared/project/approved.ts';
import { isNewCheckout, logDroppedProgress, retireEarlierCheckout } from '../../shared/project/context-file.ts';
import { markInStep } from '../../shared/project/in-step.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { Disk } from './disk.ts';
import { maskNewProse } from './masking.ts';
import { Mirror } from './mirror.ts';
import { recordOutsideEdit, reportLoss } from './outside-edit.ts';
import { StashGuard } from './stash-guard.ts';

interface Job {
  actor: Actor;
  transition: Transition<unknown>;
  /** Applies in memory if it cannot be saved, so that a full disk traps nobody. */
  evenUnsaved?: boolean;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

const LOCKED_RETRY_MS = 100;
const STASHED = 'A git stash holds the context file. goald writes it again once that stash is popped or dropped.';

/** The one queue through which state changes. Jobs that arrive together share a write. */
export class Store {
  readonly #runtime: Runtime;
  readonly #holdsLease: () => boolean;
  readonly #disk: Disk;
  readonly #mirror: Mirror;
  readonly #stash: StashGuard;
  #state: State;
  #queue: Job[] = [];
  #requestCount = 0;
  #unsaved = false;
  #mirrorIsStale = false;
  #retry: NodeJS.Timeout | undefined;
  /** The approved copy as loaded, until it has been held against the context file. */
  #loaded: Approved | undefined;
  /** How many corrupt progress entries that copy had. */
  readonly #droppedProgress: number;
  #hasLostLiveGoal: boolean;
  /** The history lines of the last commit before this daemon started. */
  readonly entriesAtStart: Approved['tail'];
  /** What is wrong with the files now, by subject, for `status`. */
  readonly problems = new Map<'approved' | 'save' | 'context' | 'mirror', string>();

  constructor(runtime: Runtime, holdsLease: () => boolean) {
    this.#runtime = runtime;
    this.#holdsLease = holdsLease;
    this.#disk = new Disk(runtime.paths, runtime.log);
    const { approved, setAside, dropped } = this.#disk.load();
    if (setAside) this.problems.set('approved', `The approved copy was damaged, and is kept as ${setAside}.`);
    this.#hasLostLiveGoal = !!setAside && existsSync(runtime.paths.live);
    this.#loaded = approved;
    this.#droppedProgress = dropped;
    this.entriesAtStart = approved?.tail ?? [];
    this.#state = approved?.state ?? emptyState();
    this.#stash = new StashGuard(runtime);
    this.#mirror = new Mirror(runtime.paths, approved?.mirrored ?? '');
    runtime.bus.on('arrival', () => this.#requestCount++);
  }

  get state(): State {
    return this.#state;
  }

  get isSameCheckout(): boolean {
    return this.#disk.isSameCheckout;
  }

  /** A change is in effect that would be undone if the daemon left now. */
  get isUnsaved(): boolean {
    return this.#unsaved;
  }

  /** The context file's path, if the config names a usable one. */
  get contextFile(): string | undefined {
    return this.#withMirror(() => this.#mirror.file);
  }

  /** Resolves once the change is on disk. If it rejects, nothing has changed, unless the error says so. */
  update<Result>(actor: Actor, transition: Transition<Result>, options?: { evenUnsaved: boolean }): Promise<Result> {
    const enqueue = () =>
      new Promise<Result>((resolve, reject) => {
        if (this.#queue.push({ actor, transition, ...options, resolve, reject }) > 1) return;
        // A write costs about the same for twenty jobs as for one, so it waits for the requests that are arriving.
        afterBurst(
          () => this.#requestCount,
          () => this.#flush(),
        );
      });
    return this.#runtime.tracer.span('write', {}, enqueue);
  }

  /** For goald's own bookkeeping, where nobody waits to be told of a failure. */
  updateQuietly(transition: Transition<unknown>, actor = this.#runtime.self): Promise<unknown> {
    return this.update(actor, transition).catch((err) => this.#runtime.log.error({ err }, 'a change was not recorded'));
  }

  /** Notices outside edits, and tries again whatever could not be written. */
  refresh(): void {
    const { approved, live } = this.#runtime.paths;
    this.#unsaved ||= needsDaemon(this.#state) && !(existsSync(approved) && existsSync(live));
    const isBehind = this.#unsaved || this.#mirrorIsStale || this.#disk.isBehind || this.#loaded;
    const mayBeMended = this.problems.has('mirror') || this.problems.has('save');
    if (isBehind || mayBeMended || this.#withMirror(() => this.#mirror.hasChanged())) this.#flush();
  }

  close(): void {
    if (this.#queue.length > 0 || this.#unsaved || this.#mirrorIsStale) this.#flush();
    clearTimeout(this.#retry);
    const isInStep = !this.#unsaved && !this.#mirrorIsStale && this.problems.size === 0 && this.isSameCheckout;
    if (isInStep)
      this.#withMirror(() => this.#mirror.hasChanged() || markInStep(this.#runtime.paths, this.#mirror.file));
    this.#disk.close();
  }

  #flush(): void {
    const jobs = this.#queue.splice(0);
    if (!this.#holdsLease() || !this.isSameCheckout) {
      for (const job of jobs) job.reject(new GoalError('no_daemon', 'The daemon is stopping. Try again.'));
      return;
    }
    const batch = this.#apply([...this.#outsideEdits(), ...jobs]);
    const hasChanged = batch.state !== this.#state || batch.entries.length > 0;
    const mustSave = hasChanged || this.#unsaved || this.problems.has('save');
    if (mustSave && !existsSync(this.#runtime.paths.approved)) this.#runtime.bus.emit('saveAnew');
    let failure: unknown;
    try {
      if (mustSave) this.#disk.commit(batch.state, batch.entries, this.#mirror.terms);
      this.#unsaved = false;
      this.problems.delete('save');
    } catch (error) {
      failure = error;
    }
    if (failure && hasChanged) {
      this.#fail(batch.done, failure);
      return;
    }
    const doubt = mustSave && !failure ? this.#confirm() : undefined;
    this.#noteStale(batch.state);
    if (!this.#unsaved) this.#writeCopies(batch.state);
    if (hasChanged) this.#publish(batch);
    for (const { job, result } of batch.done) doubt ? job.reject(doubt) : job.resolve(result);
  }

  #apply(jobs: Job[]) {
    let state = this.#state;
    const mask = (text: string) => this.#runtime.secrets.maskKnown(text);
    const entries: Entry[] = [];
    const done: { job: Job; result: unknown }[] = [];
    for (const job of jobs) {
      try {
        const outcome = applyTransition(state, job.actor, this.#runtime.clock.now(), job.transition);
        if (outcome.state.goals_set > state.goals_set) this.#mirror.requireUsable();
        entries.push(...maskNewProse(outcome.entries, undefined, mask));
        state = maskNewProse(outcome.state, state, mask);
        done.push({ job, result: outcome.result });
      } catch (error) {
        job.reject(error);
      }
    }
    return { state, done, entries: entries.map((entry, index) => ({ seq: this.#disk.seq + index + 1, ...entry })) };
  }

  #confirm(): GoalError | undefined {
    try {
      this.#disk.confirm();
      return undefined;
    } catch (error) {
      const cause = `The change is in effect, but the disk did not confirm it (${messageOf(error)})`;
      return new GoalError('not_saved', `${cause}. Check the disk, then \`goalctl status\`.`);
    }
  }

  #fail(done: { job: Job }[], error: unknown): void {
    const cause = `goald cannot write to ${this.#runtime.paths.state} (${messageOf(error)}). Free some space or mend the folder.`;
    this.#runtime.log.error({ err: error }, 'could not save');
    this.problems.set('save', cause);
    for (const { job } of done)
      if (!job.evenUnsaved) job.reject(new GoalError('not_saved', `Nothing was changed: ${cause}`));
    const batch = this.#apply(done.flatMap(({ job }) => (job.evenUnsaved ? [job] : [])));
    if (batch.done.length === 0) return;
    this.#disk.remember(batch.entries);
    this.#unsaved = true;
    this.#noteStale(batch.state);
    this.#publish(batch);
    for (const { job } of batch.done)
      job.reject(new GoalError('not_saved', `It is in effect, but not saved yet: ${cause}`));
  }

  #noteStale({ goals, draft }: State): void {
    this.#mirrorIsStale ||= goals !== this.#state.goals || draft !== this.#state.draft;
  }

  #publish({ state, entries }: Pick<Approved, 'state'> & { entries: Approved['tail'] }): void {
    const before = this.#state;
    this.#state = state;
    if (state.goals.length > 0) this.problems.delete('approved');
    this.#runtime.bus.emit('commit', { before, state, entries });
  }

  #writeCopies(state: State): void {
    this.#disk.catchUp(state);
    const hasNothingToSay = state.goals_set === 0 && state.goals.length === 0 && state.draft !== null;
    if (hasNothingToSay) this.#mirrorIsStale = false;
    if (!this.#mirrorIsStale) return;
    if (this.#isMirrorStashed()) return void this.problems.set('mirror', STASHED);
    const written = this.#withMirror(() => this.#mirror.write(state));
    this.#mirrorIsStale = !written;
    if (written) this.#stash.isEdited = false;
    clearTimeout(this.#retry);
    if (written) for (const mended of ['mirror', 'context'] as const) this.problems.delete(mended);
    else if (!this.problems.has('mirror')) this.#retry = setTimeout(() => this.refresh(), LOCKED_RETRY_MS).unref();
  }

  #isMirrorStashed(): boolean {
    return !!this.#withMirror(() => this.#stash.holds(this.#mirror.file));
  }

  /** The approved copy is the truth, so trouble with the context file is reported and never fails a change. */
  #withMirror<Value>(use: () => Value): Value | undefined {
    try {
      return use();
    } catch (error) {
      if (codeOf(error) === 'ELOCKED') return undefined;
      const problem = `The context file is not up to date: ${messageOf(error)}`;
      if (this.problems.get('mirror') !== problem) this.#runtime.log.error({ err: error }, 'context file unavailable');
      this.problems.set('mirror', problem);
      return undefined;
    }
  }

  /** A job for whatever someone else did to the context file, or to the whole project while no daemon ran. */
  #outsideEdits(): Job[] {
    const { self, log } = this.#runtime;
    const goal = goalOfScope(this.#state, null);
    const loaded = this.#loaded;
    this.#loaded = undefined;
    const context = this.#withMirror(() => {
      const news = this.#mirror.readNews(goal);
      if (!this.#mirrorIsStale) this.problems.delete('mirror');
      return news;
    });
    const loss = this.#hasLostLiveGoal && this.problems.get('approved');
    this.#hasLostLiveGoal = false;
    if (!context && !loaded && !loss) return [];
    const mirrored = this.#mirror.terms;
    const differs = !!context && !isDeepStrictEqual(context.goal, goal);
    this.#stash.isEdited ||= differs;
    const isUnexplained = differs && !(loaded && context.goal) && !this.#stash.wasHeld && !this.#isMirrorStashed();
    this.#mirrorIsStale ||= (differs || !!context?.dropped) && (!!goal || this.#state.goals_set > 0);
    if (context?.damage && !goal) this.problems.set('context', `The context file cannot be read. ${context.damage}`);
    else this.problems.delete('context');
    if (context?.damage) log.error({ damage: context.damage }, 'the context file is corrupt');
    const transition: Transition<void> = (change) => {
      if (loaded && isNewCheckout(loaded, context)) retireEarlierCheckout(change);
      if (loaded && this.#droppedProgress) logDroppedProgress(change, this.#droppedProgress, 'the approved copy');
      if (context) recordOutsideEdit(change, { context, mirrored, isUnexplained });
      if (loss) reportLoss(change, loss);
    };
    const reject = (err: unknown) => log.error({ err }, 'outside edit');
    // Unsaved, a draft would be lost when the file is restored.
    return [{ actor: self, transition, evenUnsaved: true, resolve: () => {}, reject }];
  }
}
