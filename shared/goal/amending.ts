import { badInput, refused } from '../errors.ts';
import { distinct } from '../text.ts';
import { buildCriteria, buildCriterion, updateImplicitCriteria } from './authoring.ts';
import type { Change } from './change.ts';
import { MAX } from './limits.ts';
import { requireMove } from './moves.ts';
import { definitionOf } from './queries.ts';
import type { Criterion, Goal } from './schema.ts';
import { startOf, updateStart } from './start.ts';
import { byId, nextId, planTask } from './tasks.ts';
import type { CriterionTerms, GoalTerms, TaskTerms } from './terms.ts';

/** An edited criterion keeps its result if it is judged as before, and its past if it still runs the same thing. */
function carryOver(goal: Goal, old: Criterion | undefined, edited: Criterion): Criterion {
  if (!old) return edited;
  const { description, parallel } = edited;
  if (definitionOf(old) === definitionOf(edited)) return Object.assign(old, { description, parallel });
  const runsTheSame = (['verify_command', 'verify_report', 'cwd', 'serve'] as const).every(
    (key) => old[key] === edited[key],
  );
  if (!runsTheSame) return edited;
  const has_failed = old.has_failed && old.result?.kind !== 'unknown';
  // A new start would excuse whatever the agent has broken meanwhile.
  const start = has_failed || goal.no_new_failures ? old.start : edited.start;
  const { before, baseline_tests, flaky, flaky_tests } = old;
  return { ...edited, before, baseline_tests, has_failed, start, flaky, flaky_tests };
}

function replaceCriteria(goal: Goal, next: Criterion[]): void {
  if (next.length > MAX.criteria) throw badInput(`A goal holds at most ${MAX.criteria} criteria. Remove some first.`);
  const implicit = goal.criteria.filter((old) => old.implicit && !next.some(({ id }) => id === old.id));
  const former = new Map(goal.criteria.map((old) => [old.id, old]));
  const kept = next.map((criterion) => carryOver(goal, former.get(criterion.id), criterion));
  goal.criteria = [...kept, ...implicit];
  goal.start = startOf(goal);
  updateImplicitCriteria(goal);
  const ids = new Set(goal.criteria.map(({ id }) => id));
  for (const task of goal.tasks) task.criteria = task.criteria.filter((id) => ids.has(id));
}

const statedCriteria = (goal: Goal) => goal.criteria.filter((criterion) => !criterion.implicit);

/** A result with failed tests was judged by the old excuses, so its check runs again. */
function replaceExcuses(change: Change, goal: Goal, { may_fail, no_new_failures }: Goal): void {
  if (goal.no_new_failures === no_new_failures && goal.may_fail.join('\0') === may_fail.join('\0')) return;
  Object.assign(goal, { may_fail, no_new_failures });
  for (const check of goal.criteria.filter(({ result }) => result?.tests?.failed.length)) {
    Object.assign(check, { result: null, status: 'pending', met_at: null });
  }
  updateStart(change, goal);
}

/** Gives a goal the terms of `edited`. Its history, tasks and the results of unchanged criteria stay. */
export function amend(change: Change, goal: Goal, edited: Goal, note: string): void {
  requireMove(goal, 'change');
  const { statement, brief, constraints, risks, open_questions, sources, tests_may_change, limits } = edited;
  const { guard, outputs, watch, protect, green_is_done, run_ahead, new_tests } = edited;
  Object.assign(goal, { statement, brief, constraints, risks, open_questions, sources, tests_may_change, limits });
  Object.assign(goal, { setup: edited.setup, found_setup: edited.found_setup });
  Object.assign(goal, { guard, outputs, watch, protect, green_is_done, run_ahead, new_tests });
  const { reviewer, reviewer_command } = edited;
  if (reviewer || reviewer_command) Object.assign(goal, { reviewer, reviewer_command });
  replaceCriteria(goal, statedCriteria(edited));
  replaceExcuses(change, goal, edited);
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
  if (criterion.new_test) {
    goal.new_tests = false;
  } else if (criterion.implicit) {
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
  if (terms.brief && !goal.brief?.includes(terms.brief))
    goal.brief = [goal.brief, terms.brief].filter(Boolean).join('\n\n');
  if ((goal.brief?.length ?? 0) > MAX.brief) throw tooMany('characters in the brief', MAX.brief);
  const stated = statedCriteria(goal);
  const fresh = distinct<CriterionTerms>(stated, terms.criteria, ({ description }) => description);
  replaceCriteria(goal, [...stated, ...buildCriteria(fresh, cwd, stated)]);
  for (const task of distinct<TaskTerms>(goal.tasks, terms.tasks, ({ description }) => description))
    planTask(goal, task, change.at);
  change.log(goal, 'edited', `Imported ${paths.join(', ') || 'a text'}: ${fresh.length} new criteria`);
}
