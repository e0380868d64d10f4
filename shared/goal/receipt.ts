import { isManual, usageOf } from './queries.ts';
import type { Criterion, Goal } from './schema.ts';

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
    how: isManual(criterion) ? 'manual' : verify_report && !verify_command ? 'observed' : 'run',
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
    flaky: criterion.flaky,
    claim,
    sign_off,
  };
}

/** What `goalctl receipt --json` prints. */
export function receiptOf(goal: Goal, now: number) {
  const { id, statement, status, set_at, achieved_at, ending, weakening, blockers } = goal;
  const criteria = goal.criteria.map(entryFor);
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
    blockers,
    criteria,
    proven: status === 'achieved' && ending?.how !== 'overridden',
    commit: last?.commit ?? null,
    tree: last?.tree ?? null,
    changed_files: goal.changed_files,
    usage: usageOf(goal, now),
    environment: goal.environment,
    tests: {
      added: weakening.added_tests,
      approved: weakening.approved,
      unreviewed: weakening.findings,
      reason: weakening.reason,
    },
  };
}

export type Receipt = ReturnType<typeof receiptOf>;
