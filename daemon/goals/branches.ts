import { existsSync, statSync } from 'node:fs';
import { badInput, refused } from '../../shared/errors.ts';
import { type Bookmark, bookmarkOf, setAside, takeUp } from '../../shared/goal/branches.ts';
import { MAX } from '../../shared/goal/limits.ts';
import { goalById, goalOfScope, isLive, usageOf } from '../../shared/goal/queries.ts';
import { type Goal, goalSchema, type Progress } from '../../shared/goal/schema.ts';
import { assignStartingTree } from '../../shared/goal/start.ts';
import { seeSession } from '../../shared/goal/workers.ts';
import type { HistoryEntry } from '../../shared/project/approved.ts';
import { readGoalHistory } from '../../shared/project/history.ts';
import type { Env } from '../../shared/project/paths.ts';
import { clip, oneLine } from '../../shared/text.ts';
import type { Environments } from '../checks/environments.ts';
import type { StartingTrees } from '../checks/starting-trees.ts';
import type { GoalBaselines } from '../integrity/goal-baselines.ts';
import type { Call, Handlers } from '../runtime/handlers.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { Workspace } from '../workspace/workspace.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  workspace: Workspace;
  baselines: GoalBaselines;
  environments: Environments;
  startingTrees: StartingTrees;
}

/** The goal as the bookmark saw it and as it was last, if it was approved in this very checkout. */
async function recall(
  { runtime: { paths }, store }: Parts,
  bookmark: Bookmark,
): Promise<{ then: Goal; last: Goal } | undefined> {
  const progress: Progress[] = [];
  let then: Goal | undefined;
  let newest: HistoryEntry | undefined;
  for await (const entry of readGoalHistory(paths.history, bookmark.goal)) {
    const { at, action, note, criteria_changed = {}, goal } = entry;
    if (action === 'drafted') continue;
    progress.push({ at, action, note, criteria_changed });
    if (goal) newest = entry;
    if (goal && bookmarkOf(goal)?.terms === bookmark.terms) then = goal;
  }
  const current = goalById(store.state, bookmark.goal);
  if (!then || !newest?.goal) return undefined;
  if (current) return { then, last: structuredClone(current) };
  const isRetired = newest.actor.role === 'goald' && newest.action === 'cleared';
  if (isRetired || Date.parse(newest.at) < Math.floor(statSync(paths.root).birthtimeMs)) return undefined;
  return { then, last: goalSchema.parse({ ...newest.goal, progress: progress.slice(-MAX.progress) }) };
}

/** A fork gets a goal of its own, which starts from the original's baseline and usage. */
async function copyFor({ runtime: { paths, clock }, baselines, startingTrees }: Parts, original: Goal): Promise<Goal> {
  const now = clock.now();
  let number = 1;
  const idOf = () => `${original.id.replace(/-fork\d+$/, '').slice(0, 60)}-fork${number}`;
  while (existsSync(`${paths.goals}/${idOf()}`)) number += 1;
  await baselines.copy(original.id, idOf());
  await startingTrees.share(original.id, idOf());
  const tasks = original.tasks.map((task) => ({ ...task, owner: null }));
  return { ...original, id: idOf(), tasks, snooze: null, usage: usageOf(original, now) };
}

async function restore(parts: Parts, session: string, bookmark: Bookmark, env: Env | undefined, call: Call) {
  const { store, workspace, baselines, environments } = parts;
  const found = await recall(parts, bookmark);
  const again = 'Set it with `/goal set … --session` if you want it.';
  if (!found) throw refused(`This conversation names a goal that was not approved in this checkout. ${again}`);
  const { then, last } = found;
  const name = `This branch's goal, "${clip(oneLine(then.statement), 120)}",`;
  if (!isLive(last)) throw refused(`${name} has since been ${last.status}, and stays so. ${again}`);
  if (!baselines.has(last.id)) {
    throw refused(`${name} has lost the baseline of its tests, so it cannot be continued. ${again}`);
  }

  const isHere = last.session === session && !!goalById(store.state, last.id);
  const goal = { ...(last.session === session ? last : await copyFor(parts, last)), session };
  await baselines.extend({ ...then, id: goal.id }, await workspace.scan());
  // A goal from 0.1.0 kept no environment.
  if (!isHere && !environments.copy(last.id, goal.id)) environments.approve(goal, env);
  const startingTree = await parts.startingTrees.save(goal.id, workspace.snapshot);
  await store.update(call.actor, (change) => {
    const current = goalById(change.state, goal.id);
    if (isHere && !isLive(current)) throw refused(`${name} has just ended, and stays so. ${again}`);
    seeSession(change, { id: session, host: call.caller.host, pid: call.caller.pid }, true);
    const restored = (current as typeof goal | undefined) ?? goal;
    takeUp(change, restored, then);
    assignStartingTree(restored, startingTree);
  });
}

export const branchHandlers = (parts: Parts): Handlers<'goal.follow'> => ({
  'goal.follow': ({ bookmark, env }, call) =>
    parts.baselines.lock.run(async () => {
      const { store } = parts;
      const { session } = call.actor;
      if (!session) throw badInput('Only a session has branches. Give caller.session.');
      const leave = () => store.update(call.actor, (change) => setAside(change, session));
      try {
        await (bookmark ? restore(parts, session, bookmark, env, call) : leave());
      } catch (error) {
        // Whatever this branch cannot have, it must not be held to another branch's goal.
        if (goalOfScope(store.state, session)?.id !== bookmark?.goal) await leave();
        throw error;
      }
      return goalOfScope(store.state, session) ?? null;
    }),
});
