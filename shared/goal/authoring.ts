import { posix } from 'node:path';
import { inferExpectation, parseExpectation } from '../reports/expectation.ts';
import type { Change } from './change.ts';
import { badInput, refused } from './errors.ts';
import { archive } from './lifecycle.ts';
import { MAX } from './limits.ts';
import { requireMove } from './moves.ts';
import { checksOf, definitionOf, goalOfScope, isLive, isManual } from './queries.ts';
import { type Criterion, criterionSchema, type Goal, goalSchema } from './schema.ts';
import { byId, nextId, planTask } from './tasks.ts';
import type { CriterionTerms, GoalTerms } from './terms.ts';
import { clip, distinct, oneLine } from './text.ts';

/** What a goal copies from the project's config when it is approved. */
export type Settings = Pick<Goal, 'limits' | 'guard' | 'outputs' | 'watch' | 'protect'>;

const leavesProject = (path: string) => posix.isAbsolute(path) || /^\.\.(\/|$)/.test(posix.normalize(path));

/** Refuses a criterion that could never be judged, whoever wrote it. */
export function validateCriterion(criterion: Criterion): void {
  const { verify_command, verify_pattern, verify_report, verify_expect, cwd } = criterion;
  const problem = (what: string) => badInput(`Criterion "${clip(oneLine(criterion.description), 80)}": ${what}`);
  if ((verify_pattern || verify_expect) && !verify_command && !verify_report) {
    throw problem('a pattern or an expectation needs something to look at. Add --check COMMAND or --report PATH.');
  }
  for (const path of [cwd, verify_report ?? '', ...criterion.inputs]) {
    if (posix.isAbsolute(path) || leavesProject(path === cwd ? cwd : posix.join(cwd, path))) {
      throw problem(`${path} is outside the project. Use a relative path inside it.`);
    }
  }
  for (const { metric } of verify_expect ? parseExpectation(verify_expect) : []) {
    if (metric === 'value' && !verify_pattern) {
      throw problem(`"${verify_expect}" needs a number. Capture one with --match, or name a figure: "lines >= 90".`);
    }
  }
}

export function buildCriterion(terms: CriterionTerms, id: string, cwd: string): Criterion {
  const { description, verify_pattern, timeout, status: _status, met_at: _metAt, ...rest } = terms;
  const inferred = verify_pattern ? inferExpectation(description, verify_pattern) : undefined;
  const criterion = criterionSchema.parse({
    ...rest,
    id,
    description,
    verify_pattern,
    verify_expect: terms.verify_expect ?? inferred,
    cwd: terms.cwd ?? cwd,
    timeout_ms: timeout,
  });
  validateCriterion(criterion);
  return criterion;
}

function buildCriteria(terms: CriterionTerms[], cwd: string, retired: Criterion[] = []): Criterion[] {
  const criteria: Criterion[] = [];
  for (const each of terms) {
    const id = each.id ?? nextId('c', [...retired, ...terms, ...criteria]);
    if (criteria.some((other) => other.id === id)) throw badInput(`Two criteria have the id ${id}. Remove one id.`);
    criteria.push(buildCriterion(each, id, cwd));
  }
  return criteria;
}

/** The statement stands in as a manual criterion exactly when nothing else could show that the work was done. */
export function settleImplicit(goal: Goal): void {
  const stated = goal.criteria.filter((criterion) => !criterion.implicit);
  const provesNothing = goal.start === 'green' && !goal.green_is_done && !stated.some(isManual);
  const needed = stated.length === 0 || provesNothing;
  const implicit = goal.criteria.find((criterion) => criterion.implicit);
  if (implicit && needed && implicit.description === goal.statement) return;
  if (implicit) goal.criteria = stated;
  const id = implicit?.id ?? nextId('c', stated);
  if (needed) goal.criteria.push(criterionSchema.parse({ id, description: goal.statement, implicit: true }));
  for (const task of goal.tasks) {
    const kept = task.criteria.filter((each) => goal.criteria.some((criterion) => criterion.id === each));
    if (kept.length !== task.criteria.length) task.criteria = kept;
  }
}

const withBudgets = (limits: Goal['limits'], { stops, time, tokens }: GoalTerms['limits']): Goal['limits'] => ({
  ...limits,
  stops: stops ?? limits.stops,
  time_ms: time ?? limits.time_ms,
  tokens: tokens ?? limits.tokens,
});

export interface Origin {
  id: string;
  at: string;
  cwd: string;
  session: string | null;
  settings: Settings;
}

/** A goal as its terms describe it. It binds nobody until `install`. */
export function buildGoal(terms: GoalTerms, { id, at, cwd, session, settings }: Origin, retired?: Criterion[]): Goal {
  const { criteria, tasks, limits, ...rest } = terms;
  const goal = goalSchema.parse({ ...rest, ...settings, id, session, set_at: at });
  goal.limits = withBudgets(settings.limits, limits);
  goal.criteria = buildCriteria(criteria, cwd, retired);
  settleImplicit(goal);
  for (const task of tasks) planTask(goal, task, at);
  return goal;
}

export function requireVacancy(previous: Goal | undefined, replace: boolean): void {
  if (previous && isLive(previous) && !replace) {
    const statement = clip(oneLine(previous.statement), 120);
    throw refused(
      `A goal is already ${previous.status}: "${statement}". Add --replace to put the new one in its place.`,
    );
  }
}

export function install(change: Change, goal: Goal, { replace }: { replace: boolean }): Goal {
  const { state } = change;
  const previous = goalOfScope(state, goal.session);
  requireVacancy(previous, replace);
  if (previous) archive(change, previous, 'replaced', `Replaced by: ${goal.statement}`);
  if (state.draft?.session === goal.session) state.draft = null;
  for (const session of state.sessions) delete session.request;
  state.goals_set += 1;
  state.goals.push(goal);
  goal.set_at ??= change.at;
  goal.active_since = goal.status === 'active' ? change.at : null;
  change.log(goal, 'set', goal.statement);
  return goal;
}

/** An edited criterion keeps its result if it is judged as before, and its past if it still runs the same thing. */
function carryOver(old: Criterion | undefined, edited: Criterion): Criterion {
  if (!old) return edited;
  const { description, parallel } = edited;
  if (definitionOf(old) === definitionOf(edited)) return Object.assign(old, { description, parallel });
  const runsTheSame = (['verify_command', 'verify_report', 'cwd'] as const).every((key) => old[key] === edited[key]);
  if (!runsTheSame) return edited;
  const has_failed = old.has_failed && old.result?.kind !== 'unknown';
  return { ...edited, before: old.before, baseline_tests: old.baseline_tests, has_failed };
}

function replaceCriteria(goal: Goal, next: Criterion[]): void {
  if (next.length > MAX.criteria) throw badInput(`A goal holds at most ${MAX.criteria} criteria. Remove some first.`);
  const known = new Set(checksOf(goal).map(definitionOf));
  const implicit = goal.criteria.filter((old) => old.implicit && !next.some(({ id }) => id === old.id));
  const former = new Map(goal.criteria.map((old) => [old.id, old]));
  const kept = next.map((criterion) => carryOver(former.get(criterion.id), criterion));
  goal.criteria = [...kept, ...implicit];
  // A new check may fail where the old ones passed, and so show the work after all.
  if (goal.start === 'green' && checksOf(goal).some((check) => !known.has(definitionOf(check)))) goal.start = 'unknown';
  // With the checks that failed gone, those that are left may have passed all along.
  if (goal.start === 'red' && !checksOf(goal).some(({ has_failed }) => has_failed)) goal.start = 'unknown';
  settleImplicit(goal);
  const ids = new Set(goal.criteria.map(({ id }) => id));
  for (const task of goal.tasks) task.criteria = task.criteria.filter((id) => ids.has(id));
}

const statedCriteria = (goal: Goal) => goal.criteria.filter((criterion) => !criterion.implicit);

/** Gives a goal the terms of `edited`. Its history, tasks and the results of unchanged criteria stay. */
export function amend(change: Change, goal: Goal, edited: Goal, note: string): void {
  requireMove(goal, 'change');
  const { statement, brief, constraints, risks, open_questions, sources, tests_may_change, limits } = edited;
  const { guard, outputs, watch, protect, green_is_done } = edited;
  Object.assign(goal, { statement, brief, constraints, risks, open_questions, sources, tests_may_change, limits });
  Object.assign(goal, { guard, outputs, watch, protect, green_is_done });
  replaceCriteria(goal, statedCriteria(edited));
  change.log(goal, 'edited', note);
}

export function addCriterion(change: Change, goal: Goal, terms: CriterionTerms, cwd: string): Criterion {
  const stated = statedCriteria(requireMove(goal, 'change'));
  const criterion = buildCriterion(terms, nextId('c', stated), cwd);
  replaceCriteria(goal, [...stated, criterion]);
  change.log(goal, 'edited', `Added ${criterion.id}: ${criterion.description}`);
  return criterion;
}

export function removeCriterion(change: Change, goal: Goal, id: string): void {
  const criterion = byId(requireMove(goal, 'change').criteria, id, 'criterion');
  if (criterion.implicit) {
    const instead = `Sign it off with \`goalctl accept ${criterion.id}\`, or add a check that fails until the work is done.`;
    throw refused(`${criterion.id} is the statement itself, since no check can show this goal's work. ${instead}`);
  }
  replaceCriteria(
    goal,
    statedCriteria(goal).filter((other) => other.id !== criterion.id),
  );
  change.log(goal, 'edited', `Removed ${criterion.id}: ${criterion.description}`);
}

/** Adds what an imported document brings, without duplicates. The statement stays. */
export function mergeImport(change: Change, goal: Goal, terms: GoalTerms, cwd: string): void {
  requireMove(goal, 'work on');
  const tooMany = (what: string, max: number) =>
    badInput(`That makes over ${max} ${what}. Import less, or use --replace.`);
  for (const list of ['constraints', 'risks', 'open_questions'] as const) {
    goal[list].push(...distinct(goal[list], terms[list], (item) => item));
    if (goal[list].length > MAX.listItems) throw tooMany(list.replace('_', ' '), MAX.listItems);
  }
  const paths = terms.sources.map(({ path }) => path);
  goal.sources = [...goal.sources.filter(({ path }) => !paths.includes(path)), ...terms.sources];
  if (goal.sources.length > MAX.sources) throw tooMany('sources', MAX.sources);
  const stated = statedCriteria(goal);
  const fresh = distinct<CriterionTerms>(stated, terms.criteria, ({ description }) => description);
  replaceCriteria(goal, [...stated, ...buildCriteria(fresh, cwd, stated)]);
  change.log(goal, 'edited', `Imported ${paths.join(', ')}: ${fresh.length} new criteria`);
}
