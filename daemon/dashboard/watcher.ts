import { checksOf, goalById, isLive } from '../../shared/goal/queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { coalesce } from '../../shared/serial.ts';
import type { Checks } from '../checks/checks.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { Verifier } from '../verifier/verifier.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Audience } from './audience.ts';
import type { Board } from './board.ts';

export interface WatcherParts {
  runtime: Runtime;
  store: Store;
  workspace: Workspace;
  checks: Checks;
  verifier: Verifier;
  audience: Audience;
  board: Board;
}

interface SeenTree {
  id: string;
  /** The checks have been started for it. */
  isChecked: boolean;
}

/** After a look, it rests this many times as long, so that a large tree is not scanned all the time. */
const REST_FACTOR = 10;

/** While a page is open, notices what raises no event: a person's edits, and the runs' files. */
export class Watcher {
  readonly #parts: WatcherParts;
  /** Each live goal's, at the last look. */
  #trees = new Map<string, SeenTree>();
  #standing = '';
  #restsUntil = 0;
  readonly #look = coalesce(() => this.#lookNow());
  readonly #onTick = () => {
    const { runtime, audience } = this.#parts;
    if (!audience.isWatching) this.#trees.clear();
    else if (runtime.clock.steady() >= this.#restsUntil) {
      this.#look().catch((err) => runtime.log.error({ err }, 'the dashboard could not look at the files'));
    }
  };

  constructor(parts: WatcherParts) {
    this.#parts = parts;
    parts.runtime.bus.on('tick', this.#onTick);
  }

  /** Names the goal's files, and lists the criteria whose results are about other files. */
  async standingOf(goal: Goal): Promise<{ tree: string; outdated: string[] }> {
    if (!this.#trees.has(goal.id)) await this.#look();
    return { tree: this.#parts.workspace.contentId(goal), outdated: this.#outdated(goal) };
  }

  close(): void {
    this.#parts.runtime.bus.off('tick', this.#onTick);
  }

  /** Age alone outdates nothing here, or an open tab would run the suite every few minutes. */
  #outdated(goal: Goal): string[] {
    const { current, content } = this.#parts.checks.freshness(goal);
    return checksOf(goal)
      .filter(({ result }) => result && result.tree !== content && !current.has(result.run))
      .map(({ id }) => id);
  }

  async #lookNow(): Promise<void> {
    const { runtime, store, workspace, verifier, board } = this.#parts;
    const started = runtime.clock.steady();
    await verifier.followBranch();
    const live = store.state.goals.filter(isLive);
    // A round scans the tree for itself.
    const isScanned = workspace.snapshot.size > 0 && live.some(({ id }) => verifier.isChecking(id));
    if (live.length > 0 && !isScanned) await workspace.scan();
    this.#trees = new Map(live.map((goal) => [goal.id, this.#follow(goal)]));
    const trees = [...this.#trees.values()].map(({ id }) => id);
    const standing = JSON.stringify([trees, workspace.head, workspace.actions.counts.writeCount, await board.look()]);
    if (standing !== this.#standing) runtime.bus.emit('checking');
    this.#standing = standing;
    const ended = runtime.clock.steady();
    this.#restsUntil = ended + REST_FACTOR * (ended - started);
  }

  /** Edits come in bursts, so the checks run only on a tree that has stood still since the last look. */
  #follow(goal: Goal): SeenTree {
    const id = this.#parts.workspace.contentId(goal);
    const earlier = this.#trees.get(goal.id);
    return { id, isChecked: id === earlier?.id && (earlier.isChecked || this.#checkIfOutdated(goal.id)) };
  }

  /** An agent's hooks, or a run's runner, have the checks run when that is safe. Says whether it started them. */
  #checkIfOutdated(goalId: string): boolean {
    const { runtime, store, verifier } = this.#parts;
    const goal = goalById(store.state, goalId);
    const isAgentAtWork = () => store.state.sessions.some(({ mid_turn, ended }) => mid_turn && !ended);
    if (!goal || goal.run || goal.status === 'paused' || verifier.isChecking(goalId) || isAgentAtWork()) return false;
    if (this.#outdated(goal).length === 0) return false;
    verifier
      .check(goal, { purpose: 'ahead', isAgentAtWork })
      .catch((err) => runtime.log.error({ err }, 'the checks for the dashboard failed'));
    return true;
  }
}
