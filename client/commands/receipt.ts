import { requireMove } from '../../shared/goal/moves.ts';
import { receiptOf } from '../../shared/goal/receipt.ts';
import { readStatus } from '../connection/status.ts';
import { receiptMarkdown } from '../terminal/receipt-view.ts';
import type { Run } from './command.ts';

export const receipt: Run = async ({ connection, session }) => {
  const json = receiptOf(requireMove((await readStatus(connection, session)).goal, 'print a receipt for'), Date.now());
  return { text: receiptMarkdown(json), json };
};
