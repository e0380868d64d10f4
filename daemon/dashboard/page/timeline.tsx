import { kindName } from '../../../shared/goal/alarms.ts';
import type { Action } from '../../../shared/goal/change.ts';
import { plain } from '../../../shared/text.ts';
import { isRoutine, type Trail } from '../api.ts';
import { capitalize, formatClock, formatDay, formatMoment } from './format.ts';
import { Card, type Tone } from './parts.tsx';
import { useRemembered } from './route.ts';

const FIRST_SHOWN = 10;
const MORE_SHOWN = 50;

const TONES: Partial<Record<Action, Tone>> = {
  set: 'busy',
  resumed: 'busy',
  unblocked: 'busy',
  answered: 'busy',
  achieved: 'good',
  accepted: 'good',
  'criterion met': 'good',
  'all checks met': 'good',
  blocked: 'bad',
  rejected: 'bad',
  'criterion regressed': 'bad',
  'task failed': 'bad',
  claimed: 'warn',
  stalled: 'warn',
  warning: 'warn',
  'wrap up': 'warn',
};

export function Timeline({ trail, now }: { trail: Trail; now: number }) {
  const [showsAll, setShowsAll] = useRemembered('routine entries', false);
  // By the oldest entry asked for, so that new ones push nothing out that the user has unfolded.
  const [oldest, setOldest] = useRemembered('oldest entry', Number.POSITIVE_INFINITY);
  const moments = showsAll ? trail.timeline : trail.timeline.filter((moment) => !isRoutine(moment));
  const shown = moments.filter(({ seq }, index) => index < FIRST_SHOWN || seq >= oldest);
  const earlier = moments.slice(shown.length, shown.length + MORE_SHOWN).at(-1);
  const toggle = (
    <label>
      <input type="checkbox" checked={showsAll} onChange={() => setShowsAll(!showsAll)} /> Every run and stop
    </label>
  );
  return (
    <Card title="Timeline" aside={toggle}>
      <ol class="timeline">
        {shown.map(({ seq, at, action, ready, note, by }) => (
          <li key={seq} class={ready ? 'warn' : (TONES[action] ?? 'quiet')}>
            <time dateTime={at} title={formatMoment(at)}>
              {formatClock(at)}
              {formatDay(at) !== formatDay(now) && <small>{formatDay(at)}</small>}
            </time>
            <div>
              <strong>{capitalize(kindName({ kind: action, ready }))}</strong>{' '}
              {by !== 'goald' && <span class="dim">· {by}</span>}
              <p>{plain(note)}</p>
            </div>
          </li>
        ))}
      </ol>
      {earlier && (
        <button type="button" class="link" onClick={() => setOldest(earlier.seq)}>
          Show earlier
        </button>
      )}
      {!earlier && trail.omitted > 0 && (
        <p class="dim">
          <code>goalctl history</code> has {trail.omitted.toLocaleString('en')} more.
        </p>
      )}
    </Card>
  );
}
