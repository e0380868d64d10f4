import { basename } from 'node:path';
import { buildGoal } from '../../shared/goal/authoring.ts';
import type { GoalTerms } from '../../shared/goal/terms.ts';
import { readSettings } from '../../shared/project/config.ts';
import { gitFolders } from '../../shared/project/git-folders.ts';
import type { Call } from '../runtime/handlers.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import { findSetup } from '../workspace/copies/installs.ts';
import { folderOf } from './admission.ts';
import type { Selector } from './selection.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
}

/** Each worktree counts its own goals, so a linked one adds the name that git gave it, which no other has. */
export function nextGoalId({ runtime, store }: Parts): string {
  const day = new Date(runtime.clock.now()).toISOString().slice(0, 10).replaceAll('-', '');
  const id = `goal-${day}-${String(store.state.goals_set + 1).padStart(3, '0')}`;
  const folders = gitFolders(runtime.paths.root);
  if (!folders || folders.own === folders.common) return id;
  return `${id}-${basename(folders.own)
    .replace(/[^\w.-]/g, '_')
    .slice(-55)}`;
}

/** The goal that the terms describe, with the project's settings. It binds nobody yet. */
export async function draftGoal(parts: Parts, terms: GoalTerms, { session }: Selector, call: Call) {
  const { paths, clock, env } = parts.runtime;
  const at = new Date(clock.now()).toISOString();
  const origin = { id: nextGoalId(parts), at, settings: readSettings(paths), cwd: folderOf(paths, call) };
  const goal = buildGoal(terms, { ...origin, session: session ?? null });
  goal.found_setup = await findSetup(goal, paths.root, env);
  return goal;
}
