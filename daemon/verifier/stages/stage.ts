import type { Goal } from '../../../shared/goal/schema.ts';
import type { Instant } from '../../checks/result-cache.ts';
import type { Snapshot } from '../../workspace/tree.ts';

/** The tree that is being verified. */
export interface Subject {
  snapshot: Snapshot;
  /** Names the tree's content. A stage that stores its answer stores this with it. */
  content: string;
  /** When the verification began. Unset where no verdict is at stake, as for `status`. */
  since?: Instant;
}

/**
 * A question that the verifier asks once every check passes. The stages are asked in turn, cheapest first, and a
 * finding ends the asking. A stage may take minutes: it outlives a Stop, and is cancelled when the tree changes or the
 * goal is paused.
 */
export interface Stage {
  /** What goald is doing meanwhile, for `status` and for the agent: "comparing the tests with the baseline". */
  activity: string;
  /** Whether it is cheap enough to be asked while the agent is still at work. */
  runsAhead?: boolean;
  /** Whether `goalctl check` asks it too. Otherwise it waits until the agent stops, or nobody is at work. */
  runsOnCheck?: boolean;
  /** Whether it is asked even though the goal has findings, because its answer may change them. */
  precedesFindings?: boolean;
  isDue(goal: Goal, subject: Subject): boolean;
  /** Whether it cannot be asked now, though it is due. The goal stays open meanwhile. */
  mustWait?(goal: Goal, subject: Subject): boolean;
  /** Records the answer, after which the stage is no longer due. If it is cancelled, it records nothing. */
  run(goal: Goal, subject: Subject, signal: AbortSignal): Promise<void>;
}
