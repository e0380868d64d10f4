import type { Checks } from '../../checks/checks.ts';
import type { GoalBaselines } from '../../integrity/goal-baselines.ts';
import type { Changes } from '../../runtime/changes.ts';
import type { Runtime } from '../../runtime/runtime.ts';
import type { Store } from '../../store/store.ts';
import type { SavedTrees } from '../../workspace/copies/saved-trees.ts';
import type { ScratchCopies } from '../../workspace/copies/scratch-copies.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Reviews } from '../reviewer/reviews.ts';
import { CommitStage } from './commit.ts';
import { ComparisonStage } from './comparison.ts';
import { FinalChecksStage } from './final-checks.ts';
import { NewTestsStage } from './new-tests.ts';
import { OldTestsStage } from './old-tests.ts';
import { ReviewerStage } from './reviewer.ts';
import type { Stage } from './stage.ts';
import { StartStage } from './start.ts';
import { StartConfirmationStage } from './start-confirmation.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  workspace: Workspace;
  baselines: GoalBaselines;
  savedTrees: SavedTrees;
  copies: ScratchCopies;
  checks: Checks;
  changes: Changes;
  reviews: Reviews;
}

/** The questions that follow passing checks, in the order in which they are asked. */
export function createStages(parts: Parts): Stage[] {
  return [
    new StartStage(parts),
    new ComparisonStage(parts),
    new OldTestsStage(parts),
    new StartConfirmationStage(parts),
    new NewTestsStage(parts),
    new FinalChecksStage(parts),
    new CommitStage(parts),
    new ReviewerStage({ ...parts, startingTrees: parts.checks.startingTrees }),
  ];
}
