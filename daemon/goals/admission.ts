import { existsSync, realpathSync } from 'node:fs';
import { relative } from 'node:path';
import { badInput, refused, refusedFor } from '../../shared/errors.ts';
import { whyNotAllowed } from '../../shared/goal/allow-list.ts';
import { describeDraft } from '../../shared/goal/describe.ts';
import { hasExcuses } from '../../shared/goal/excuses.ts';
import { checksOf, commandKey } from '../../shared/goal/queries.ts';
import { OWN_HOST } from '../../shared/goal/reviewer.ts';
import type { Criterion, Draft, Goal } from '../../shared/goal/schema.ts';
import type { Paths } from '../../shared/project/paths.ts';
import { readUserConfig } from '../../shared/project/read-user-config.ts';
import { leadsOut } from '../../shared/relative-path.ts';
import { clip, oneLine } from '../../shared/text.ts';
import type { CommandProfiles } from '../checks/profile/profiles.ts';
import type { Call } from '../runtime/handlers.ts';

/** The caller's folder, from the project's root. Checks run where they were set. */
export function folderOf(paths: Paths, { caller }: Call): string {
  const folder = caller.cwd && existsSync(caller.cwd) ? relative(paths.root, realpathSync.native(caller.cwd)) : '';
  return leadsOut(folder) ? '' : folder;
}

export async function requireValidPatterns(criteria: Criterion[]): Promise<void> {
  for (const { verify_pattern, verify_expect, description } of criteria) {
    if (!verify_pattern) continue;
    const regex = (await import('../checks/pattern.ts')).compilePattern(verify_pattern);
    if (regex.groupCount() === 0 && /^\s*[^a-z\s]/i.test(verify_expect ?? '')) {
      throw badInput(
        `Criterion "${clip(oneLine(description), 80)}": put the number in its pattern in a group, as in (\\d+)%.`,
      );
    }
  }
}

const notAllowed = (noun: string, command: string, why: string) =>
  refusedFor('allow', `The ${noun} \`${clip(command, 300)}\` needs your approval: ${why}.`, 'Add --allow to run it.');

/** Refuses commands that need the user's `--allow`, unless the goal as it was had them already. */
export function requireAllowed(paths: Paths, goal: Goal, allow: boolean, before?: Goal): void {
  if (allow) return;
  const approved = new Set(before?.criteria.map(commandKey));
  const allowed = readUserConfig(paths.userConfig).allow;
  for (const criterion of goal.criteria) {
    const command = criterion.verify_command;
    const why = command && !approved.has(commandKey(criterion)) && whyNotAllowed(command, criterion.cwd, allowed);
    if (why) throw notAllowed('check', command, why);
  }
  for (const { serve, cwd } of goal.criteria) {
    const isApproved = before?.criteria.some((old) => old.serve === serve && old.cwd === cwd);
    const why = serve && !isApproved && whyNotAllowed(serve, cwd, allowed);
    if (why) throw notAllowed('server', serve, why);
  }
  const reviewer = goal.reviewer_command;
  const objection = reviewer && reviewer !== before?.reviewer_command && whyNotAllowed(reviewer, '', allowed);
  if (objection) throw notAllowed('reviewer command', reviewer, objection);
  const { setup } = goal;
  const why = setup && setup !== before?.setup && whyNotAllowed(setup, '', allowed);
  if (why) throw notAllowed('setup', setup, why);
}

/** Refuses `--may-fail` and `--no-new-failures` where an excused test could hide another failure. */
export function requireExcusable(goal: Goal, profiles: CommandProfiles): void {
  if (!hasExcuses(goal)) return;
  const flag = goal.no_new_failures ? '--no-new-failures' : '--may-fail';
  const checks = checksOf(goal).filter((check) => !check.verify_command || profiles.hasRunner(check));
  if (checks.length === 0) {
    throw badInput(
      `${flag} needs a check that runs a test runner which goald knows, such as \`npm test\` or \`pytest\`.`,
    );
  }
  for (const check of checks) {
    const why = profiles.whyNotExcusable(check);
    if (why)
      throw badInput(`${flag} cannot be used with \`${clip(oneLine(check.verify_command ?? ''), 200)}\`: ${why}.`);
  }
}

/** Gives a goal that names no reviewer the user's setting. Without one, it has a reviewer if a person approves it. */
export function chooseReviewer(paths: Paths, goal: Goal, approval?: Call): void {
  if (goal.reviewer || goal.reviewer_command) return;
  const isAttended = approval?.caller.has_terminal || /^(slash|dialog|dashboard)$/.test(approval?.actor.via ?? '');
  // A draft keeps the choice open until it is approved.
  goal.reviewer = readUserConfig(paths.userConfig).reviewer ?? (approval ? (isAttended ? OWN_HOST : 'off') : null);
}

/** Records that a session shows the draft to the user now, and gives the id of the draft that it showed before. */
export type ShowDraft = (session: string, draft: Draft) => string | undefined;

/** What is approved is what was shown: the draft that the caller names, or else the one that its session last showed. */
export function requireShown(draft: Draft, named: string | undefined, { actor }: Call, showDraft: ShowDraft): void {
  const session = actor.via === 'slash' ? actor.session : undefined;
  const shownBefore = session ? showDraft(session, draft) : draft.draft_id;
  const shown = named ?? shownBefore;
  if (shown === draft.draft_id) return;
  const lead = shown ? 'The draft has changed since it was shown.' : 'This session has not shown the draft yet.';
  throw refused(`${lead} Read it, then approve it again.\n\n${describeDraft(draft, session ? 'slash' : 'terminal')}`);
}
