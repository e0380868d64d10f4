import { existsSync, realpathSync } from 'node:fs';
import { relative } from 'node:path';
import { badInput, refused } from '../../shared/errors.ts';
import { whyNotAllowed } from '../../shared/goal/allow-list.ts';
import { describeDraft } from '../../shared/goal/describe.ts';
import { isLive } from '../../shared/goal/queries.ts';
import type { Criterion, Draft, Goal } from '../../shared/goal/schema.ts';
import { readUserConfig } from '../../shared/project/config.ts';
import { leadsOut } from '../../shared/relative-path.ts';
import { clip, oneLine } from '../../shared/text.ts';
import { commandKey } from '../checks/job.ts';
import type { Call, Daemon } from '../daemon.ts';
import type { Activity } from '../sessions/activity.ts';

/** Where the caller stands, from the project's root. Checks run where they were set. */
export function folderOf({ paths }: Daemon, { caller }: Call): string {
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

/** Refuses commands that need the user's `--allow`, unless the goal as it was had them already. */
export function requireAllowed({ paths }: Daemon, goal: Goal, allow: boolean, before?: Goal): void {
  if (allow) return;
  const approved = new Set(before?.criteria.map(commandKey));
  const allowed = readUserConfig(paths.userConfig).allow;
  for (const criterion of goal.criteria) {
    const command = criterion.verify_command;
    const why = command && !approved.has(commandKey(criterion)) && whyNotAllowed(command, criterion.cwd, allowed);
    if (why) throw refused(`The check \`${clip(command, 300)}\` needs your approval: ${why}. Add --allow to run it.`);
  }
}

/** With no record of it, a session has still seen its own first proposal, or a draft that was there at its start. */
function shownIn({ store }: Daemon, { shownDraft, mail }: Activity, draft: Draft): string | undefined {
  const wasThereAtStart = draft.source !== 'agent' && !store.state.goals.some(isLive);
  return shownDraft ?? mail.find((letter) => letter.draft)?.draft ?? (wasThereAtStart ? draft.draft_id : undefined);
}

/** What is approved is what was shown: the draft that the caller names, or else the one its session last saw. */
export function requireShown(daemon: Daemon, draft: Draft, named: string | undefined, { actor }: Call): void {
  const activity = actor.session && actor.via === 'slash' ? daemon.activities.of(actor.session) : undefined;
  const shown = named ?? (activity ? shownIn(daemon, activity, draft) : draft.draft_id);
  if (activity) {
    activity.shownDraft = draft.draft_id;
    activity.mail = activity.mail.filter((letter) => !letter.draft);
  }
  if (shown === draft.draft_id) return;
  const lead = shown ? 'The draft has changed since it was shown.' : 'This session has not shown the draft yet.';
  throw refused(`${lead} Read it, then approve it again.\n\n${describeDraft(draft, activity ? 'slash' : 'terminal')}`);
}
