import type { Daemon } from '../daemon.ts';
import { changedPaths, type Snapshot, type Tree } from '../workspace/tree.ts';
import type { Ledger } from './ledger.ts';

/** The tree and the sessions as they stood when some checks began. */
export interface Start {
  snapshot: Snapshot;
  sweep: number;
  actions: number;
  wasActing: boolean;
  shellEpoch: number;
  moment: number;
}

/** Tells what changed under running checks: their own outputs, or somebody's work. */
export class Interference {
  readonly #daemon: Daemon;
  readonly #tree: Tree;
  readonly #ledger: Ledger;
  /** Untracked files that were there before a round and changed during it: an output, or a person's edit. */
  #suspects = new Set<string>();

  constructor(daemon: Daemon, tree: Tree, ledger: Ledger) {
    this.#daemon = daemon;
    this.#tree = tree;
    this.#ledger = ledger;
  }

  start(): Start {
    const { actions, isActing, shellEpoch } = this.#daemon.activities;
    const { latest: snapshot, sweeps: sweep } = this.#tree;
    return { snapshot, sweep, actions, wasActing: isActing, shellEpoch, moment: this.#ledger.mark() };
  }

  /** Sorts the changes up to the latest sweep. */
  since(start: Start): { acted: boolean; outputs: string[]; others: string[] } {
    const { activities } = this.#daemon;
    const acted = start.wasActing || activities.actions !== start.actions;
    // A session may have changed a file and changed it back.
    const touched = acted ? this.#tree.touchedSince(start.sweep) : [];
    const paths = [...new Set([...changedPaths(start.snapshot, this.#tree.latest), ...touched])];
    const isOutput = (path: string) => {
      if (!this.#tree.isUntracked(path) || activities.editorOf(path)) return false;
      return this.#ledger.outputs.has(path) || (!acted && (!start.snapshot.has(path) || this.#suspects.has(path)));
    };
    return { acted, outputs: paths.filter(isOutput), others: paths.filter((path) => !isOutput(path)) };
  }

  /** As `since`, for checks that have ended, and remembers what they write. */
  learn(start: Start): ReturnType<Interference['since']> {
    const changes = this.since(start);
    for (const path of changes.outputs) this.#ledger.outputs.add(path);
    if (!changes.acted) for (const path of changes.others) this.#suspects.add(path);
    return changes;
  }
}
