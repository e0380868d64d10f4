import { badInput, refused } from '../errors.ts';
import { actorName, type Change } from './change.ts';
import { recordFeedback } from './feedback.ts';
import { unblock } from './lifecycle.ts';
import { requireMove } from './moves.ts';
import { checksOf, isManual, openManual, testsRun } from './queries.ts';
import { hasConcerns, isConcern } from './reviewer.ts';
import type { Criterion, Finding, Goal } from './schema.ts';
import { headingOfFindings, isShortcut, subjectOfFindings } from './shortcuts.ts';
import { byId } from './tasks.ts';

/** The id under which `accept` and `reject` take the changes to tests and check definitions. */
const TESTS = 'tests';

/** What a comparison with the baseline found. */
export interface Comparison {
  findings: Finding[];
  approved: Finding[];
  /** New test files. */
  added: string[];
  newTests?: TestPlace[];
  /** Existing tests that gained assertions, subtests or cases. */
  extendedTests?: TestPlace[];
  /** A run may be shorter than the baseline's by this many tests. */
  removedDuplicates?: number;
  /** How many tests the approved changes, and others' commits, took out of a run. */
  removedTests?: { approved: number; byOthers: number };
}

export interface TestPlace {
  path: string;
  /** Its title, or the name of its function. */
  name: string;
  line: number;
}

const ADDED_TESTS_KEPT = 100;
export const IN_ADVANCE = '--tests-may-change';

/** These may print a count only when a test fails. */
const QUIET_WHEN_GREEN = /\b(mvnw?|gradlew?|make)\b/;

/** Tests that ran on the baseline and no longer do, whatever hid them. `explained` of them are known to be gone. */
function missingTests(goal: Goal, explained: number): Finding[] {
  return checksOf(goal).flatMap(({ id, baseline_tests, result, verify_command }) => {
    if (!baseline_tests || result?.kind !== 'met') return [];
    const ran = testsRun(result);
    if (ran === null && QUIET_WHEN_GREEN.test(verify_command ?? '')) return [];
    if ((ran ?? 0) + explained >= baseline_tests) return [];
    const known = explained > 0 ? `; only ${explained} of the rest can be accounted for` : '';
    const detail = `${baseline_tests} tests ran when the goal was set, and ${ran ?? 'no count'} now${known}`;
    return [{ id: `${id}:${detail}`, path: id, kind: 'fewer_tests', detail }];
  });
}

export const hasFewerTests = (goal: Goal): boolean => missingTests(goal, 0).length > 0;

/** Accepting changed tests moves the baseline, but the tests that were new until then are still new to the goal. */
function newTestsAfter({ weakening }: Goal, { newTests = [], extendedTests = [] }: Comparison): TestPlace[] {
  const hasMoved = weakening.approved.some(({ by }) => by !== IN_ADVANCE);
  const all = [...(hasMoved ? weakening.new_tests : []), ...newTests, ...extendedTests];
  return [...new Map(all.map((test) => [`${test.path}\0${test.name}`, test])).values()].slice(0, ADDED_TESTS_KEPT);
}

/** `tree` names the content that was compared. Without it, no earlier run clears a finding. */
export function recordComparison(goal: Goal, comparison: Comparison, tree?: string): void {
  const { findings, approved, added, removedDuplicates = 0, removedTests } = comparison;
  const { weakening } = goal;
  const harmless = removedDuplicates + (removedTests?.byOthers ?? 0);
  // Deleting or skipping a test where the user allowed it lowers the count too, by that test and no more.
  const missing = missingTests(goal, harmless + (removedTests?.approved ?? 0));
  const allowed = missingTests(goal, harmless).filter(({ path }) => !missing.some((each) => each.path === path));
  const inAdvance = [...approved, ...allowed].map((finding) => ({ ...finding, by: IN_ADVANCE }));
  const isCleared = ({ id }: Finding) =>
    weakening.old_tests?.tree === tree && weakening.old_tests?.cleared.includes(id);
  const next = {
    ...weakening,
    cleared: findings.filter(isCleared),
    findings: [
      ...findings.filter((finding) => !isCleared(finding)),
      ...missing,
      ...weakening.findings.filter(isConcern),
    ],
    approved: [...weakening.approved.filter(({ by }) => by !== IN_ADVANCE), ...inAdvance],
    added_tests: added.slice(0, ADDED_TESTS_KEPT),
    new_tests: newTestsAfter(goal, comparison),
  };
  if (JSON.stringify(next) !== JSON.stringify(weakening)) Object.assign(weakening, JSON.parse(JSON.stringify(next)));
}

/** The agent's note, once it has been asked about changed tests, is its reason for them. */
export function addNote(change: Change, goal: Goal, text: string): void {
  if (change.actor.role === 'agent' && goal.weakening.pointed_out.length > 0) goal.weakening.reason = text;
  change.log(goal, 'note', text);
}

function manualCriterion(goal: Goal, id: string): Criterion {
  const criterion = byId(goal.criteria, id, 'criterion');
  if (isManual(criterion)) return criterion;
  throw badInput(`${criterion.id} has a check, and only that can meet it. Run \`goalctl check\`.`);
}

function dropRejection(goal: Goal): void {
  goal.rejection = null;
  goal.rejected_criterion = null;
}

export function claim(change: Change, goal: Goal, id: string, evidence: string): void {
  const criterion = manualCriterion(requireMove(goal, 'record progress on'), id);
  if (criterion.sign_off) {
    throw refused(`${criterion.id} is signed off already. See \`goalctl status\` for what is left.`);
  }
  if (goal.rejected_criterion === criterion.id) dropRejection(goal);
  criterion.claim = { evidence, at: change.at, by: actorName(change.actor) };
  change.log(goal, 'claimed', `${criterion.id}: ${evidence}`);
}

const claimed = (goal: Goal) => openManual(goal).filter((criterion) => criterion.claim);

/** What `accept [ID]` or `reject ID` is about. With no id: everything that awaits review. */
export function underReview(goal: Goal, id: string | undefined): { criteria: Criterion[]; tests: boolean } {
  requireMove(goal, 'change');
  const { findings } = goal.weakening;
  const isCheck = checksOf(goal).some((check) => check.id === id?.toLowerCase());
  const namesTests = id?.toLowerCase() === TESTS || findings.some((finding) => finding.path === id);
  if (id !== undefined && !namesTests && !(isCheck && findings.length > 0)) {
    return { criteria: [manualCriterion(goal, id)], tests: false };
  }
  const subject = { criteria: id === undefined ? claimed(goal) : [], tests: findings.length > 0 };
  if (subject.tests || subject.criteria.length > 0) return subject;
  throw refused('Nothing awaits review. To sign off a manual criterion that has no claim, give its id.');
}

export function markShown({ weakening }: Goal): void {
  const ids = weakening.findings.map(({ id }) => id);
  if (ids.join() !== weakening.shown.join()) weakening.shown = ids;
}

/** Refuses to accept changes to tests that came after those which the user saw, or behind a claim. */
export function requireSeen(before: Goal | undefined, goal: Goal, id: string | undefined): void {
  const { criteria, tests } = underReview(goal, id);
  const { shown, findings } = goal.weakening;
  const seen = shown.length > 0 || criteria.length > 0 ? shown : (before?.weakening.findings ?? []).map(({ id }) => id);
  if (!tests || findings.every((finding) => seen.includes(finding.id))) return;
  if (seen.length > 0) {
    throw refused('The tests have changed again since they were put up for review. See `goalctl review` first.');
  }
  if (criteria.length > 0)
    throw refused('Tests or checks were changed too, or a shortcut was found. See `goalctl review` first.');
}

function reopenAfterReview(change: Change, goal: Goal): void {
  if (goal.blocked_kind === 'review') unblock(change, goal);
}

export function accept(change: Change, goal: Goal, id: string | undefined): void {
  const { criteria, tests } = underReview(goal, id);
  const by = actorName(change.actor);
  for (const criterion of criteria) {
    Object.assign(criterion, { status: 'met', met_at: change.at, sign_off: { at: change.at, by } });
    const criteria_changed = { [criterion.id]: 'met' };
    change.log(goal, 'accepted', `${criterion.id}: ${criterion.description}`, { criteria_changed });
  }
  if (tests) {
    const { findings, approved } = goal.weakening;
    const subject = hasConcerns(goal) ? "The reviewer's concerns" : 'Changes to tests and checks';
    const paths = findings.map((finding) => finding.path).join(', ');
    // The baseline moves, so what was allowed in advance could not be found again.
    goal.weakening.approved = [...approved, ...findings].map((finding) => ({ ...finding, by }));
    goal.weakening.findings = [];
    goal.weakening.pointed_out = [];
    goal.weakening.shown = [];
    for (const check of checksOf(goal)) check.baseline_tests = check.result && testsRun(check.result);
    change.log(goal, 'accepted', `${findings.some(isShortcut) ? headingOfFindings(findings) : subject}: ${paths}`);
  }
  const { rejected_criterion: rejected, weakening } = goal;
  if (rejected ? criteria.some(({ id }) => id === rejected) : weakening.findings.length === 0) dropRejection(goal);
  if (claimed(goal).length === 0 && goal.weakening.findings.length === 0) reopenAfterReview(change, goal);
}

export function reject(change: Change, goal: Goal, id: string, reason: string): void {
  const { criteria, tests } = underReview(goal, id);
  for (const criterion of criteria) {
    Object.assign(criterion, { status: 'pending', met_at: null, claim: null, sign_off: null });
  }
  if (tests) Object.assign(goal.weakening, { pointed_out: [], shown: [], reason: null });
  goal.rejected_criterion = criteria[0]?.id ?? null;
  const { findings } = goal.weakening;
  const found = findings.some(isShortcut) ? `the ${subjectOfFindings(findings)}` : 'the changes to tests and checks';
  const subject = hasConcerns(goal) ? 'the work that the reviewer objects to' : found;
  const about = goal.rejected_criterion ?? subject;
  goal.rejection = `${about}: ${reason}`;
  recordFeedback(change, goal, { kind: 'rejection', about, text: reason });
  change.log(goal, 'rejected', goal.rejection);
  reopenAfterReview(change, goal);
}
