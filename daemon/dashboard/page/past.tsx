import { formatDuration, plain, plural } from '../../../shared/text.ts';
import type { PastGoal, View } from '../api.ts';
import { useReading } from './daemon.ts';
import { formatCount, formatMoment } from './format.ts';
import { outcomeLabel } from './labels.ts';
import { Badge, Card } from './parts.tsx';
import { goalLink, useRemembered } from './route.ts';

const PAGE = 50;

export function PastGoals({ view }: { view: View }) {
  const version = JSON.stringify([view.seen, view.others, view.runs.map(({ state }) => state)]);
  const { answer: goals, error } = useReading<PastGoal[]>('goals', version);
  const [count, setCount] = useRemembered('past goals', PAGE);
  if (!goals) return <p class="dim">{error ?? 'Reading the history…'}</p>;
  const ended = goals.filter(({ how }) => how);
  const verified = ended.filter(({ how }) => how === 'proven' || how === 'signed_off');
  return (
    <Card
      title="Every goal of this project"
      aside={ended.length > 0 && `${verified.length} of ${ended.length} that ended were proven or signed off`}
    >
      {goals.length === 0 && <p class="dim">No goal has been set yet.</p>}
      <ul class="rows goals">
        {goals
          .slice(-count)
          .reverse()
          .map(({ id, statement, status, ready, how, run, set_at, active_ms, holds, tokens }) => {
            const { tone, text } = outcomeLabel(how ?? (ready ? 'ready' : status));
            const used = [
              formatDuration(active_ms),
              plural(holds, 'stop'),
              tokens > 0 && `${formatCount(tokens)} tokens`,
            ];
            return (
              <li key={id}>
                <span>
                  <a href={goalLink(id, run)}>{plain(statement)}</a>
                  <small>{[run && `run ${run}`, formatMoment(set_at), ...used].filter(Boolean).join(' · ')}</small>
                </span>
                <Badge tone={tone}>{text}</Badge>
              </li>
            );
          })}
      </ul>
      {goals.length > count && (
        <button type="button" class="link" onClick={() => setCount(count + PAGE)}>
          Show earlier
        </button>
      )}
    </Card>
  );
}
