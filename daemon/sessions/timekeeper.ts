import type { Change } from '../../shared/goal/change.ts';
import { goalFor, isWorker, liveWorkers } from '../../shared/goal/queries.ts';
import type { Session } from '../../shared/goal/schema.ts';
import { isTimed, timerStoppedAt, wrongTimers } from '../../shared/goal/timer.ts';
import { asLastAwake, markAwake } from '../../shared/project/last-awake.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';

const JUMP_MS = 2_000;

/** Time that the machine slept through, or that its clock jumped by, is nobody's working time. */
function discountJump({ state }: Change, jumpMs: number): void {
  const shift = (time: string) => new Date(Date.parse(time) + jumpMs).toISOString();
  for (const goal of state.goals) {
    if (!goal.active_since) continue;
    goal.active_since = shift(goal.active_since);
    if (goal.timer?.stopped_at) goal.timer.stopped_at = shift(goal.timer.stopped_at);
  }
  for (const session of state.sessions) if (!session.ended) session.seen_at = shift(session.seen_at);
}

/** A host that gives no pid is known to be gone only long afterwards. Its goal's time stops when it was last heard. */
export function discountSilence({ state }: Change, session: Session): void {
  const goal = goalFor(state, session.id);
  if (!goal || !isTimed(goal) || !isWorker(goal, session.id) || liveWorkers(state, goal).length > 0) return;
  const attended = state.sessions.filter(({ id }) => isWorker(goal, id)).map(({ seen_at }) => Date.parse(seen_at));
  goal.timer = timerStoppedAt(goal, Math.max(...attended, Date.parse(goal.snooze?.until ?? session.seen_at)));
}

/** Keeps out of the goals' time whatever passed while the daemon was down or the machine slept. */
export function startTimekeeper({ paths, clock, bus }: Runtime, store: Store) {
  let offset = clock.now() - clock.steady();
  let correction: Promise<unknown> | undefined;

  /** The correction is queued at once, so it comes before whatever the caller asks of the store next. */
  function noticeJump(): Promise<unknown> | undefined {
    const jumpMs = clock.now() - clock.steady() - offset;
    offset += jumpMs;
    if (Math.abs(jumpMs) > JUMP_MS) correction = store.updateQuietly((change) => discountJump(change, jumpMs));
    return correction;
  }

  const mark = () => store.state.goals.some(isTimed) && markAwake(paths, clock.now());

  if (store.state.goals.some(isTimed)) {
    const stopped = asLastAwake(paths, store.state).goals;
    void store.updateQuietly(({ state }) => {
      for (const goal of state.goals.filter(isTimed)) {
        goal.timer = stopped.find(({ id }) => id === goal.id)?.timer ?? null;
      }
    });
  }
  bus.on('arrival', noticeJump);
  bus.on('commit', mark);
  bus.on('tick', () => {
    void noticeJump();
    mark();
    // Every change corrects the timers. The end of a snooze is no change, so an empty one is made.
    if (wrongTimers(store.state, clock.now()).length > 0) void store.updateQuietly(() => {});
  });
  return { noticeJump };
}
