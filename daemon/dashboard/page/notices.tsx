import type { Alarm } from '../../../shared/goal/schema.ts';
import { alarmId } from '../../../shared/runs/run.ts';
import { plain } from '../../../shared/text.ts';
import type { Alert } from '../../telemetry/health.ts';
import type { View } from '../api.ts';
import { callsOf, type Showing } from './calls.ts';
import { Press } from './controls.tsx';
import { ago } from './format.ts';
import { Banner } from './parts.tsx';
import { goalLink, runLink } from './route.ts';

const RANG_BECAUSE = { achieved: 'is achieved', blocked: 'is blocked', stalled: 'has stalled' };

function Ringing({ alarm, view, shown }: { alarm: Alarm; view: View; shown: Showing }) {
  const { goal_id, kind, ready, statement, reason, at } = alarm;
  const isShown = shown.goal && goal_id === view.goal?.id;
  const run = view.runs.find((each) => alarmId(each) === goal_id);
  const isOfGoal = run || [view.goal, ...view.others].some((goal) => goal?.id === goal_id);
  // The runner also calls about its whole queue.
  const link = run ? runLink(run.id) : isOfGoal ? goalLink(goal_id) : '#runs';
  return (
    <Banner tone={kind === 'achieved' ? 'good' : 'warn'} action={<Press button={{ name: 'silence' }}>Silence</Press>}>
      <strong>The alarm is ringing.</strong> It began {ago(at, view.now)}
      {isOfGoal ? ', because ' : ': '}
      {isShown ? 'this goal' : <a href={link}>{plain(statement)}</a>}
      {isOfGoal && ` ${ready ? 'is ready for sign-off' : RANG_BECAUSE[kind]}`}.
      {!isShown && !shown.board && <small>{plain(reason)}</small>}
    </Banner>
  );
}

/** What needs the user whichever part of the page they are on. */
export function Notices({ view, alerts, shown }: { view: View; alerts: Alert[]; shown: Showing }) {
  const { alarm, problems, now } = view;
  const calls = callsOf(view, shown).filter(({ isShown, goalId }) => !isShown && !(alarm && goalId === alarm.goal_id));
  return (
    <>
      {alarm && <Ringing alarm={alarm} view={view} shown={shown} />}
      {calls.map(({ why, subject, link }) => (
        <Banner key={why + link} tone="warn">
          {why}: <a href={link}>{plain(subject)}</a>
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
