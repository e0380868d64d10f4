import { criterionLines, describeRules } from '../../../shared/goal/describe.ts';
import { isManual } from '../../../shared/goal/queries.ts';
import { describeReviewer } from '../../../shared/goal/reviewer-text.ts';
import type { Goal } from '../../../shared/goal/schema.ts';
import type { RunPlan } from '../../../shared/runs/run.ts';
import { clip, oneLine, plural, shortCommit, showCommand } from '../../../shared/text.ts';
import { localTime } from '../../history/local-time.ts';
import type { Batch, Draft } from './plan.ts';

// What the user reads before a batch starts. Nothing that could run, or weaken a verdict, is left out.

const OUTSIDE_SANDBOX = "The checks, the setup and git's hooks run the project's code as you, outside any sandbox.";

function runLines({ id, statement, after }: RunPlan, { goal, notes }: Draft): string[] {
  const manual = goal.criteria.filter((criterion) => isManual(criterion) && !criterion.new_test);
  return [
    `  ${id}: ${oneLine(statement)}${after.length > 0 ? ` (after ${after.join(', ')})` : ''}`,
    ...manual.map(({ description }) => `     you sign off: ${oneLine(description)}`),
    ...notes.map((note) => `     ${oneLine(note)}`),
  ];
}

function termsOf(goal: Goal): string {
  const checks = goal.criteria.filter((criterion) => !isManual(criterion) || criterion.new_test);
  const setup = goal.setup ? [goal.setup] : goal.found_setup;
  return [
    ...checks.flatMap((check, index) => criterionLines({ ...check, id: `${index + 1}.` })),
    ...(checks.length === 0 ? ['  None, so nothing can be proven, and the work ends ready for your sign-off.'] : []),
    `Setup: ${setup.map(showCommand).join('; ') || 'none'}`,
    describeReviewer(goal),
    ...describeRules(goal),
  ].join('\n');
}

/** Runs with the same terms show them once. */
function termsLines(plans: RunPlan[], drafts: Draft[]): string[] {
  const texts = drafts.map(({ goal }) => termsOf(goal));
  const distinct = [...new Set(texts)];
  return distinct.map((text) => {
    const ids = plans.filter((_plan, index) => texts[index] === text).map(({ id }) => id);
    return `${distinct.length > 1 ? `Checks of ${ids.join(', ')}` : 'Checks'}:\n${text}`;
  });
}

/** Tickets are left out, since each agent is given the text of its own. */
function uncommittedLines({ base }: Batch, drafts: Draft[]): string[] {
  const tickets = drafts.flatMap(({ goal }) => goal.sources.map(({ path }) => path));
  const isTicket = (path: string) => tickets.some((ticket) => `${ticket}/`.startsWith(path.replace(/\/?$/, '/')));
  const paths = base.uncommitted.filter((path) => !isTicket(path));
  const names = clip(oneLine(paths.join(', ')), 200);
  return names ? [`Your uncommitted changes are not in that commit, so no run will have them: ${names}`] : [];
}

function whereLines(batch: Batch, [first]: RunPlan[], drafts: Draft[]): string[] {
  const { base, isInPlace, remote } = batch;
  const at = `${shortCommit(base.commit)}${base.branch ? ` (${base.branch})` : ''}`;
  const start = first?.after[0] ? `the work of ${first.after[0]}` : at;
  const inPlace = first?.branch
    ? `switches to the new branch ${first.branch}, and commits there`
    : 'commits nothing to your branch';
  return [
    isInPlace
      ? `Where: in this checkout. goald ${inPlace}.`
      : `Where: a worktree and a branch goald/ID for each run, from ${start}.`,
    ...(isInPlace ? [] : uncommittedLines(batch, drafts)),
    ...(remote ? [`Pull requests: finished work is pushed to ${oneLine(remote)}.`] : []),
  ];
}

export function describeBatch(batch: Batch, plans: RunPlan[], drafts: Draft[], aboutAgent: string[]): string {
  const [{ jobs, deadline, budget }] = plans as [RunPlan];
  const limits = [
    plans.length > 1 && `${jobs} at a time`,
    deadline && `until ${localTime(deadline).slice(0, 16)}`,
    budget && `for at most $${budget.max_usd} in all`,
  ];
  return [
    `${[plural(plans.length, 'run'), ...limits.filter(Boolean)].join(', ')}:`,
    ...plans.flatMap((plan, index) => runLines(plan, drafts[index] as Draft)),
    ...termsLines(plans, drafts),
    ...aboutAgent,
    ...whereLines(batch, plans, drafts),
    OUTSIDE_SANDBOX,
  ].join('\n');
}
