import { newTestsAnswer, newTestsOf } from './new-tests.ts';
import { isManual, isReadyForSignOff, usageOf } from './queries.ts';
import { reviewSummary } from './reviewer-text.ts';
import { isCommitProven } from './run-queries.ts';
import type { Criterion, Goal } from './schema.ts';
import { mendedTests } from './test-history.ts';

/** The project as the receipt is printed, against the tree on which the checks last passed. */
export interface ProjectNow {
  changed: string[];
  /** Undefined if git cannot say. `uncommitted`: the files of the work that no commit holds as they passed. */
  commit?: { head: string | null; uncommitted: string[] };
}

/** How a goal left the project's state. */
export type Removal = 'replaced' | 'cleared';

function entryFor(criterion: Criterion) {
  const { id, description, status, verify_command, verify_report, verify_expect, result, before, claim, sign_off } =
    criterion;
  return {
    id,
    description,
    status,
    command: verify_command,
    report: verify_report,
    expect: verify_expect,
    final: criterion.final,
    serve: criterion.serve,
    how: isManual(criterion)
      ? ('manual' as const)
      : verify_report && !verify_command
        ? ('observed' as const)
        : ('run' as const),
    result: result?.kind ?? null,
    reason: result?.reason ?? null,
    exit_code: result?.exit_code ?? null,
    before,
    after: result?.figures ?? null,
    output_tail: result?.excerpt ?? null,
    at: result?.at ?? sign_off?.at ?? null,
    commit: result?.commit ?? null,
    tree: result?.tree ?? null,
    start: verify_command || verify_report ? criterion.start.state : null,
    start_reason: criterion.start.reason ?? (criterion.start.missing && `${criterion.start.missing} was missing`),
    fixed: criterion.has_failed && result?.kind === 'met',
    skipped_tests: result?.tests?.skipped ?? [],
    flaky: criterion.flaky,
    flaky_tests: criterion.flaky_tests,
    excused_tests: result?.excused ?? { count: 0, names: [] },
    mended_tests: mendedTests(criterion),
    claim,
    sign_off,
  };
}

/** What `goalctl receipt --json` prints. */
export function receiptOf(goal: Goal, now: number, project?: ProjectNow, removal?: Removal) {
  const { id, statement, status, set_at, achieved_at, ending, weakening, blockers, run } = goal;
  const provenCommit = isCommitProven(goal, goal.passed_tree ?? '') ? run?.commit?.id : undefined;
  const criteria = goal.criteria.map(entryFor);
  const answer = newTestsAnswer(goal);
  const last = criteria
    .filter(({ tree }) => tree)
    .sort((a, b) => String(a.at).localeCompare(String(b.at)))
    .at(-1);
  return {
    id,
    statement,
    status,
    set_at,
    achieved_at,
    ending,
    removal: removal ?? null,
    blockers,
    criteria,
    ready_for_sign_off: !removal && isReadyForSignOff(goal),
    proven: status === 'achieved' && ending?.how !== 'overridden',
    commit: provenCommit ?? last?.commit ?? null,
    run: run && { id: run.id, branch: run.branch, is_commit_proven: !!provenCommit },
    tree: last?.tree ?? null,
    changed_files: goal.changed_files,
    changed_file_count: goal.changed_file_count ?? goal.changed_files?.length ?? null,
    changed_since: project?.changed ?? null,
    committed: project?.commit ? project.commit.uncommitted.length === 0 : null,
    uncommitted_files: project?.commit?.uncommitted ?? null,
    head: project?.commit?.head ?? null,
    usage: usageOf(goal, now),
    environment: goal.environment,
    review: { ...goal.review, summary: reviewSummary(goal) },
    tests: {
      added: weakening.added_tests,
      new: newTestsOf(goal),
      new_outcome: answer?.outcome ?? null,
      new_reason: answer?.reason ?? null,
      approved: weakening.approved,
      cleared: weakening.cleared,
      unreviewed: weakening.findings,
      reason: weakening.reason,
    },
  };
}

export type Receipt = ReturnType<typeof receiptOf>;
