import type { Changes } from '../runtime/changes.ts';
import type { SavedTrees } from '../workspace/copies/saved-trees.ts';
import type { ScratchCopies } from '../workspace/copies/scratch-copies.ts';
import type { ShowDraft } from './admission.ts';
import { Approval, type ApprovalParts } from './approval.ts';
import { authoringHandlers } from './authoring.ts';
import { branchHandlers } from './branches.ts';
import { checkingHandlers } from './checking.ts';
import { lifecycleHandlers } from './lifecycle.ts';
import { readingHandlers } from './reading.ts';
import { reviewHandlers } from './review.ts';
import { runHandlers } from './runs.ts';
import { sharedRunHandlers } from './shared-runs.ts';
import { workHandlers } from './work.ts';

interface Parts extends ApprovalParts {
  changes: Changes;
  savedTrees: SavedTrees;
  copies: ScratchCopies;
  showDraft: ShowDraft;
  otherProblems(): string[];
}

/** The methods that set, read and change goals. */
export function goalHandlers(parts: Parts) {
  const { runtime, changes, store, workspace, baselines, checks, verifier, showDraft, otherProblems } = parts;
  const { environments } = checks;
  const approval = new Approval(parts);
  return {
    ...authoringHandlers({ runtime, store, baselines, approval, showDraft }),
    ...runHandlers({ ...parts, approval }),
    ...readingHandlers({ runtime, changes, store, approval, checks, verifier, otherProblems }),
    ...checkingHandlers({ runtime, changes, store, checks, verifier }),
    ...sharedRunHandlers({ runtime, store, workspace, checks }),
    ...workHandlers(store),
    ...lifecycleHandlers({ runtime, store, workspace, environments }),
    ...branchHandlers({ runtime, store, workspace, baselines, startingTrees: checks.startingTrees, environments }),
    ...reviewHandlers({
      runtime,
      changes,
      store,
      workspace,
      baselines,
      savedTrees: parts.savedTrees,
      checks,
      startingTrees: checks.startingTrees,
      verifier,
    }),
  };
}
