import { isLive } from '../../../shared/goal/queries.ts';
import { isParked } from '../../../shared/runs/run.ts';
import { plain } from '../../../shared/text.ts';
import type { Activity, View } from '../api.ts';
import { formatClock, formatMoment } from './format.ts';
import { Card } from './parts.tsx';

const KINDS: Record<Activity['kind'], string> = {
  hold: 'Sent back',
  message: 'Said',
  tool: 'Used',
  retry: 'Retried',
  command: 'Running',
  edit: 'Edited',
};

export function Activities({ view: { activity, run, goal } }: { view: View }) {
  if (activity.length === 0) return null;
  const isGoingOn = run ? !isParked(run) : isLive(goal);
  return (
    <Card title={isGoingOn ? 'What the agent is doing' : 'What the agent did last'}>
      <ol class="timeline">
        {activity.map(({ at, kind, text }) => (
          <li key={at + text} class={kind === 'command' ? 'busy' : 'quiet'}>
            <time dateTime={at} title={formatMoment(at)}>
              {formatClock(at)}
            </time>
            <div>
              <strong>{KINDS[kind]}</strong>
              <p>{plain(text)}</p>
            </div>
          </li>
        ))}
      </ol>
    </Card>
  );
}
