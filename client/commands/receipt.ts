import { requireMove } from '../../shared/goal/moves.ts';
import { receiptOf } from '../../shared/goal/receipt.ts';
import { readStatus } from '../connection/status.ts';
import { projectNow } from '../receipt/project-now.ts';
import { receiptMarkdown } from '../terminal/receipt-view.ts';
import type { Run } from './command.ts';

export const receipt: Run = async ({ connection, session }) => {
  const goal = requireMove((await readStatus(connection, session)).goal, 'print a receipt for');
  const json = receiptOf(goal, Date.now(), await projectNow(connection, goal));
  return { text: receiptMarkdown(json), json };
};
