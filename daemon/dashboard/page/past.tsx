import { useState } from 'preact/hooks';
import type { GoalSummary } from '../../../shared/project/history.ts';
import { formatDuration, plain, plural } from '../../../shared/text.ts';
import { useReading } from './daemon.ts';
import { formatCount, formatMoment, goalLink } from './format.ts';
import { outcomeLabel } from './labels.ts';
import { Badge, Card } from './parts.tsx';

const PAGE = 50;

export function PastGoals({ version }: { version: string }) {
  const { answer: goals, error } = useReading<GoalSummary[]>('goals', version);
  const [count, setCount] = useState(PAGE);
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
          .map(({ id, statement, status, how, set_at, active_ms, holds, tokens }) => {
            const { tone, text } = outcomeLabel(how ?? status);
            const used = [
              formatDuration(active_ms),
              plural(holds, 'stop'),
              tokens > 0 && `${formatCount(tokens)} tokens`,
            ];
            return (
              <li key={id}>
                <span>
                  <a href={goalLink(id)}>{plain(statement)}</a>
                  <small>{[formatMoment(set_at), ...used].filter(Boolean).join(' · ')}</small>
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
