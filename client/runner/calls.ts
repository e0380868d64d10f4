import type { Goal } from '../../shared/goal/schema.ts';
import type { ParamsInput } from '../../shared/rpc/methods.ts';
import { alarmId, isDone, isParked, needsUser, type Run } from '../../shared/runs/run.ts';
import { nextCommand, stateName } from '../../shared/runs/summary.ts';
import { Serial } from '../../shared/serial.ts';
import { clip, oneLine, plural } from '../../shared/text.ts';
import { call } from '../connection/client.ts';
import { readStatus } from '../connection/status.ts';
import { daemonOf } from './daemons.ts';
import type { Queue } from './queue.ts';

type Call = ParamsInput<'run.call'>;

const QUEUE_ALARM = 'runs';

function callAbout(run: Run, goal: Goal | undefined): Call {
  const isBlocked = run.needs === 'answer' || run.needs === 'review';
  // A notice holds no program's output. A blocker may, unlike the history's line for it, and so may a reason's later lines.
  const blocked = goal?.blocked_kind === 'environment' && goal.progress.findLast(({ action }) => action === 'blocked');
  const reason = blocked ? blocked.note : run.needs === 'answer' ? run.reason : run.reason.split('\n')[0];
  const what = clip(oneLine([reason, run.problem].filter(Boolean).join('. ')), 2_000);
  return {
    kind: isDone(run) && !run.problem ? 'achieved' : isBlocked ? 'blocked' : 'stalled',
    ...(run.state === 'ready' && { ready: true }),
    statement: run.statement,
    reason: `${what}${/[.?!]$/.test(what) ? '' : '.'} Next: ${nextCommand(run)}`,
    goal_id: alarmId(run),
    root: run.root,
  };
}

function callAboutQueue(runs: Run[]): Call {
  const names = [...new Set(runs.map(stateName))];
  const counts = names.map((name) => `${runs.filter((run) => stateName(run) === name).length} ${name}`);
  return {
    kind: runs.every(isDone) ? 'achieved' : 'stalled',
    statement: `The queue is done, after ${plural(runs.length, 'run')}`,
    reason: `${counts.join(', ')}. Next: goalctl runs`,
    goal_id: QUEUE_ALARM,
  };
}

/** What an alarm about the run rests on. Once that changes, the user has dealt with it. */
const standingOf = ({ state, merged_at, removed_at }: Run) => [state, merged_at, removed_at].join();

/** Calls the user when a run needs them, and when the queue is done. The daemon of their own project does the ringing. */
export class Calls {
  readonly #queue: Queue;
  readonly #serial = new Serial();
  #pending = 0;
  /** The runs whose alarm may be sounding, with the standing that it is about. */
  readonly #ringing = new Map<Run, string>();

  constructor(queue: Queue) {
    this.#queue = queue;
    for (const run of queue.runs.filter(isParked)) this.#ringing.set(run, standingOf(run));
  }

  get isBusy(): boolean {
    return this.#pending > 0;
  }

  advance(isQueueDone: boolean): void {
    if (this.isBusy) return;
    const queue = this.#queue;
    const answered = [...this.#ringing].filter(([run, standing]) => standingOf(run) !== standing);
    const due = queue.runs.filter((run) => run.news === 'due' && needsUser(run));
    const ended = isQueueDone ? queue.runs.filter(({ news }) => news) : [];
    for (const [run] of answered) this.#send(run, () => this.#silence(run));
    for (const run of due) this.#send(run, () => this.#callAbout(run));
    if (due.length === 0 && ended[0]) this.#send(ended[0], () => this.#callAboutEnd(ended));
  }

  #send(run: Run, work: () => Promise<unknown>): void {
    this.#pending += 1;
    this.#serial
      .run(work)
      .catch((error) => this.#queue.log.add(run.id, 'state', `could not call the user: ${error}`))
      .finally(() => {
        this.#pending -= 1;
        this.#queue.emit('change');
      });
  }

  #call(run: Run, about: Call): Promise<boolean> {
    return call(daemonOf(this.#queue, run, run.checkout), 'run.call', about, { repeatable: true });
  }

  async #silence(run: Run): Promise<void> {
    this.#ringing.delete(run);
    const daemon = daemonOf(this.#queue, run, run.checkout);
    for (const { goal_id } of (await readStatus(daemon)).alarms) {
      if (goal_id === alarmId(run) || goal_id === QUEUE_ALARM) await call(daemon, 'run.silence', { goal_id });
    }
  }

  async #callAbout(run: Run): Promise<void> {
    this.#ringing.set(run, standingOf(run));
    await this.#call(run, callAbout(run, this.#queue.goalOf(run))).finally(
      () => run.news && this.#queue.record(run, { news: 'called' }),
    );
  }

  async #callAboutEnd(runs: Run[]): Promise<void> {
    const [first] = runs;
    if (!first) return;
    for (const run of runs) this.#ringing.set(run, standingOf(run));
    try {
      if (runs.length > 1) await this.#call(first, callAboutQueue(runs));
      else if (first.news === 'due') await this.#call(first, callAbout(first, this.#queue.goalOf(first)));
    } finally {
      for (const run of runs) this.#queue.record(run, { news: null });
    }
  }
}
