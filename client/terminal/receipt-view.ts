import { gfmTableToMarkdown } from 'mdast-util-gfm-table';
import { toMarkdown } from 'mdast-util-to-markdown';
import type { Receipt } from '../../shared/goal/receipt.ts';
import { receiptDocument } from '../../shared/goal/receipt-document.ts';

export const receiptMarkdown = (receipt: Receipt): string =>
  toMarkdown(
    { type: 'root', children: receiptDocument(receipt) },
    { bullet: '-', extensions: [gfmTableToMarkdown({ tablePipeAlign: false })] },
  ).trimEnd();
