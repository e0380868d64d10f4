import { existsSync, rmSync } from 'node:fs';
import { git } from '../../shared/git.ts';
import { applyTransition, type Change } from '../../shared/goal/change.ts';
import { requireMove } from '../../shared/goal/moves.ts';
import { checksOf, goalById, isLive, isManual } from '../../shared/goal/queries.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { assignStartingTree } from '../../shared/goal/start.ts';
import { join, seeSession } from '../../shared/goal/workers.ts';
import type { Env } from '../../shared/project/paths.ts';
import type { Checks } from '../checks/checks.ts';
import { requireSet } from '../checks/environments.ts';
import type { GoalBaselines } from '../integrity/goal-baselines.ts';
import type { Call } from '../runtime/handlers.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { Store } from '../store/store.ts';
import { settleOn } from '../verifier/branch.ts';
import type { Verifier } from '../verifier/verifier.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { chooseReviewer, requireAllowed, requireExcusable, requireValidPatterns } from './admission.ts';
import { type Selector, selectGoal } from './selection.ts';

export interface ApprovalParts {
  runtime: Runtime;
  store: Store;
  workspace: Workspace;
  baselines: GoalBaselines;
  checks: Checks;
  verifier: Verifier;
  /** Called in the transition that starts a new goal, before the goal is there. */
  beforeNewGoal(change: Change): void;
}

/** What the user grants along with a goal's terms. */
interface Grant {
  allow: boolean;
  env?: Env;
  pass_env: string[];
}

const isThroughHost = ({ actor }: Call) => actor.via === 'slash' || actor.via === 'dialog';

/** Puts terms that the user has approved into effect. Call its methods while holding the baselines' lock. */
export class Approval {
  readonly #parts: ApprovalParts;
  /** True while a new goal's tree is being scanned and saved. */
  isBeginning = false;

  constructor(parts: ApprovalParts) {
    this.#parts = parts;
  }

  /** Validates a new goal, takes its baseline, and only then lets `install` make it the goal. */
  async begin(goal: Goal, grant: Grant, call: Call, install: (change: Change) => Goal): Promise<Goal> {
    const { runtime, store, workspace, baselines, checks, beforeNewGoal } = this.#parts;
    const { paths, log, clock } = runtime;
    await requireValidPatterns(goal.criteria);
    requireAllowed(paths, goal, grant.allow);
    chooseReviewer(paths, goal, call);
    requireSet(grant.env, grant.pass_env);
    if (existsSync(`${paths.goals}/${goal.id}`) || goalById(store.state, goal.id)) {
      log.warn({ id: goal.id }, 'goal id collision; adding a timestamp');
      goal.id = `${goal.id.slice(0, 60)}-${clock.now()}`;
    }
    if (goal.criteria.some(isManual)) log.warn({ goal: goal.id }, 'the goal has criteria with nothing to verify');
    const { session, host } = call.actor;
    let isScanned: boolean;
    try {
      this.isBeginning = true;
      workspace.cover(goal);
      const head = git(paths.root, runtime.env, ['rev-parse', '--verify', 'HEAD']);
      const tree = await workspace.scan();
      const scanned = workspace.checkpoint();
      requireExcusable(goal, checks.profiles);
      const [startingTree, protectedFiles] = await Promise.all([
        checks.startingTrees.save(goal.id, tree),
        baselines.take(goal, tree),
      ]);
      isScanned = await workspace.isStillAt(scanned);
      assignStartingTree(goal, startingTree);
      goal.weakening.protected_files = protectedFiles;
      goal.environment.commit = (await head)?.trim() ?? null;
      goal.environment.passed = [...new Set([...goal.environment.passed, ...grant.pass_env])];
      // A host's dialog has no environment to give, so its goal waits for a worker's.
      checks.environments.approve(goal, grant.env ?? (call.actor.via === 'dialog' ? undefined : runtime.env));
      settleOn(goal, workspace.head);
      await store.update(call.actor, (change) => {
        beforeNewGoal(change);
        install(change);
        if (!session || !isLive(goal) || goal.session) return;
        // A typed command comes through the host's hooks. A shell may belong to a session that has none.
        const setter = seeSession(change, { id: session, host, pid: call.caller.pid }, isThroughHost(call));
        setter.mid_turn ||= call.actor.via === 'terminal';
        join(change, goal, session);
      });
    } catch (error) {
      if (!goalById(store.state, goal.id)) rmSync(`${paths.goals}/${goal.id}`, { recursive: true, force: true });
      throw error;
    } finally {
      this.isBeginning = false;
    }
    this.#runFirstRound(goal.id, isScanned);
    return goal;
  }

  /** Tries an edit on a copy, validates the result and extends the baseline to it, and only then makes the edit. */
  async revise<Result>(
    grant: Selector & Partial<Grant>,
    call: Call,
    edit: (change: Change, goal: Goal) => Result,
    before = requireMove(selectGoal(this.#parts.store.state, grant, call), 'change'),
  ): Promise<Result> {
    const { runtime, store, workspace, baselines, checks } = this.#parts;
    const transition = (change: Change) => edit(change, requireMove(goalById(change.state, before.id), 'change'));
    const trial = applyTransition(store.state, call.actor, runtime.clock.now(), transition);
    const after = goalById(trial.state, before.id) ?? before;
    await requireValidPatterns(after.criteria);
    requireAllowed(runtime.paths, after, grant.allow ?? false, before);
    workspace.cover(after);
    const { env, pass_env: pass = [] } = grant;
    requireSet(env, pass);
    const tree = await workspace.scan();
    requireExcusable(after, checks.profiles);
    await baselines.extend(after, tree);
    const hasNewCheck = checksOf(after).some(({ start }) => start.state === 'pending' && !start.tree);
    const startingTree = hasNewCheck ? await checks.startingTrees.save(after.id, tree) : undefined;
    const result = await store.update(call.actor, (change) => {
      const edited = transition(change);
      const goal = goalById(change.state, before.id);
      // A run's commit was checked against the terms as they were.
      if (goal?.run) goal.run.commit = null;
      if (goal && startingTree) assignStartingTree(goal, startingTree);
      // A host's environment has none of what the user prepared in their terminal for the other checks.
      if (env && goal && isLive(goal))
        checks.environments.amend(change, goal, env, { pass, all: !isThroughHost(call) });
      return edited;
    });
    if (after.status === 'active') this.#runFirstRound(before.id);
    return result;
  }

  #runFirstRound(goalId: string, isScanned = false): void {
    const { runtime, store, verifier } = this.#parts;
    const goal = goalById(store.state, goalId);
    if (goal)
      verifier.check(goal, { purpose: 'first', isScanned }).catch((err) => runtime.log.error({ err }, 'round failed'));
  }
}
