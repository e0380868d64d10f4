import { posix } from 'node:path';
import { badInput, refusedFor } from '../errors.ts';
import { leadsOut } from '../relative-path.ts';
import { inferExpectation, parseExpectation } from '../reports/expectation.ts';
import { clip, oneLine } from '../text.ts';
import type { Change } from './change.ts';
import { archive } from './lifecycle.ts';
import { NEW_TEST_CRITERION, newTestCriterion, onlyLackedTests } from './new-tests.ts';
import { goalOfScope, isLive, isManual } from './queries.ts';
import { readyUrl } from './ready-url.ts';
import { type Criterion, criterionSchema, type Goal, goalSchema } from './schema.ts';
import { nextId, planTask } from './tasks.ts';
import type { CriterionTerms, GoalTerms } from './terms.ts';

/** What a goal copies from the project's config when it is approved. */
export type Settings = Pick<Goal, 'limits' | 'guard' | 'outputs' | 'watch' | 'protect' | 'run_ahead'> &
  Partial<Pick<Goal, 'setup'>>;

/** Refuses a criterion that could never be judged, whoever wrote it. */
export function validateCriterion(criterion: Criterion): void {
  const { verify_command, verify_pattern, verify_report, verify_expect, cwd, final, serve, ready } = criterion;
  const problem = (what: string) => badInput(`Criterion "${clip(oneLine(criterion.description), 80)}": ${what}`);
  if ((verify_pattern || verify_expect) && !verify_command && !verify_report) {
    throw problem('a pattern or an expectation needs something to look at. Add --check COMMAND or --report PATH.');
  }
  if ((final || serve) && !verify_command) {
    throw problem(`${final ? 'a final check' : 'a server'} needs a command to run. Add --check COMMAND.`);
  }
  if (serve && !ready) throw problem('--serve needs --ready URL, the address that answers once the server is up.');
  if (ready && !serve) throw problem('--ready needs --serve COMMAND, which starts the server.');
  // The real port is known only when the server starts.
  if (ready) readyUrl(ready, '1');
  for (const path of [cwd, verify_report ?? '', ...criterion.inputs]) {
    if (posix.isAbsolute(path) || leadsOut(path === cwd ? cwd : posix.join(cwd, path))) {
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

export function buildCriteria(terms: CriterionTerms[], cwd: string, retired: Criterion[] = []): Criterion[] {
  const criteria: Criterion[] = [];
  for (const each of terms) {
    const id = each.id ?? nextId('c', [...retired, ...terms, ...criteria]);
    if (criteria.some((other) => other.id === id)) throw badInput(`Two criteria have the id ${id}. Remove one id.`);
    criteria.push(buildCriterion(each, id, cwd));
  }
  return criteria;
}

/** Keeps one of goald's own criteria in the goal exactly while it is needed. */
function keepImplicit(goal: Goal, isNeeded: boolean, wanted: Pick<Criterion, 'description' | 'new_test'>): void {
  const present = goal.criteria.find(({ implicit, new_test }) => implicit && new_test === wanted.new_test);
  if (present && isNeeded && present.description === wanted.description) return;
  if (present) goal.criteria = goal.criteria.filter((criterion) => criterion !== present);
  const id = present?.id ?? nextId('c', goal.criteria);
  if (isNeeded) goal.criteria.push(criterionSchema.parse({ id, ...wanted, implicit: true }));
}

/** The statement stands in as a manual criterion exactly when nothing else could show that the work was done. */
export function updateImplicitCriteria(goal: Goal): void {
  const stated = goal.criteria.filter((criterion) => !criterion.implicit);
  const outcome = goal.new_tests_answer?.outcome;
  const showsNoWork = goal.start === 'green' || (onlyLackedTests(goal) && !!outcome && outcome !== 'shown');
  const provesNothing = showsNoWork && !goal.green_is_done && !goal.new_tests && !stated.some(isManual);
  const hadNewTest = !!newTestCriterion(goal);
  keepImplicit(goal, goal.new_tests, { description: NEW_TEST_CRITERION, new_test: true });
  keepImplicit(goal, stated.length === 0 || provesNothing, { description: goal.statement, new_test: false });
  // A new criterion has no result, so the question is asked again.
  if (goal.new_tests && !hadNewTest) goal.new_tests_answer = null;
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
  if (terms.reviewer && terms.reviewer_command) {
    throw badInput('A goal has one reviewer. Give --reviewer or --reviewer-command, and not both.');
  }
  const goal = goalSchema.parse({ ...rest, ...settings, id, session, set_at: at });
  goal.setup = terms.setup ?? settings.setup ?? null;
  goal.limits = withBudgets(settings.limits, limits);
  goal.criteria = buildCriteria(criteria, cwd, retired);
  if (goal.new_tests && !goal.criteria.some(({ verify_command }) => verify_command)) {
    throw badInput('--new-tests needs a command that runs the tests. Add one with --check.');
  }
  updateImplicitCriteria(goal);
  for (const task of tasks) planTask(goal, task, at);
  return goal;
}

export function requireVacancy(previous: Goal | undefined, replace: boolean): void {
  if (previous && isLive(previous) && !replace) {
    const statement = clip(oneLine(previous.statement), 120);
    throw refusedFor(
      'replace',
      `A goal is already ${previous.status}: "${statement}".`,
      'Add --replace to put the new one in its place.',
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
  goal.timer = null;
  change.log(goal, 'set', goal.statement);
  return goal;
}
