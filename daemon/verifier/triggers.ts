import type { FSWatcher } from 'chokidar';
import type { Action } from '../../shared/goal/change.ts';
import { checksOf, goalById } from '../../shared/goal/queries.ts';
import type { State } from '../../shared/goal/schema.ts';
import { reportGlobs } from '../../shared/tree/sources.ts';
import type { Checks } from '../checks/checks.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import { watchArtifacts } from './artifacts.ts';
import type { RunAhead } from './run-ahead.ts';
import type { Verifier } from './verifier.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  checks: Checks;
  verifier: Verifier;
  runAhead: RunAhead;
}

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

/** Runs the checks after changes to the goal, and when an artifact is written. Gives the function that stops this. */
export function startTriggers({ runtime, store, checks, verifier, runAhead }: Parts): () => unknown {
  // A file that goald's own checks wrote outdates no result, but an observed report among those is still read.
  const onWrite = (at: number) => runAhead.schedule({ fresh: at > checks.busyUntil });
  let watcher: FSWatcher | undefined;
  let watched: string | undefined;
  const follow = (state: State) => {
    const globs = watchedGlobs(state);
    if (globs?.join('\0') === watched) return;
    watched = globs?.join('\0');
    void watcher?.close();
    watcher = globs && watchArtifacts(runtime, globs, onWrite);
  };
  runtime.bus.on('commit', ({ state, entries }) => {
    follow(state);
    // The agent has been let go, so the questions that only inform the sign-off can now be asked.
    for (const { action, goal_id } of entries) {
      const goal = action === 'blocked' && goal_id ? goalById(state, goal_id) : undefined;
      if (goal?.blocked_kind === 'review')
        verifier.askRemainingStages(goal).catch((err) => runtime.log.error({ err }, 'a stage failed'));
    }
    if (entries.some(({ action }) => WORTH_A_ROUND.has(action))) runAhead.schedule();
  });
  follow(store.state);
  // A first round that a restart cut short.
  if (store.state.goals.some((goal) => goal.status === 'active' && goal.start === 'unknown')) {
    runAhead.schedule();
  }
  return () => watcher?.close();
}
