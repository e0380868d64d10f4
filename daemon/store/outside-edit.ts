import { addAlarm } from '../../shared/goal/alarms.ts';
import type { Change } from '../../shared/goal/change.ts';
import { goalOfScope } from '../../shared/goal/queries.ts';
import { type Context, reconcile } from '../../shared/project/context-file.ts';

export interface OutsideEdit {
  context: Context;
  /** The terms that goald last left in the file. */
  mirrored: string;
  /** The file's goal is not the approved one, and no crash of goald's explains that. */
  isUnexplained: boolean;
}

/** Keeps an edit to the terms as a draft. Any other is about to be overwritten, so the log says so. */
export function recordOutsideEdit(change: Change, { context, mirrored, isUnexplained }: OutsideEdit): void {
  const { draft } = change.state;
  reconcile(change, context, mirrored);
  const ours = goalOfScope(change.state, null);
  if (!ours || !isUnexplained || change.state.draft !== draft) return;
  const withoutGoal = context.damage ? 'was corrupt, and is set aside' : 'had lost the goal';
  const what = context.goal ? 'was modified concurrently' : withoutGoal;
  change.log(ours, 'warning', `The context file ${what}. The approved goal was restored`);
}

/** A run has ended because its approved copy is damaged, and the user may be far from the screen. */
export function reportLoss(change: Change, cause: string): void {
  const { draft } = change.state;
  const next = draft ? '`goalctl approve` restores it from the context file' : '`goalctl history` shows what it was';
  const reason = `${cause} The goal is no longer enforced: ${next}.`;
  const statement = draft?.statement ?? 'The goal cannot be read';
  addAlarm(change.state, { kind: 'stalled', reason, statement, goal_id: draft?.id ?? '', at: change.at });
  change.log(undefined, 'warning', reason);
  change.log(undefined, 'stalled', reason);
}
