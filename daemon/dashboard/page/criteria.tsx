import { useState } from 'preact/hooks';
import { awaitsAnswer } from '../../../shared/goal/new-tests.ts';
import { isManual } from '../../../shared/goal/queries.ts';
import type { CheckResult, Criterion } from '../../../shared/goal/schema.ts';
import { formatDuration, plain } from '../../../shared/text.ts';
import { useReading } from './daemon.ts';
import { ago } from './format.ts';
import { criterionLabel } from './labels.ts';
import { NewTests } from './new-tests.tsx';
import { Badge, Card, Mark, Output } from './parts.tsx';
import type { Shown } from './summary.tsx';

function WholeOutput({ path, result }: { path: string; result: CheckResult }) {
  const { answer, error } = useReading<{ text: string }>(path, result.run);
  return <Output label="Whole output">{answer?.text ?? error ?? result.excerpt}</Output>;
}

function LastRun({ goal, view, id, result }: Shown & { id: string; result: CheckResult }) {
  const [isWhole, setWhole] = useState(false);
  const took = result.duration_ms < 1_000 ? `${Math.round(result.duration_ms)} ms` : formatDuration(result.duration_ms);
  return (
    <>
      {isWhole ? (
        <WholeOutput path={`output?${new URLSearchParams({ goal: goal.id, criterion: id })}`} result={result} />
      ) : (
        result.excerpt && <Output label="Last output">{result.excerpt}</Output>
      )}
      <p class="facts">
        <span>checked {ago(result.at, view.now)}</span>
        <span>took {took}</span>
        {result.commit && <span>at {result.commit.slice(0, 7)}</span>}
        {result.log && (
          <button type="button" class="link" onClick={() => setWhole(!isWhole)}>
            {isWhole ? 'Show the excerpt' : 'Show the whole output'}
          </button>
        )}
      </p>
    </>
  );
}

function Row({ goal, view, criterion }: Shown & { criterion: Criterion }) {
  const { id, description, result, claim, sign_off } = criterion;
  const { tone, text } = criterionLabel(criterion, view);
  // Set once: from then on only the user opens and closes it.
  const [startsOpen] = useState(goal.criteria.find(({ result }) => result && result.kind !== 'met') === criterion);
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
    <details class="criterion" open={startsOpen}>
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
        {criterion.new_test && <NewTests goal={goal} />}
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

export const Criteria = ({ goal, view }: Shown) => (
  <Card title="Criteria">
    {goal.criteria.map((criterion) => (
      <Row key={criterion.id} goal={goal} view={view} criterion={criterion} />
    ))}
  </Card>
);
