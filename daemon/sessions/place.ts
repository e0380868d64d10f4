import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { goalFor, isWorker } from '../../shared/goal/queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { gitFolders } from '../../shared/project/git-folders.ts';
import type { SessionEvent } from '../../shared/rpc/events.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import { isDetachedByWorker } from '../verifier/branch.ts';
import type { HookCall } from './hook-call.ts';
import type { Outbox } from './outbox.ts';

// What a worker is told when it works where its goal is not checked: in another worktree, or on a detached HEAD.

/** The root of the worktree that holds the folder, if that is another worktree of the project's repository. */
function otherWorktree(root: string, folder: string): string | undefined {
  if (folder === root) return undefined;
  const [ours, theirs] = [gitFolders(root), gitFolders(folder)];
  return ours && theirs?.common === ours.common && theirs.own !== ours.own ? theirs.top : undefined;
}

const adviceOn = (root: string, worktree: string) =>
  `goald checks the goal in ${root} only, and does not see changes in the git worktree ${worktree}. ` +
  `To make them count, leave the worktree without removing it, and bring them into ${root}, by a merge for example. ` +
  'If the user wants the work to stay in the worktree, block the goal and say so.';

const noticeOn = (root: string, worktree: string) =>
  `goald: this session works in the git worktree ${worktree}, but the goal is checked in ${root}. ` +
  'The agent is told to bring its changes there. `/goal leave` frees this session of the goal.';

/** Notes where the session works, and tells a worker and its user once that it has entered another worktree. */
export function noteWorktree(
  { runtime, store, outbox }: { runtime: Runtime; store: Store; outbox: Outbox },
  { id, cwd, activity }: HookCall,
  event: SessionEvent,
): void {
  const goal = goalFor(store.state, id);
  if (goal?.status !== 'active' || !isWorker(goal, id)) return;
  const { root } = runtime.paths;
  const tools = event.type === 'tool_end' ? event.tools : [];
  const edited = tools.flatMap((tool) => (tool.kind === 'edit' ? tool.paths : [])).map((path) => resolve(cwd, path));
  const worktree = [cwd, ...edited.map(dirname)].map((folder) => otherWorktree(root, folder)).find(Boolean);
  // Leaving a worktree brings no change along, so it is forgotten only when the session edits the project again.
  if (!worktree && edited.some((path) => path.startsWith(`${root}/`))) activity.worktree = undefined;
  if (!worktree || worktree === activity.worktree) return;
  activity.worktree = worktree;
  outbox.add(id, { context: adviceOn(root, worktree), notice: noticeOn(root, worktree) });
}

/** For a hold and for the reason of a block, if the session's work may lie in another worktree. */
export function unseenWork(root: string, { activity: { worktree } }: HookCall) {
  if (!worktree || !existsSync(worktree)) return undefined;
  return {
    advice: adviceOn(root, worktree),
    cause: `the agent worked in the git worktree ${worktree}, and only ${root} is checked`,
  };
}

/** A worker that would stop with HEAD detached from the goal's branch is held once, to bring it back. */
export function holdForDetachedHead(goal: Goal, { activity }: HookCall): string | undefined {
  const wasTold = activity.wasToldOfDetachedHead;
  activity.wasToldOfDetachedHead = isDetachedByWorker(goal);
  if (wasTold || !isDetachedByWorker(goal)) return undefined;
  return (
    `HEAD is detached, and the goal is proven only on a branch. It was on ${goal.branch}. ` +
    'Finish or abort any rebase or bisect, and bring your work onto a branch. Then stop again.'
  );
}
