import { plain } from '../../../shared/text.ts';
import type { Alert } from '../../telemetry/health.ts';
import type { View } from '../api.ts';
import { Press } from './controls.tsx';
import { ago, goalLink } from './format.ts';
import { Banner } from './parts.tsx';

const READY = 'is ready for sign-off';
const RANG_BECAUSE = { achieved: 'is achieved', blocked: 'is blocked', stalled: 'has stalled' };

/** What needs the user whichever part of the page they are on. */
export function Notices({ view, alerts, shownGoal }: { view: View; alerts: Alert[]; shownGoal?: string }) {
  const { alarm, problems, others, now } = view;
  const waiting = others.filter(({ id, status }) => status === 'blocked' && id !== alarm?.goal_id);
  return (
    <>
      {alarm && (
        <Banner
          tone={alarm.kind === 'achieved' ? 'good' : 'warn'}
          action={<Press button={{ name: 'silence' }}>Silence</Press>}
        >
          <strong>The alarm is ringing.</strong> It began {ago(alarm.at, now)}, because{' '}
          {alarm.goal_id === shownGoal ? 'this goal' : <a href={goalLink(alarm.goal_id)}>{plain(alarm.statement)}</a>}{' '}
          {alarm.ready ? READY : RANG_BECAUSE[alarm.kind]}.
        </Banner>
      )}
      {waiting.map(({ id, statement, ready }) => (
        <Banner key={id} tone="warn">
          Another goal {ready ? READY : 'is blocked'} and needs you: <a href={goalLink(id)}>{plain(statement)}</a>
        </Banner>
      ))}
      {problems.map((problem) => (
        <Banner key={problem} tone="warn">
          {plain(problem)}
        </Banner>
      ))}
      {alerts.map(({ name, message, since }) => (
        <Banner key={name} tone="warn">
          {plain(message)} <span class="dim">It began {ago(since, now)}.</span>
        </Banner>
      ))}
    </>
  );
}
