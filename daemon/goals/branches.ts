import { existsSync, statSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { badInput, refused } from '../../shared/errors.ts';
import { type Bookmark, bookmarkOf, setAside, takeUp } from '../../shared/goal/branches.ts';
import { MAX } from '../../shared/goal/limits.ts';
import { goalById, goalOfScope, isLive, usageOf } from '../../shared/goal/queries.ts';
import type { Goal, Progress } from '../../shared/goal/schema.ts';
import { seeSession } from '../../shared/goal/workers.ts';
import type { HistoryEntry } from '../../shared/project/approved.ts';
import { toolchainOf } from '../../shared/project/environment.ts';
import { mentioning, readHistory } from '../../shared/project/history.ts';
import type { Env } from '../../shared/project/paths.ts';
import { clip, oneLine } from '../../shared/text.ts';
import type { Call, Daemon, Handlers } from '../daemon.ts';
import { baselineFolder, extendBaseline } from './baseline.ts';

/** The goal as the bookmark saw it and as it was last, if it was approved in this very checkout. */
async function recall({ paths, store }: Daemon, bookmark: Bookmark): Promise<{ then: Goal; last: Goal } | undefined> {
  const progress: Progress[] = [];
  let then: Goal | undefined;
  let newest: HistoryEntry | undefined;
  for await (const entry of readHistory(paths.history, { select: mentioning(bookmark.goal) })) {
    const { at, action, note, criteria_changed = {}, goal } = entry;
    if (action === 'drafted' || entry.goal_id !== bookmark.goal) continue;
    progress.push({ at, action, note, criteria_changed });
    if (goal) newest = entry;
    if (goal && bookmarkOf(goal)?.terms === bookmark.terms) then = goal;
  }
  const current = goalById(store.state, bookmark.goal);
  if (!then || !newest?.goal) return undefined;
  if (current) return { then, last: structuredClone(current) };
  const isRetired = newest.actor.role === 'goald' && newest.action === 'cleared';
  if (isRetired || Date.parse(newest.at) < Math.floor(statSync(paths.root).birthtimeMs)) return undefined;
  return { then, last: { ...newest.goal, progress: progress.slice(-MAX.progress) } };
}

/** A fork gets a goal of its own, which starts from the original's baseline and usage. */
async function copyFor({ paths, clock }: Daemon, original: Goal): Promise<Goal> {
  const now = clock.now();
  let number = 1;
  const idOf = () => `${original.id.replace(/-fork\d+$/, '').slice(0, 60)}-fork${number}`;
  while (existsSync(`${paths.goals}/${idOf()}`)) number += 1;
  await cp(baselineFolder(paths, original.id), baselineFolder(paths, idOf()), { recursive: true });
  const tasks = original.tasks.map((task) => ({ ...task, owner: null }));
  return { ...original, id: idOf(), tasks, snooze: null, usage: usageOf(original, now) };
}

async function restore(daemon: Daemon, session: string, bookmark: Bookmark, env: Env | undefined, call: Call) {
  const { store, paths, checker } = daemon;
  const found = await recall(daemon, bookmark);
  const again = 'Set it with `/goal set … --session` if you want it.';
  if (!found) throw refused(`This conversation names a goal that was not approved in this checkout. ${again}`);
  const { then, last } = found;
  const name = `This branch's goal, "${clip(oneLine(then.statement), 120)}",`;
  if (!isLive(last)) throw refused(`${name} has since been ${last.status}, and stays so. ${again}`);
  if (!existsSync(baselineFolder(paths, last.id))) {
    throw refused(`${name} has lost the baseline of its tests, and stays out. ${again}`);
  }

  const isHere = last.session === session && !!goalById(store.state, last.id);
  const goal = { ...(last.session === session ? last : await copyFor(daemon, last)), session };
  await extendBaseline(daemon, { ...then, id: goal.id });
  if (!isHere) checker.environments.setApprover(goal.id, env);
  await store.update(call.actor, (change) => {
    const current = goalById(change.state, goal.id);
    if (isHere && !isLive(current)) throw refused(`${name} has just ended, and stays so. ${again}`);
    seeSession(change, { id: session, host: call.caller.host, pid: call.caller.pid }, true);
    takeUp(change, (current as typeof goal | undefined) ?? goal, then);
    change.state.toolchains[goal.id] ??= toolchainOf(env ?? daemon.env);
  });
}

export const branchHandlers: Handlers<'goal.follow'> = {
  'goal.follow': (daemon, { bookmark, env }, call) =>
    daemon.authoring(async () => {
      const { store } = daemon;
      const { session } = call.actor;
      if (!session) throw badInput('Only a session has branches. Give caller.session.');
      const leave = () => store.update(call.actor, (change) => setAside(change, session));
      try {
        await (bookmark ? restore(daemon, session, bookmark, env, call) : leave());
      } catch (error) {
        // Whatever this branch cannot have, it must not be held to another branch's goal.
        if (goalOfScope(store.state, session)?.id !== bookmark?.goal) await leave();
        throw error;
      }
      return goalOfScope(store.state, session) ?? null;
    }),
};
