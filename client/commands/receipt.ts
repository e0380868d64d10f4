import { existsSync } from 'node:fs';
import { requireMove } from '../../shared/goal/moves.ts';
import { receiptOf } from '../../shared/goal/receipt.ts';
import { readStatus } from '../connection/status.ts';
import type { FoundGoal } from '../receipt/find-goal.ts';
import { projectNow } from '../receipt/project-now.ts';
import { receiptMarkdown } from '../terminal/receipt-view.ts';
import type { Context, Run } from './command.ts';

async function goalMeant({ connection, session, args: [id], program }: Context): Promise<FoundGoal> {
  if (id !== undefined) return (await import('../receipt/find-goal.ts')).findGoal(connection, id, program);
  const { goal } = await readStatus(connection, session);
  return { goal: requireMove(goal, 'print a receipt for'), paths: connection.paths };
}

export const receipt: Run = async (context) => {
  const { goal, paths, removal } = await goalMeant(context);
  const project = existsSync(paths.root) ? await projectNow({ ...context.connection, paths }, goal) : undefined;
  const json = receiptOf(goal, Date.now(), project, removal);
  return { text: receiptMarkdown(json), json };
};
