import { formatDuration, oneLine, plain } from '../../../shared/text.ts';
import type { RunRow, View } from '../api.ts';
import { AnswerBox } from './answer.tsx';
import { formatCount, formatDollars } from './format.ts';
import { Badge, Card } from './parts.tsx';
import { runLink, useRemembered } from './route.ts';
import { RunRemarks } from './run.tsx';
import { GROUPS, isMergeable, reasonOf, runLabel } from './run-labels.ts';

const PAGE = 20;

function Row({ run, now }: { run: RunRow; now: number }) {
  const { id, statement, checks, started_at, parked_at, tokens, cost_usd, activity, question } = run;
  const { tone, text } = runLabel(run);
  const facts = [
    id,
    checks.all > 0 && `${checks.met} of ${checks.all} met`,
    started_at && formatDuration((parked_at ? Date.parse(parked_at) : now) - Date.parse(started_at)),
    tokens > 0 && `${formatCount(tokens)} tokens`,
    cost_usd !== null && formatDollars(cost_usd),
  ];
  const next = run.needs === 'review' ? 'Review the work' : isMergeable(run) && 'Read and merge';
  return (
    <li aria-label={oneLine(statement)}>
      <div class="stack">
        <h3>
          <a href={runLink(id)}>{plain(statement)}</a>
          <small>{facts.filter(Boolean).join(' · ')}</small>
        </h3>
        {question ? <blockquote>{plain(run.reason)}</blockquote> : <p>{plain(reasonOf(run))}</p>}
        {activity && <code class="dim latest">{oneLine(activity.text)}</code>}
        <RunRemarks run={run} />
        {question && <AnswerBox subject={{ run: id, ...question }} />}
        {next && (
          <a class="next" href={runLink(id)}>
            {next}
          </a>
        )}
      </div>
      <Badge tone={tone}>{text}</Badge>
    </li>
  );
}

function Group({ title, runs, now }: { title: string; runs: RunRow[]; now: number }) {
  const [count, setCount] = useRemembered(title, title === 'Over' ? PAGE : Number.POSITIVE_INFINITY);
  if (runs.length === 0) return null;
  return (
    <Card title={title} aside={runs.length} tone={title === 'Needs you' ? 'warn' : undefined}>
      <ul class="rows goals runs">
        {(title === 'Over' ? runs.toReversed() : runs).slice(0, count).map((run) => (
          <Row key={run.id} run={run} now={now} />
        ))}
      </ul>
      {runs.length > count && (
        <button type="button" class="link" onClick={() => setCount(count + PAGE)}>
          Show earlier
        </button>
      )}
    </Card>
  );
}

/** All of the repository's runs, with those that need the user first. */
export function Board({ view: { runs, now } }: { view: View }) {
  const groupOf = (run: RunRow) => GROUPS.find(([, takes]) => takes(run))?.[0];
  if (runs.length === 0) {
    return (
      <section class="card empty">
        <h1>This repository has no runs</h1>
        <code>goalctl run "All tests pass" --check "npm test"</code>
      </section>
    );
  }
  return (
    <>
      {GROUPS.map(([title]) => (
        <Group key={title} title={title} runs={runs.filter((run) => groupOf(run) === title)} now={now} />
      ))}
    </>
  );
}
