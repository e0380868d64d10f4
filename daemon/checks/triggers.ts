import type { FSWatcher } from 'chokidar';
import type { Action } from '../../shared/goal/change.ts';
import { checksOf } from '../../shared/goal/queries.ts';
import type { State } from '../../shared/goal/schema.ts';
import type { Daemon } from '../daemon.ts';
import { reportGlobs } from '../workspace/sources.ts';
import { watchArtifacts } from './artifacts.ts';

const WORTH_A_ROUND: ReadonlySet<Action> = new Set<Action>([
  'task done',
  'resumed',
  'unblocked',
  'worker left',
  'claimed',
]);

function watchedGlobs({ goals }: State): string[] | undefined {
  const active = goals.filter((goal) => goal.status === 'active' && checksOf(goal).length > 0);
  return active.length > 0 ? active.flatMap((goal) => [...reportGlobs(goal), ...goal.watch]) : undefined;
}

/** Evaluation with nobody asking: after changes to the goal, and when an artifact is written. */
export function startTriggers(daemon: Daemon): void {
  let watcher: FSWatcher | undefined;
  let watched: string | undefined;
  const follow = (state: State) => {
    const globs = watchedGlobs(state);
    if (globs?.join('\0') === watched) return;
    watched = globs?.join('\0');
    void watcher?.close();
    watcher = globs && watchArtifacts(daemon, globs);
  };
  daemon.bus.on('commit', ({ state, entries }) => {
    follow(state);
    if (entries.some(({ action }) => WORTH_A_ROUND.has(action))) daemon.ahead.poke();
  });
  follow(daemon.store.state);
  // A first round that a restart cut short.
  if (daemon.store.state.goals.some((goal) => goal.status === 'active' && goal.start === 'unknown')) {
    daemon.ahead.poke();
  }
  daemon.onClose(() => watcher?.close());
}
