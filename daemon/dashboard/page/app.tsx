import { useEffect, useState } from 'preact/hooks';
import { oneLine, plain } from '../../../shared/text.ts';
import type { HealthSnapshot } from '../../telemetry/health.ts';
import { outlineOf, type View } from '../api.ts';
import { Controls } from './controls.tsx';
import { useReading, useStream } from './daemon.ts';
import { Draft } from './draft.tsx';
import { formatClock } from './format.ts';
import { GoalPage, NoGoal } from './goal.tsx';
import { Health } from './health.tsx';
import { goalLabel, headlineOf } from './labels.ts';
import { Notices } from './notices.tsx';
import { Banner } from './parts.tsx';
import { PastGoals } from './past.tsx';

const TABS = { goal: 'Goal', past: 'Past goals', health: 'Health' };

function useRoute() {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = () => {
      setHash(location.hash);
      scrollTo(0, 0);
    };
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  const [name = '', goalId] = hash.slice(1).split('/');
  return { tab: Object.hasOwn(TABS, name) ? name : 'goal', goalId };
}

/** So that a tab in the background tells enough. */
function titleOf(view: View | undefined, isLost: boolean): string {
  if (isLost || !view) return isLost ? 'Disconnected · goald' : 'goald';
  const { goal, draft, project } = view;
  if (draft) return `Needs you · ${project}`;
  if (!goal || view.isPast) return `${project} · goald`;
  return `${headlineOf(goal, view).needsUser ? 'Needs you' : goalLabel(outlineOf(goal)).text} · ${oneLine(goal.statement)}`;
}

export function App() {
  const { tab, goalId } = useRoute();
  const { changes, pulse, isBroken } = useStream();
  const [pressed, setPressed] = useState<{ count: number; error?: string }>({ count: 0 });
  const path = goalId ? `view?${new URLSearchParams({ goal: goalId })}` : 'view';
  const { answer, error } = useReading<View>(path, `${changes} ${pressed.count}`);
  // It costs the daemon next to nothing, so it also keeps the time and shows up a daemon that is frozen.
  const { answer: health, isUnanswered } = useReading<HealthSnapshot>('health', `${pulse} ${tab}`);
  const view = answer && { ...answer, now: Math.max(answer.now, health?.samples.at(-1)?.at ?? 0) };
  const isLost = isBroken || !!isUnanswered;
  const title = titleOf(view, isLost);
  useEffect(() => {
    document.title = title;
  }, [title]);

  const onPressed = (refusal?: string) => setPressed(({ count }) => ({ count: count + 1, error: refusal }));
  const dismiss = (
    <button type="button" onClick={() => onPressed()}>
      Dismiss
    </button>
  );
  return (
    <Controls.Provider value={{ isLost, onPressed }}>
      <header class="top">
        <p class="brand">
          <img src="icon.svg" alt="" /> <strong>goald</strong> <span class="dim">{view?.project}</span>
        </p>
        <nav>
          {Object.entries(TABS).map(([name, label]) => (
            <a key={name} href={`#${name}`} aria-current={name === tab ? 'page' : undefined}>
              {label}
            </a>
          ))}
        </nav>
        <span class={`key ${isLost ? 'bad' : 'good'}`}>{isLost ? 'Disconnected' : 'Live'}</span>
      </header>
      <div class="urgent-notes" role="alert">
        {isLost && (
          <Banner tone="bad">
            <strong>The page has lost the daemon.</strong>{' '}
            {view && `This is how things stood at ${formatClock(view.now)}. `}
            Run <code>goalctl dashboard</code> for a new link.
          </Banner>
        )}
        {!isLost && error && <Banner tone="bad">{error}</Banner>}
        {pressed.error && (
          <Banner tone="bad" action={dismiss}>
            <p class="prose">{plain(pressed.error)}</p>
          </Banner>
        )}
      </div>
      <main>
        {view && (
          <Notices view={view} alerts={health?.alerts ?? []} shownGoal={tab === 'goal' ? view.goal?.id : undefined} />
        )}
        {tab === 'goal' && view?.draft && !view.isPast && <Draft draft={view.draft} />}
        {tab === 'goal' && view?.goal && (
          <GoalPage key={view.goal.id} goal={view.goal} view={view} presses={pressed.count} />
        )}
        {tab === 'goal' && view && !view.goal && <NoGoal view={view} />}
        {tab === 'past' && view && (
          <PastGoals version={JSON.stringify([view.goal?.id, view.goal?.status, view.others])} />
        )}
        {tab === 'health' && health && <Health health={health} />}
      </main>
    </Controls.Provider>
  );
}
