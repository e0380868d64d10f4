import { badInput, refused } from '../../shared/errors.ts';
import { goalById } from '../../shared/goal/queries.ts';
import type { Goal, State } from '../../shared/goal/schema.ts';
import { type Paths, projectPaths } from '../../shared/project/paths.ts';
import type { MethodName, ParamsInput, Result, Status } from '../../shared/rpc/methods.ts';
import { statusOf } from '../../shared/rpc/status.ts';
import type { Run } from '../../shared/runs/run.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Board } from './board.ts';
import type { Programs } from './programs.ts';
import type { Trails } from './trail.ts';
import type { Watcher } from './watcher.ts';

/** Runs a method for the user at the page. */
export type Ask = <Name extends MethodName>(method: Name, params: ParamsInput<Name>) => Promise<Result<Name>>;

export interface Sources {
  runtime: Runtime;
  store: Store;
  workspace: Workspace;
  ask: Ask;
  trails: Trails;
  board: Board;
  programs: Programs;
  watcher: Watcher;
}

/** Where a goal is kept: in this project, or where a run works. */
export interface Place {
  run?: Run;
  paths: Paths;
  state(): State;
  /** It starts no daemon. */
  status(session?: string): Promise<Status>;
  ask: Ask;
}

/** What a request is about. An empty `goal` means the place's own. */
export interface Subject {
  place: Place;
  goal: string;
}

export function placeOf({ runtime, store, ask, board, programs }: Sources, runId?: string): Place {
  const own: Place = {
    paths: runtime.paths,
    state: () => store.state,
    status: (session) => ask('goal.status', { session, sweep: false }),
    ask,
  };
  if (!runId) return own;
  const run = board.run(runId);
  const relay: Ask = (method, params) => programs.relay({ run: run.id, method, params });
  if (run.root === runtime.paths.root) return { ...own, run, ask: relay };
  const paths = projectPaths(run.root, runtime.env);
  const state = () => board.stateOf(run);
  return { run, paths, state, status: async () => statusOf(state(), { paths, now: runtime.clock.now() }), ask: relay };
}

/** The goal, if its place still has it. */
export function presentGoal(place: Place, goalId: string): Goal {
  const goal = goalById(place.state(), goalId);
  if (goal) return goal;
  throw refused('That goal has been replaced or cleared. Nothing was changed.');
}

/** The params that address a goal. */
export const selectorOf = ({ session }: Goal) => ({ session: session ?? undefined });

export const noSuchGoal = () => badInput('This project has no such goal. Pick one under Past goals.');
