import { reportStall, silence } from '../../shared/goal/lifecycle.ts';
import { goalById, isSnoozed, isWorker, liveWorkers, roleOf } from '../../shared/goal/queries.ts';
import type { Alarm, Goal, State } from '../../shared/goal/schema.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { Workspace } from '../workspace/workspace.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  workspace: Workspace;
}

/** The files are looked at this many times in each `stall`. */
const LOOKS_PER_STALL = 10;
/** One save by a person is no reason to call. */
const CHANGES_TO_CALL = 3;

const REASON =
  'Files keep changing, but no session has taken the goal, so no agent is held to it. ' +
  "Type /goal start in the agent's session. If that does nothing, run `goalctl doctor`";

/** Whether an agent could be at work unheld. After a `leave`, or the last session's exit, the changes are the user's. */
function isUntaken(state: State, goal: Goal, now: number): boolean {
  if (goal.status !== 'active' || goal.session || isSnoozed(goal, now)) return false;
  if (liveWorkers(state, goal).length > 0 || goal.roles.some(({ role }) => role === 'left')) return false;
  const heard = state.sessions.filter((session) => session.heard && roleOf(goal, session.id));
  return heard.some(({ ended }) => !ended) || !heard.some(({ id }) => isWorker(goal, id));
}

function wasTold({ progress }: Goal): boolean {
  const fromHere = ['worker joined', 'resumed', 'unblocked'];
  return progress.findLast(({ action, note }) => note === REASON || fromHere.includes(action))?.note === REASON;
}

/** Calls the user when files keep changing under the project's goal and no hook reports who changes them. */
export class UntakenGoalWatch {
  readonly #parts: Parts;
  /** What the latest looks found, oldest first. */
  #contents: string[] = [];
  #lookedAt = -Infinity;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async inspect(): Promise<void> {
    const { runtime, store, workspace } = this.#parts;
    const { clock } = runtime;
    await this.#endCallOnceTaken();
    const goal = store.state.goals.find((each) => isUntaken(store.state, each, clock.now()) && !wasTold(each));
    if (!goal) this.#contents = [];
    if (!goal || clock.steady() - this.#lookedAt < goal.limits.stall_ms / LOOKS_PER_STALL) return;
    this.#lookedAt = clock.steady();
    // The first look only gives a start, and setting the goal has just scanned the files.
    if (this.#contents.length > 0 || workspace.snapshot.size === 0) await workspace.scan();
    const contents = [...this.#contents.slice(-LOOKS_PER_STALL), workspace.contentId(goal)];
    this.#contents = contents;
    if (contents.slice(1).filter((content, index) => content !== contents[index]).length < CHANGES_TO_CALL) return;
    await store.updateQuietly((change) => {
      const current = goalById(change.state, goal.id);
      if (current && isUntaken(change.state, current, change.now)) reportStall(change, current, REASON);
    });
  }

  async #endCallOnceTaken(): Promise<void> {
    const { store } = this.#parts;
    const isAnswered = ({ reason, goal_id }: Alarm) => {
      const goal = reason === REASON && goalById(store.state, goal_id);
      return !!goal && liveWorkers(store.state, goal).length > 0;
    };
    if (!store.state.alarms.some(isAnswered)) return;
    await store.updateQuietly((change) => silence(change, isAnswered, 'A session has taken the goal'));
  }
}
