import type { ComponentChildren } from 'preact';
import { openManual } from '../../../shared/goal/queries.ts';
import { hasConcerns } from '../../../shared/goal/reviewer.ts';
import type { Finding, Goal } from '../../../shared/goal/schema.ts';
import { headingOfFindings, isShortcut } from '../../../shared/goal/shortcuts.ts';
import { plain } from '../../../shared/text.ts';
import { changesMark, claimMark, type Review } from '../api.ts';
import { Press, PressWithReason, useSecondLook } from './controls.tsx';
import { useReading } from './daemon.ts';
import { NewTests } from './new-tests.tsx';
import { Card, Output } from './parts.tsx';

interface Subject {
  goal: string;
  id: string;
  mark: string;
  title: string;
  children: ComponentChildren;
}

function Item({ goal, id, mark, title, children }: Subject) {
  const { isHeld, notice } = useSecondLook(mark);
  return (
    <article class="stack" aria-label={title}>
      <h3>{title}</h3>
      {children}
      {notice}
      <div class="buttons">
        <Press button={{ name: 'accept', goal, id, mark }} look="primary" isHeld={isHeld}>
          Sign off
        </Press>
        <PressWithReason
          title="Send the agent back?"
          detail="The agent reads your reason, so say what it should do instead."
          button={(reason) => ({ name: 'reject', goal, id, reason })}
        >
          Reject
        </PressWithReason>
      </div>
    </article>
  );
}

function kindOf(line: string): string | undefined {
  if (/^(--- a\/|\+\+\+ b\/|(---|\+\+\+) \/dev\/null)/.test(line)) return 'file';
  return { '+': 'added', '-': 'removed', '@': 'hunk' }[line.charAt(0)];
}

const titleOf = (findings: Finding[]) =>
  findings.some(isShortcut) ? headingOfFindings(findings) : 'Tests or checks were changed';

function Changes({ goal, presses }: { goal: Goal; presses: number }) {
  const { findings, reason } = goal.weakening;
  // Asking makes the daemon compare the files, so it is not done at every piece of news.
  const version = JSON.stringify([findings, reason, goal.status, presses]);
  const { answer, error } = useReading<Review>(`review?goal=${goal.id}`, version);
  if (!answer) return <p class="dim">{error ?? 'Comparing the tests with the baseline…'}</p>;
  const lines = plain(answer.diff).trimEnd().split('\n');
  return (
    <Item
      goal={goal.id}
      id="tests"
      mark={changesMark(answer)}
      title={hasConcerns(goal) ? 'The reviewer objects' : titleOf(goal.weakening.findings)}
    >
      <ul>
        {answer.findings.map(({ id, path, detail }) => (
          <li key={id}>
            <code>{plain(path)}</code> {plain(detail)}
          </li>
        ))}
      </ul>
      <blockquote>{answer.reason ? plain(answer.reason) : 'The agent has given no reason.'}</blockquote>
      {answer.diff && (
        <Output label="Diff">
          {lines.map((line, number) => (
            <span key={number} class={kindOf(line)}>{`${line}\n`}</span>
          ))}
        </Output>
      )}
    </Item>
  );
}

export function AwaitingReview({ goal, presses }: { goal: Goal; presses: number }) {
  const claims = openManual(goal).filter(({ claim }) => claim);
  const hasChanges = goal.weakening.findings.length > 0;
  if (!hasChanges && claims.length === 0) return null;
  return (
    <Card title="For your review" tone="warn">
      <div class="subjects">
        {hasChanges && <Changes goal={goal} presses={presses} />}
        {claims.map((criterion) => (
          <Item
            key={criterion.id}
            goal={goal.id}
            id={criterion.id}
            mark={claimMark(criterion)}
            title={plain(criterion.description)}
          >
            <p class="dim">
              No check verifies {criterion.id}. It is claimed by {criterion.claim?.by}:
            </p>
            <blockquote>{plain(criterion.claim?.evidence ?? '')}</blockquote>
            {criterion.implicit && <NewTests goal={goal} />}
          </Item>
        ))}
      </div>
    </Card>
  );
}
