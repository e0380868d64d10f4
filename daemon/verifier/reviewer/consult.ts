import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { REVIEW } from '../../../shared/goal/limits.ts';
import type { Goal } from '../../../shared/goal/schema.ts';
import { removeAll } from '../../../shared/project/remove-all.ts';
import { jobFile, type ReviewInput, type ReviewJob, readingFolder } from '../../../shared/rpc/review-job.ts';
import type { Snapshot } from '../../workspace/tree.ts';
import { type WorkDiffParts, workDiff } from '../work-diff.ts';
import { writeReadingCopy } from './reading-copy.ts';
import type { Reviews } from './reviews.ts';
import { type Answer, readAnswer, skipped } from './verdict.ts';

export interface Consultation {
  goal: Goal;
  snapshot: Snapshot;
  changed: string[];
  reviewer: ReviewJob['reviewer'];
  signal: AbortSignal;
}

export interface Outcome {
  /** Unset if the client that offered to start the reviewer has gone meanwhile. */
  answer?: Answer;
  wasCut?: boolean;
  tokens?: number;
  costUsd?: number;
}

/** The store has masked all of this already. */
function inputOf({ statement, brief, criteria, constraints, feedback }: Goal, diff: string): ReviewInput {
  const described = criteria.map(({ id, description, verify_command, result, claim }) => ({
    id,
    description,
    command: verify_command,
    result: result && `${result.kind}: ${result.reason}`,
    claim: claim?.evidence ?? null,
  }));
  const said = feedback.map(({ kind, about, text }) => ({ kind, about, text }));
  return { statement, brief, criteria: described, constraints, user_feedback: said, diff };
}

/** Prepares one review, has a waiting client start it, and reads its answer. */
export async function consult(
  parts: WorkDiffParts & { reviews: Reviews },
  consultation: Consultation,
): Promise<Outcome> {
  const { runtime, reviews } = parts;
  const { goal, snapshot, changed, reviewer, signal } = consultation;
  const diff = await workDiff(parts, goal, snapshot, REVIEW.diffBytes);
  if (!diff) return { answer: skipped('the starting tree was not saved, so there is no diff to read') };
  // The same path each time, since some hosts keep a record for each folder that they run in.
  const folder = `${realpathSync(runtime.paths.runtime)}/reviews/${goal.id}`;
  try {
    await removeAll(folder);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    if ('host' in reviewer)
      await writeReadingCopy(runtime, { folder: readingFolder(folder), snapshot, changed }, signal);
    const starter = reviews.starterFor(goal.id);
    if (!starter || signal.aborted) return {};
    const end = await reviews.run((ticket) => {
      const job: ReviewJob = { ticket, root: runtime.paths.root, reviewer, input: inputOf(goal, diff.text) };
      writeFileSync(jobFile(folder), JSON.stringify(job));
      starter.start(folder);
    }, signal);
    const answer = await readAnswer(runtime, end, readingFolder(folder));
    return { answer, wasCut: diff.isCut, tokens: end.tokens, costUsd: end.cost_usd };
  } finally {
    await removeAll(folder).catch((err) => runtime.log.warn({ err, folder }, "the reviewer's copy was kept"));
  }
}
