import type { ComponentChildren } from 'preact';
import { useContext } from 'preact/hooks';
import { hasConcerns } from '../../../shared/goal/reviewer.ts';
import type { Finding, Goal } from '../../../shared/goal/schema.ts';
import { headingOfFindings, isShortcut } from '../../../shared/goal/shortcuts.ts';
import { plain } from '../../../shared/text.ts';
import { changesMark, claimMark, claimsOf, type Review } from '../api.ts';
import { linesOf, Patch } from './changes.tsx';
import { Controls, Press, PressWithReason, useSecondLook } from './controls.tsx';
import { pathOf, useReading } from './daemon.ts';
import { Card } from './parts.tsx';
import type { Shown } from './summary.tsx';

/** `tree` names the files whose diff the page shows. It is undefined while that is being read. */
type Reviewed = Shown & { tree: string | undefined };

interface Subject extends Reviewed {
  id: string;
  /** Undefined while it is being read again. */
  mark: string | undefined;
  title: string;
  children: ComponentChildren;
}

function Item({ view, tree, id, mark, title, children }: Subject) {
  const { isHeld, notice } = useSecondLook(mark && tree && mark + tree);
  const subject = { ...view.subject, id };
  return (
    <article class="stack" aria-label={title}>
      <h3>{title}</h3>
      {children}
      {notice}
      <div class="buttons">
        <Press
          button={{ name: 'accept', ...subject, mark: mark ?? '', tree: tree ?? '' }}
          look="primary"
          isHeld={isHeld}
        >
          Sign off
        </Press>
        <PressWithReason
          title="Send the agent back?"
          detail="The agent reads your reason, so say what it should do instead."
          button={(reason) => ({ name: 'reject', ...subject, reason })}
        >
          Reject
        </PressWithReason>
      </div>
    </article>
  );
}

const titleOf = (findings: Finding[]) =>
  findings.some(isShortcut) ? headingOfFindings(findings) : 'Tests or checks were changed';

function Findings(reviewed: Reviewed) {
  const { goal, view } = reviewed;
  const { findings, reason } = goal.weakening;
  const { presses } = useContext(Controls);
  // Asking makes the daemon compare the files, so it is not done at every piece of news.
  const version = JSON.stringify([findings, reason, goal.status, view.tree, presses]);
  const { answer, error, isCurrent } = useReading<Review>(pathOf('review', view.subject), version);
  if (!answer?.findings.length) return <p class="dim">{error ?? 'Comparing the tests with the baseline…'}</p>;
  const title = hasConcerns(goal) ? 'The reviewer objects' : titleOf(findings);
  return (
    <Item {...reviewed} id="tests" mark={isCurrent ? changesMark(answer) : undefined} title={title}>
      <ul>
        {answer.findings.map(({ id, path, detail }) => (
          <li key={id}>
            <code>{plain(path)}</code> {plain(detail)}
          </li>
        ))}
      </ul>
      <blockquote>{answer.reason ? plain(answer.reason) : 'The agent has given no reason.'}</blockquote>
      {answer.diff && <Patch label="Diff" lines={linesOf(answer.diff)} />}
    </Item>
  );
}

/** A rejection that the agent has yet to answer. */
const openRejection = ({ rejection, blocked_kind, feedback }: Goal) =>
  rejection && blocked_kind !== 'review' ? feedback.findLast(({ kind }) => kind === 'rejection') : undefined;

export function AwaitingReview(reviewed: Reviewed) {
  const { goal } = reviewed;
  const claims = claimsOf(goal);
  const rejection = openRejection(goal);
  // Rejected findings stay until the agent undoes them, and are not the user's to judge meanwhile.
  const hasFindings = goal.weakening.findings.length > 0 && !(rejection && !goal.rejected_criterion);
  return (
    <>
      {rejection && (
        <Card title="Sent back to the agent" aside={plain(`You rejected ${rejection.about}`)}>
          <blockquote>{plain(rejection.text)}</blockquote>
        </Card>
      )}
      {(hasFindings || claims.length > 0) && (
        <Card title="For your review" tone="warn">
          <div class="subjects">
            {hasFindings && <Findings {...reviewed} />}
            {claims.map((criterion) => (
              <Item
                key={criterion.id}
                {...reviewed}
                id={criterion.id}
                mark={claimMark(criterion)}
                title={plain(criterion.description)}
              >
                <p class="dim">
                  No check verifies {criterion.id}. It is claimed by {criterion.claim?.by}:
                </p>
                <blockquote>{plain(criterion.claim?.evidence ?? '')}</blockquote>
              </Item>
            ))}
          </div>
        </Card>
      )}
    </>
  );
}
