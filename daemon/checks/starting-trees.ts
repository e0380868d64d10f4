import type { Criterion, Goal } from '../../shared/goal/schema.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { SavedTrees } from '../workspace/copies/saved-trees.ts';
import { changedPaths, type Snapshot } from '../workspace/tree.ts';
import type { Workspace } from '../workspace/workspace.ts';

interface Parts {
  runtime: Runtime;
  workspace: Workspace;
  savedTrees: SavedTrees;
}

/** The trees that each goal's checks were approved on. */
export class StartingTrees {
  readonly #parts: Parts;
  /** Those approved while this daemon ran, by goal and by tree id. They need no look at the saved copy. */
  readonly #known = new Map<string, Map<string, { snapshot: Snapshot; writeCount: number }>>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Gives the tree's id. If it cannot be saved, only a scratch copy of it is impossible. */
  async save(goalId: string, snapshot: Snapshot): Promise<string> {
    const { runtime, workspace, savedTrees } = this.#parts;
    const { writeCount, sequence } = workspace.actions.nextMoment();
    const id = await savedTrees.save(goalId, snapshot, workspace.scannedFiles(snapshot)).catch((err) => {
      runtime.log.error({ err, goal: goalId }, 'could not save the starting tree');
      return `unsaved-${process.pid}-${sequence}`;
    });
    this.#known.set(goalId, (this.#known.get(goalId) ?? new Map()).set(id, { snapshot, writeCount }));
    return id;
  }

  /** Gives a fork the trees of the goal that it was copied from. */
  share(fromGoalId: string, toGoalId: string): Promise<void> {
    return this.#parts.savedTrees.share(fromGoalId, toGoalId);
  }

  forget(goalId: string): void {
    this.#known.delete(goalId);
  }

  /** The files that someone's work has changed since that tree. Undefined if the tree is not at hand. */
  async workSince(goal: Goal, tree: string | null, snapshot: Snapshot): Promise<string[] | undefined> {
    const { workspace, savedTrees } = this.#parts;
    if (!tree) return undefined;
    const known = this.#known.get(goal.id)?.get(tree);
    const paths = known
      ? changedPaths(known.snapshot, snapshot)
      : (await savedTrees.changes(goal.id, tree, snapshot).catch(() => undefined))?.map(({ path }) => path);
    return paths?.filter(workspace.work(goal)).filter((path) => !workspace.isMerelyIgnored(path, snapshot));
  }

  async isStartingTree(goal: Goal, criterion: Criterion, snapshot: Snapshot): Promise<boolean> {
    const changed = await this.workSince(goal, criterion.start.tree, snapshot);
    return !!changed && !changed.some(this.#parts.workspace.inputs(criterion, () => true));
  }

  /** How many writes the sessions had made when the criterion was approved, as far as this daemon has heard. */
  writeCountAtStart(goal: Goal, { start }: Criterion): number {
    return this.#known.get(goal.id)?.get(start.tree ?? '')?.writeCount ?? 0;
  }
}
