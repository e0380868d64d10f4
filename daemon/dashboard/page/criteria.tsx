import { useEffect, useRef, useState } from 'preact/hooks';
import { awaitsAnswer } from '../../../shared/goal/new-tests.ts';
import { checksOf, isLive, isManual } from '../../../shared/goal/queries.ts';
import type { CheckResult, Criterion } from '../../../shared/goal/schema.ts';
import { formatDuration, plain, shortCommit } from '../../../shared/text.ts';
import type { WholeOutput } from '../api.ts';
import { Press } from './controls.tsx';
import { pathOf, useReading } from './daemon.ts';
import { ago } from './format.ts';
import { criterionLabel } from './labels.ts';
import { Badge, Card, Mark, Output } from './parts.tsx';
import type { Shown } from './summary.tsx';

/** It opens at the failure, or else at its end. */
function AllOutput({ path, result }: { path: string; result: CheckResult }) {
  const { answer, error } = useReading<WholeOutput>(path, result.run);
  const rest = useRef<HTMLSpanElement>(null);
  useEffect(() => {
    const box = rest.current?.closest('section');
    if (box && rest.current) box.scrollTop = rest.current.offsetTop - box.clientHeight / 4;
  }, [answer?.failure, !answer]);
  if (!answer) return <Output label="Whole output">{error ?? result.excerpt}</Output>;
  const at = answer.failure ?? answer.text.length;
  return (
    <Output label="Whole output">
      <span>{plain(answer.text.slice(0, at))}</span>
      <span ref={rest}>{plain(answer.text.slice(at))}</span>
    </Output>
  );
}

function LastRun({ view, id, result }: Shown & { id: string; result: CheckResult }) {
  const [isWhole, setWhole] = useState(false);
  const took = result.duration_ms < 1_000 ? `${Math.round(result.duration_ms)} ms` : formatDuration(result.duration_ms);
  return (
    <>
      {isWhole ? (
        <AllOutput path={pathOf('output', { ...view.subject, criterion: id })} result={result} />
      ) : (
        result.excerpt && <Output label="Last output">{result.excerpt}</Output>
      )}
      <p class="facts">
        <span>checked {ago(result.at, view.now)}</span>
        <span>took {took}</span>
        {result.commit && <span>at {shortCommit(result.commit)}</span>}
        {result.log && (
          <button type="button" class="link" onClick={() => setWhole(!isWhole)}>
            {isWhole ? 'Show the excerpt' : 'Show the whole output'}
          </button>
        )}
      </p>
    </>
  );
}

const isFailing = ({ result }: Criterion) => !!result && result.kind !== 'met';

function Row({ goal, view, criterion }: Shown & { criterion: Criterion }) {
  const { id, description, result, claim, sign_off } = criterion;
  const { tone, text } = criterionLabel(criterion, view);
  const [isOpen, setOpen] = useState(goal.criteria.find(isFailing) === criterion);
  // It opens when it begins to fail. Otherwise only the user opens and closes it.
  const wasFailing = useRef(isFailing(criterion));
  useEffect(() => {
    if (isFailing(criterion) && !wasFailing.current) setOpen(true);
    wasFailing.current = isFailing(criterion);
  }, [isFailing(criterion)]);
  const terms = [
    ['Runs', criterion.verify_command],
    ['In', criterion.cwd],
    ['Must match', criterion.verify_pattern],
    ['Report', criterion.verify_report],
    ['Expects', criterion.verify_expect],
  ].filter(([, value]) => value);
  const standing = awaitsAnswer(goal, criterion)
    ? 'asked once the checks pass'
    : (result?.reason ?? (isManual(criterion) ? 'you sign it off' : ''));
  const reason = sign_off ? `by ${sign_off.by}` : standing;
  return (
    <details class="criterion" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <Mark tone={tone} />
        <span>
          {plain(description)}
          <small>{plain([id, reason].filter(Boolean).join(' · '))}</small>
        </span>
        <Badge tone={tone}>{text}</Badge>
      </summary>
      <div class="stack">
        {terms.map(([name, value]) => (
          <p key={name} class="term">
            <span class="dim">{name}</span> <code>{plain(value ?? '')}</code>
          </p>
        ))}
        {isManual(criterion) && (
          <p class="prose">
            {claim ? plain(claim.evidence) : 'No check verifies this. The agent claims it, with evidence.'}
          </p>
        )}
        {result && !criterion.new_test && <LastRun goal={goal} view={view} id={id} result={result} />}
      </div>
    </details>
  );
}

/** A run's checks are its runner's to start. */
function CheckNow({ goal, view }: Shown) {
  if (!isLive(goal) || view.isPast || goal.run || checksOf(goal).length === 0) return null;
  return (
    <Press button={{ name: 'check', goal: goal.id }} look="link" isHeld={view.checking.length > 0}>
      Check now
    </Press>
  );
}

export const Criteria = ({ goal, view }: Shown) => (
  <Card title="Criteria" aside={<CheckNow goal={goal} view={view} />}>
    {goal.criteria.map((criterion) => (
      <Row key={criterion.id} goal={goal} view={view} criterion={criterion} />
    ))}
  </Card>
);
