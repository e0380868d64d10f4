import type { RootContent } from 'mdast';
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Receipt } from '../../../shared/goal/receipt.ts';
import { receiptDocument } from '../../../shared/goal/receipt-document.ts';
import { plain } from '../../../shared/text.ts';
import { pathOf, useReading } from './daemon.ts';
import { Card } from './parts.tsx';
import type { Shown } from './summary.tsx';

const TAGS = {
  heading: 'h3',
  paragraph: 'p',
  list: 'ul',
  listItem: 'li',
  strong: 'strong',
  tableRow: 'tr',
  tableCell: 'td',
} as const;

/** The same tree that `goalctl receipt` prints as Markdown. */
function render(node: RootContent): ComponentChildren {
  if (node.type === 'inlineCode') return <code>{plain(node.value)}</code>;
  if (!('children' in node)) return 'value' in node && plain(node.value);
  const children = node.children.map(render);
  if (node.type === 'table') {
    return (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable
      <section class="table" aria-label="Results" tabIndex={0}>
        <table>
          <tbody>{children}</tbody>
        </table>
      </section>
    );
  }
  const Tag = TAGS[node.type as keyof typeof TAGS] ?? 'span';
  return <Tag>{children}</Tag>;
}

function Document({ goal, view }: Shown) {
  const version = [view.seen, view.run?.merged_at, ...goal.criteria.map(({ result }) => result?.run)].join();
  const { answer, error } = useReading<Receipt>(pathOf('receipt', { goal: goal.id }), version);
  if (!answer) return <p class="dim">{error ?? 'Reading the receipt…'}</p>;
  // The first heading is the goal's statement, which the page has already.
  return <div class="receipt stack">{receiptDocument(answer).slice(1).map(render)}</div>;
}

/** A receipt hashes every file, so a live goal's is made only on request. */
export function ReceiptCard({ goal, view }: Shown) {
  const [isAsked, setAsked] = useState(false);
  return (
    <Card title="Receipt" aside={<code>goalctl receipt {goal.id}</code>}>
      {isAsked || goal.ending || view.isPast ? (
        <Document goal={goal} view={view} />
      ) : (
        <button type="button" class="link" onClick={() => setAsked(true)}>
          Show the receipt so far
        </button>
      )}
    </Card>
  );
}
