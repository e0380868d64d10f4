import { checksOf, goalById, isLive } from '../../../shared/goal/queries.ts';
import { recordComparison } from '../../../shared/goal/review.ts';
import type { Goal } from '../../../shared/goal/schema.ts';
import { type PassedTree, writePassedTree } from '../../../shared/tree/passed-tree.ts';
import type { Store } from '../../store/store.ts';
import type { Snapshot } from '../../workspace/tree.ts';
import { examine, type FindingParts } from '../findings.ts';
import type { Stage, Subject } from './stage.ts';

interface Parts extends FindingParts {
  store: Store;
}

const CHANGED_FILES_KEPT = 200;

/** The findings also depend on how many tests ran and on the old tests, so they hold only for these very runs. */
const runsOf = (goal: Goal) =>
  [...checksOf(goal).map(({ result }) => result?.run), JSON.stringify(goal.weakening.old_tests)].join();

/** Asks whether anything was weakened, or a shortcut taken. Each verification compares the tests with the baseline once, here. */
export class ComparisonStage implements Stage {
  readonly #parts: Parts;
  /** The last comparison of each goal. */
  readonly #last = new Map<string, { snapshot: Snapshot; sequence: number; runs: string }>();
  readonly activity = 'comparing the tests with the baseline';
  readonly runsAhead = true;
  readonly precedesFindings = true;

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.runtime.bus.on('commit', ({ state }) => {
      for (const id of this.#last.keys()) if (!isLive(goalById(state, id))) this.#last.delete(id);
    });
  }

  /** An earlier comparison will not do, since it also reads ignored files, which no scan watches. */
  isDue(goal: Goal, { snapshot, since }: Subject): boolean {
    if (!since) return false;
    const last = this.#last.get(goal.id);
    return last?.snapshot !== snapshot || last.sequence < since.sequence || last.runs !== runsOf(goal);
  }

  async run(goal: Goal, { snapshot, content }: Subject): Promise<void> {
    const { runtime, store, workspace, baselines } = this.#parts;
    const { sequence } = workspace.actions.nextMoment();
    const comparison = await baselines.lock.run(() => examine(this.#parts, goal, snapshot));
    const work = comparison.changed ?? null;
    const changed = work?.slice(0, CHANGED_FILES_KEPT);
    const runs = await store.update(runtime.self, ({ state }) => {
      const current = goalById(state, goal.id);
      if (!current || !isLive(current) || workspace.snapshot !== snapshot) return undefined;
      recordComparison(current, comparison, content);
      if (changed && changed.join('\0') !== current.changed_files?.join('\0')) current.changed_files = changed;
      current.changed_file_count = work?.length ?? null;
      current.passed_tree = content;
      return runsOf(current);
    });
    if (runs === undefined) return;
    if (this.#last.get(goal.id)?.snapshot !== snapshot || goal.passed_tree !== content) {
      this.#keepForReceipt(goal, { snapshot, content }, work);
    }
    this.#last.set(goal.id, { snapshot, sequence, runs });
  }

  /** If this fails, the receipt says that it cannot tell, and the verdict stands. */
  #keepForReceipt(goal: Goal, { snapshot, content }: Subject, work: string[] | null): void {
    const { runtime, workspace } = this.#parts;
    const isWork = workspace.work(goal);
    const tree: PassedTree = { id: content, files: [], outputs: [], work };
    for (const [path, id] of snapshot) {
      if (isWork(path)) tree.files.push([path, id]);
      else tree.outputs.push(path);
    }
    try {
      writePassedTree(runtime.paths, goal.id, tree);
    } catch (err) {
      runtime.log.error({ err, goal: goal.id }, 'could not keep the tree that passed');
    }
  }
}
