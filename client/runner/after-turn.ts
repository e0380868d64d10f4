import { HOUR, MINUTE } from '../../shared/goal/limits.ts';
import { hostOf, type Run } from '../../shared/runs/run.ts';
import type { TurnEnd } from '../agents/turn.ts';
import { type Parking, park } from './next-step.ts';

/** A host has retried for minutes before it gives up, so its outages are long. A command's faults are seldom passing. */
const BACK_OFF_MS = {
  host: [1_000, 10_000, MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE],
  command: [1_000, 2_000, 4_000, 8_000],
};
/** For a limit whose end is not known. The wait doubles each time. */
const FIRST_LIMIT_MS = 10_000;
const LONGEST_LIMIT_MS = HOUR / 4;
/** About a day of those. */
const MAX_LIMITS = 100;
/** The provider's clock may be behind this machine's. */
const RESET_MARGIN_MS = 1_000;

/** How a run changes, and whether that parks it. */
export interface Consequence {
  changes: Partial<Run>;
  parking?: Parking;
}

export function afterInterruption(run: Run, detail: string, now: number): Consequence {
  const ms = BACK_OFF_MS[hostOf(run) ? 'host' : 'command'][run.failures];
  const failures = run.failures + 1;
  if (ms === undefined)
    return { changes: {}, parking: park('failed', `${failures} tries in a row failed: ${detail}`, 'resume') };
  return {
    changes: { failures, wait: { until: now + ms, reason: `Trying again after: ${detail}`, is_shared: false } },
  };
}

function afterLimit(run: Run, { detail, resetsAt }: Extract<TurnEnd, { kind: 'limit' }>, now: number): Consequence {
  if (run.limits >= MAX_LIMITS)
    return { changes: {}, parking: park('needs_you', `The limit does not end: ${detail}`, 'resume') };
  const guess = now + Math.min(LONGEST_LIMIT_MS, FIRST_LIMIT_MS * 2 ** run.limits);
  const until = resetsAt && resetsAt > now ? resetsAt + RESET_MARGIN_MS : guess;
  return { changes: { limits: run.limits + 1, wait: { until, reason: detail, is_shared: !!hostOf(run) } } };
}

export function afterTurn(run: Run, end: TurnEnd, now: number): Consequence {
  switch (end.kind) {
    case 'finished':
      return { changes: { next: 'verdict', failures: 0, limits: 0 } };
    case 'stopped':
      return { changes: {} };
    case 'limit':
      return afterLimit(run, end, now);
    case 'interrupted':
      return afterInterruption(run, end.detail, now);
    case 'session_lost': {
      const { changes, parking } = afterInterruption(run, end.detail, now);
      return { changes: { ...changes, session: null }, parking };
    }
    case 'refused':
      return { changes: { refusal: end.detail }, parking: park('needs_you', end.detail, 'resume') };
    case 'cost_limit':
      return { changes: { budget: run.budget && { ...run.budget, is_spent: true } } };
  }
}
