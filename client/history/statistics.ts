import type { GoalSummary } from '../../shared/project/history-summary.ts';

function spreadOf(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  const total = sorted.reduce((sum, value) => sum + value, 0);
  const middle = (sorted.length - 1) / 2;
  const median = ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
  return { median, mean: total / (sorted.length || 1), max: sorted.at(-1) ?? 0, total };
}

/** Rates are shares of the goals that have ended, and null while none has. */
export function statisticsOf(goals: GoalSummary[]) {
  const endings = { proven: 0, signed_off: 0, overridden: 0, abandoned: 0, replaced: 0, cleared: 0 };
  for (const { how } of goals) if (how) endings[how] += 1;
  const live = goals.filter(({ how }) => !how).length;
  const ended = goals.length - live;
  const verified = endings.proven + endings.signed_off;
  const rate = (count: number) => (ended > 0 ? count / ended : null);
  return {
    goals: goals.length,
    live,
    ended,
    verified,
    endings,
    verified_rate: rate(verified),
    overridden_rate: rate(endings.overridden),
    active_ms: spreadOf(goals.map(({ active_ms }) => active_ms)),
    holds: spreadOf(goals.map(({ holds }) => holds)),
    tokens: spreadOf(goals.map(({ tokens }) => tokens)),
  };
}

export type Statistics = ReturnType<typeof statisticsOf>;
