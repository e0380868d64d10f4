import { useEffect, useRef, useState } from 'preact/hooks';
import { isLive } from '../../../shared/goal/queries.ts';
import { plain } from '../../../shared/text.ts';
import type { HealthSnapshot } from '../../telemetry/health.ts';
import type { View } from '../api.ts';
import { Board } from './board.tsx';
import { titleOf } from './calls.ts';
import { type Standing, useConnection } from './connection.ts';
import { Controls } from './controls.tsx';
import { pathOf, useReading } from './daemon.ts';
import { Draft } from './draft.tsx';
import { formatClock } from './format.ts';
import { GoalPage, NoGoal } from './goal.tsx';
import { Health } from './health.tsx';
import { Notices } from './notices.tsx';
import { Banner } from './parts.tsx';
import { PastGoals } from './past.tsx';
import { type Route, TABS, useRoute } from './route.ts';
import { RunWithoutGoal } from './run.tsx';
import { isOpen } from './run-labels.ts';

const PULSE_MS = 5_000;
const VIEW_MS = 15_000;

/**
 * It costs the daemon next to nothing, so it also keeps the time and shows up a daemon that is frozen.
 * Its `version` brings the news if the browser has suspended the tab that holds the stream.
 */
function useHealth(tab: unknown) {
  const [pulse, setPulse] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setPulse((count) => count + 1), PULSE_MS);
    return () => clearInterval(timer);
  }, []);
  return useReading<HealthSnapshot & { version: number }>('health', `${pulse} ${tab}`, PULSE_MS).answer;
}

/** The bare link opens the runs, unless the project itself has something under way. */
const firstTab = ({ goal, draft, runs }: View): Route['tab'] =>
  runs.some(isOpen) && !draft && (!isLive(goal) || goal?.run) ? 'runs' : 'goal';

function Top({ view, tab, isLost }: { view?: View; tab: Route['tab']; isLost: boolean }) {
  const tabs = Object.entries(TABS).filter(([name]) => name !== 'runs' || name === tab || view?.runs.length);
  return (
    <header class="top">
      <p class="brand">
        <img src="icon.svg" alt="" /> <strong>goald</strong> <span class="dim">{view?.project}</span>
      </p>
      <nav>
        {tabs.map(([name, label]) => (
          <a key={name} href={`#${name}`} aria-current={name === tab ? 'page' : undefined}>
            {label}
          </a>
        ))}
      </nav>
      <span class={`key ${isLost ? 'bad' : 'good'}`}>{isLost ? 'Disconnected' : 'Live'}</span>
    </header>
  );
}

const Lost = ({ standing, view }: { standing: Standing; view?: View }) => (
  <Banner tone="bad">
    <strong>{standing === 'lost' ? 'The page has lost the daemon.' : 'This link no longer works.'}</strong>{' '}
    {view && `This is how things stood at ${formatClock(view.now)}. `}
    {standing === 'lost' ? 'It reconnects once one runs, and ' : 'For the new one, run '}
    <code>goalctl dashboard</code>
    {standing === 'lost' ? ' starts one.' : '.'}
  </Banner>
);

export function App() {
  const route = useRoute();
  const { standing, changes } = useConnection();
  const [pressed, setPressed] = useState<{ count: number; refusal?: string; visit?: string }>({ count: 0 });
  const path = pathOf('view', { run: route.run, goal: route.goal });
  const health = useHealth(route.tab);
  const { answer, error } = useReading<View>(path, `${changes} ${health?.version} ${pressed.count}`, VIEW_MS);
  const view = answer && { ...answer, now: Math.max(answer.now, health?.samples.at(-1)?.at ?? 0) };
  const kept = useRef<{ view?: View; tab?: Route['tab'] }>({}).current;
  kept.view = view ?? kept.view;
  kept.tab ??= route.tab ? undefined : view && firstTab(view);
  const tab = route.tab ?? kept.tab;
  const shows = { goal: tab === 'goal' || !!route.run, board: tab === 'runs' && !route.run };
  const shown = { ...shows, draft: tab === 'goal' && !view?.isPast };
  const isLost = standing === 'lost' || standing === 'replaced';
  const title = isLost ? 'Disconnected · goald' : view && titleOf(view, shown);
  useEffect(() => {
    if (title) document.title = title;
  }, [title]);

  const onPressed = (refusal?: string) =>
    setPressed(({ count }) => ({ count: count + 1, refusal, visit: route.visit }));
  const dismiss = (
    <button type="button" onClick={() => onPressed()}>
      Dismiss
    </button>
  );
  return (
    <Controls.Provider value={{ isLost, presses: pressed.count, onPressed }}>
      <Top view={kept.view} tab={tab} isLost={isLost} />
      <div class="urgent-notes" role="alert">
        {isLost && <Lost standing={standing} view={kept.view} />}
        {!isLost && error && <Banner tone="bad">{error}</Banner>}
        {pressed.refusal && pressed.visit === route.visit && (
          <Banner tone="bad" action={dismiss}>
            <p class="prose">{plain(pressed.refusal)}</p>
          </Banner>
        )}
      </div>
      {view && (
        <main key={route.visit}>
          <Notices view={view} alerts={health?.alerts ?? []} shown={shown} />
          {shown.draft && view.draft && <Draft draft={view.draft} />}
          {shown.goal && view.goal && <GoalPage key={view.goal.id} goal={view.goal} view={view} />}
          {shown.goal && !view.goal && (view.run ? <RunWithoutGoal run={view.run} /> : <NoGoal view={view} />)}
          {shown.board && <Board view={view} />}
          {tab === 'past' && <PastGoals view={view} />}
          {tab === 'health' && health && <Health health={health} />}
        </main>
      )}
    </Controls.Provider>
  );
}
