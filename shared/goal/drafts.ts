import * as z from 'zod';
import { badInput } from '../errors.ts';
import { shortHash } from '../text.ts';
import { amend } from './amending.ts';
import { install, updateImplicitCriteria, validateCriterion } from './authoring.ts';
import { actorName, type Change } from './change.ts';
import { hasExcuses } from './excuses.ts';
import { abandon, achieve, block, pause, resume, unblock } from './lifecycle.ts';
import { MAX, SCHEMA_VERSION } from './limits.ts';
import { definitionOf, goalOfScope, isLive } from './queries.ts';
import { criterionSchema, type Draft, type Goal, goalSchema, type Progress, progressSchema } from './schema.ts';
import { byId } from './tasks.ts';
import { goalTerms, parseInput } from './terms.ts';

/** Names a goal's terms and status: everything that takes the user's approval to change. */
export function termsHash(goal: Goal | null | undefined): string {
  if (!goal) return '';
  const criteria = goal.criteria.map((each) => [each.id, each.description, definitionOf(each), each.parallel]);
  const { id, status, statement, brief, constraints, risks, open_questions, sources, limits, guard } = goal;
  const { outputs, watch, protect, tests_may_change, green_is_done } = goal;
  const said = [id, status, statement, brief, criteria, constraints, risks, open_questions, sources];
  // Only when there is one, so that the hash of a goal without it stays as it was stored.
  if (goal.setup || goal.found_setup.length > 0) said.push([goal.setup ?? '', ...goal.found_setup]);
  if (hasExcuses(goal)) said.push([String(goal.no_new_failures), ...goal.may_fail]);
  if (goal.reviewer || goal.reviewer_command) said.push([goal.reviewer ?? '', goal.reviewer_command ?? '']);
  return shortHash(JSON.stringify([said, limits, guard, outputs, watch, protect, tests_may_change, green_is_done]));
}

const foundSchema = z.looseObject({ schema_version: z.unknown().optional(), progress: z.unknown().optional() });

/** A goal's progress without the entries that make no sense. Something that is no list counts as one such entry. */
export function readProgress(found: unknown): { progress: Progress[]; dropped: number } {
  const entries = Array.isArray(found) ? found : found == null ? [] : [undefined];
  const progress = entries.flatMap((entry) => progressSchema.safeParse(entry).data ?? []);
  return { progress, dropped: entries.length - progress.length };
}

/** Reads a goal that another tool wrote, dropping progress entries that make no sense. */
export function readFoundGoal(found: unknown): { goal: Goal; dropped: number } {
  const { progress, ...rest } = parseInput(foundSchema, found);
  if (typeof rest.schema_version === 'number' && rest.schema_version > SCHEMA_VERSION) {
    throw badInput(
      `It has schema version ${rest.schema_version}, and this goald reads ${SCHEMA_VERSION}. Upgrade goald.`,
    );
  }
  const { progress: valid, dropped } = readProgress(progress);
  const goal = { ...parseInput(goalSchema, rest), session: null, progress: valid.slice(-MAX.progress) };
  return { goal, dropped };
}

/** A draft keeps a goal's terms, plan and log. Whatever only goald or the user may attest starts afresh. */
export function toDraft(goal: Goal, source: Draft['source'], replace = false): Draft {
  const unproven = {
    status: 'pending',
    met_at: null,
    result: null,
    before: null,
    baseline_tests: null,
    has_failed: false,
    start: criterionSchema.shape.start.parse({}),
    flaky: false,
    claim: null,
    sign_off: null,
  } as const;
  const { start, roles, allowance, snooze, weakening, ending, branch, environment } = goalSchema.parse({
    id: 'new',
    statement: '-',
  });
  return {
    ...goal,
    start,
    roles,
    allowance,
    snooze,
    weakening,
    ending,
    environment,
    branch,
    review: goalSchema.shape.review.parse({}),
    run: null,
    detached_at: null,
    head_away: null,
    active_since: null,
    starting_tree: null,
    written_by_checks: [],
    changed_files: null,
    changed_file_count: null,
    passed_tree: null,
    new_tests_answer: null,
    feedback: [],
    rejection: null,
    rejected_criterion: null,
    criteria: goal.criteria.map((criterion) => ({ ...criterion, ...unproven, flaky_tests: [] })),
    draft_id: shortHash(termsHash(goal) + JSON.stringify(goal.tasks.map((task) => task.description))).slice(0, 8),
    source,
    replace,
  };
}

export function keepDraft(change: Change, draft: Draft, note: string): void {
  if (change.state.draft?.draft_id === draft.draft_id) return;
  change.state.draft = draft;
  // A copy, so that the history has the draft in full and the draft's own log stays as it was found.
  change.log({ ...draft }, 'drafted', note);
}

/** The goal that approving a draft would install, held to the rules of one that is set by hand. */
export function goalOfDraft({ draft_id: _id, source: _source, replace: _replace, ...found }: Draft): Goal {
  const goal: Goal = JSON.parse(JSON.stringify(found));
  const { statement, brief, constraints, risks, open_questions } = goal;
  const criteria = goal.criteria.filter(({ implicit }) => !implicit).map(({ description }) => ({ description }));
  parseInput(goalTerms, { statement, brief, criteria, constraints, risks, open_questions, reviewer: goal.reviewer });
  if (new Set(goal.criteria.map(({ id }) => id)).size < goal.criteria.length) {
    throw badInput('Two criteria of the draft have the same id. Correct it with `goalctl edit`.');
  }
  goal.criteria.forEach(validateCriterion);
  for (const id of goal.tasks.flatMap((task) => task.criteria)) byId(goal.criteria, id, 'criterion');
  updateImplicitCriteria(goal);
  return goal;
}

function takeStatus(change: Change, goal: Goal, { status, blockers }: Goal): void {
  const why = 'Approved an edit to the context file';
  if (goal.status === status) return;
  if (status === 'achieved') achieve(change, goal, 'overridden', why);
  else if (status === 'abandoned') abandon(change, goal, why);
  else if (goal.status === 'paused') resume(change, goal);
  else if (goal.status === 'blocked') unblock(change, goal);
  if (status === 'paused') pause(change, goal, why);
  if (status === 'blocked') block(change, goal, 'user', blockers.join('; ') || why);
}

export const editsLiveGoal = (live: Goal | undefined, draft: Goal): live is Goal =>
  isLive(live) && live?.id === draft.id;

export function approve(change: Change, approved: Goal, replace: boolean): Goal {
  const live = goalOfScope(change.state, approved.session);
  change.state.draft = null;
  if (editsLiveGoal(live, approved)) {
    amend(change, live, approved, 'Approved an edit to the context file');
    takeStatus(change, live, approved);
    return live;
  }
  if (!isLive(approved)) {
    const how = approved.status === 'achieved' ? 'overridden' : 'abandoned';
    approved.ending = { how, reason: 'Found so in the context file', by: actorName(change.actor) };
  }
  if (approved.status === 'blocked') approved.blocked_kind ??= 'user';
  return install(change, approved, { replace });
}
