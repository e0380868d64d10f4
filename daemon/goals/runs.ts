import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { refused } from '../../shared/errors.ts';
import { install, requireVacancy } from '../../shared/goal/authoring.ts';
import type { Change } from '../../shared/goal/change.ts';
import { hasExcuses } from '../../shared/goal/excuses.ts';
import { unblock } from '../../shared/goal/lifecycle.ts';
import { requireMove } from '../../shared/goal/moves.ts';
import { goalOfScope, isLive, liveWorkers, spentOf } from '../../shared/goal/queries.ts';
import { runLinkSchema } from '../../shared/goal/run-link.ts';
import { HELD_BY_SESSION, isCommitProven } from '../../shared/goal/run-queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { forChecks } from '../../shared/project/environment.ts';
import type { Env } from '../../shared/project/paths.ts';
import { changedVariables, type Variables, withVariables } from '../../shared/runs/variables.ts';
import { secretParts } from '../../shared/secrets/variables.ts';
import { requireSet } from '../checks/environments.ts';
import { setupRunner } from '../checks/setup.ts';
import type { Handlers } from '../runtime/handlers.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { CleanCheckoutParts } from '../verifier/clean-checkout.ts';
import { chooseReviewer, requireAllowed, requireExcusable, requireValidPatterns } from './admission.ts';
import type { Approval, ApprovalParts } from './approval.ts';
import { draftGoal, nextGoalId } from './new-goal.ts';

type Parts = ApprovalParts & CleanCheckoutParts & { approval: Approval };
type Names = `run.${'preview' | 'check_base' | 'begin' | 'attach' | 'retry' | 'park'}`;

const withoutSecrets = (variables: Variables): Variables =>
  Object.fromEntries(Object.entries(variables).filter(([name, value]) => secretParts(name, value ?? '').length === 0));

const projectGoal = ({ state }: Pick<Change, 'state'>): Goal => requireMove(goalOfScope(state, null), 'check');

/** Sets the worktree up, and gives how its environment differs from the user's. */
async function setUp(runtime: Runtime, goal: Goal, checkout: string, usersEnv: Env, signal: AbortSignal) {
  const { setUpWorktree } = await import('../workspace/copies/worktree.ts');
  const env = forChecks(usersEnv, goal.environment.passed);
  const runSetup = setupRunner(runtime, 'the worktree');
  return changedVariables(env, await setUpWorktree(runtime.paths, checkout, { goal, env, signal }, runSetup));
}

export function runHandlers(parts: Parts): Handlers<Names> {
  const { runtime, store, workspace, baselines, checks, verifier, approval } = parts;
  const { paths } = runtime;
  return {
    async 'run.preview'({ allow, env, pass_env, is_on_host, ...terms }, call) {
      const goal = await draftGoal(parts, terms, {}, call);
      await requireValidPatterns(goal.criteria);
      requireAllowed(paths, goal, allow);
      requireSet(env, pass_env);
      chooseReviewer(paths, goal, { ...call, caller: { ...call.caller, has_terminal: is_on_host } });
      if (hasExcuses(goal)) await workspace.scan();
      requireExcusable(goal, checks.profiles);
      goal.environment.passed = pass_env;
      return goal;
    },

    async 'run.check_base'({ goal: given, rev, env }, { signal }) {
      const goal = { ...given, id: `base-${randomUUID()}` };
      const { checkRevision } = await import('../verifier/clean-checkout.ts');
      checks.environments.approve(goal, env);
      return checkRevision(parts, goal, rev, signal).finally(() => {
        checks.environments.forget(goal.id);
        rmSync(`${paths.goals}/${goal.id}`, { recursive: true, force: true });
      });
    },

    'run.begin': ({ goal, run, set_up, replace, env = runtime.env }, call) =>
      baselines.lock.run(async () => {
        const earlier = goalOfScope(store.state, null);
        requireVacancy(earlier, replace);
        const kept = earlier?.run?.id === run.id ? earlier.run.variables : {};
        const variables = set_up ? await setUp(runtime, goal, run.checkout, env, call.signal) : kept;
        goal.id = nextGoalId(parts);
        goal.set_at = null;
        goal.run = runLinkSchema.parse({ ...run, variables: withoutSecrets(variables) });
        const grant = { allow: true, pass_env: [], env: withVariables(env, variables) };
        return approval.begin(goal, grant, call, (change) => install(change, goal, { replace }));
      }),

    'run.attach': ({ run, time_ms }, { actor }) =>
      store.update(actor, (change) => {
        const goal = projectGoal(change);
        if (run && !goal.run && liveWorkers(change.state, goal).length > 0) throw refused(HELD_BY_SESSION);
        const variables = goal.run?.id === run?.id ? { ...goal.run?.variables } : {};
        // A goal that has ended keeps its proof, and only learns where the repository has moved to.
        goal.run = run && runLinkSchema.parse({ ...(!isLive(goal) && goal.run), ...run, variables });
        if (time_ms) goal.limits.time_ms ??= spentOf(goal, change.now).time_ms + time_ms;
        return true;
      }),

    'run.retry': (_params, { actor }) =>
      store.update({ ...actor, role: 'goald' }, (change) => {
        const goal = projectGoal(change);
        const from = { ...goal.allowance.from };
        unblock(change, goal, 'A fresh session tries once more');
        goal.allowance.from = from;
        return true;
      }),

    async 'run.park'(_params, { actor }) {
      const goal = projectGoal(store);
      if (!goal.run) return null;
      // A commit may be under way.
      await verifier.cancelStage(goal.id);
      await workspace.scan();
      const { commitsOf } = await import('../verifier/run-commits.ts');
      const isProven = isCommitProven(goal, workspace.contentId(goal));
      const commit = isProven ? goal.run.commit?.id : await (await commitsOf(parts, goal, goal.run)).save();
      await store.update(actor, (change) => {
        const { run } = projectGoal(change);
        if (run) run.is_parked = true;
      });
      return commit ?? null;
    },
  };
}
