import { randomUUID } from 'node:crypto';
import { relative } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { MINUTE } from '../../shared/goal/limits.ts';
import { isWorker } from '../../shared/goal/queries.ts';
import { realTarget } from '../../shared/project/config.ts';
import { checkThatIs } from '../../shared/shell/check-in-line.ts';
import type { Checks } from '../checks/checks.ts';
import type { CommandEnd } from '../checks/command-end.ts';
import type { SharedRun } from '../checks/live-output.ts';
import { OutputReader } from '../checks/output-reader.ts';
import type { Call, Handlers } from '../runtime/handlers.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type Selector, selectGoal } from './selection.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  workspace: Workspace;
  checks: Checks;
}

/** Masking looks through the project's folders, so output that trickles is sent in batches. */
const BATCH_MS = 100;
/** How long the last output waits for a shell that may have gone. */
const UNREAD_MS = 10 * MINUTE;

function exitOf(end: CommandEnd): { code: number; problem?: string } {
  if (end.kind === 'exited') return { code: end.code };
  return end.shellCode ? { code: end.shellCode } : { code: end.missingProgram ? 127 : 1, problem: end.why };
}

/** Lets an agent's shell print goald's run of a check, in place of a run of its own. */
export function sharedRunHandlers({ runtime, store, workspace, checks }: Parts): Handlers<'check.follow'> {
  const followers = new Map<string, { run: SharedRun; reader: OutputReader }>();

  /** Gives a ticket, unless the command is no check of an active goal. */
  async function begin(command: string, selector: Selector, call: Call): Promise<string | undefined> {
    const { root } = runtime.paths;
    const { session = '' } = call.actor;
    const cwd = realTarget(call.caller.cwd ?? root);
    store.refresh();
    const goal = selectGoal(store.state, selector, call);
    const check = goal?.status === 'active' && checkThatIs(command, goal, { root, cwd });
    if (!check) return undefined;
    workspace.actions.confirmRewritten(session);
    const line = { text: command, cwd: relative(root, cwd) };
    const run = await checks.share(goal, check, { line, byWorker: isWorker(goal, session) }, call.signal);
    const ticket = randomUUID();
    followers.set(ticket, { run, reader: new OutputReader(run.output, runtime.secrets) });
    void run.output.ended.then(() => setTimeout(() => followers.delete(ticket), UNREAD_MS).unref());
    return ticket;
  }

  return {
    async 'check.follow'({ command, ticket: given, ...selector }, call) {
      const ticket = given ?? (await begin(command, selector, call));
      const follower = ticket && followers.get(ticket);
      if (!follower) return null;
      const { run, reader } = follower;
      await reader.awaitNews(call.signal);
      await Promise.race([delay(BATCH_MS), run.output.ended]);
      const { output, end } = await reader.read();
      if (end || call.signal.aborted) {
        followers.delete(ticket);
        run.leave();
      }
      return { ticket, output, exit: end && exitOf(end) };
    },
  };
}
