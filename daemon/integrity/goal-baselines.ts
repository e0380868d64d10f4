import { existsSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { posix } from 'node:path';
import { messageOf } from '../../shared/errors.ts';
import type { Matcher } from '../../shared/glob.ts';
import { hasExcuses } from '../../shared/goal/excuses.ts';
import { checksOf, goalById, isLive, sessionById } from '../../shared/goal/queries.ts';
import { type Comparison, hasFewerTests } from '../../shared/goal/review.ts';
import type { Criterion, Finding, Goal, State } from '../../shared/goal/schema.ts';
import { Serial } from '../../shared/serial.ts';
import { stepsOf, textOf } from '../../shared/shell/steps.ts';
import { reportGlobs } from '../../shared/tree/sources.ts';
import { profileOf } from '../hosts/hosts.ts';
import type { Commit, Runtime } from '../runtime/runtime.ts';
import { pruneLeftGoals } from './pruning.ts';
import type { WorkSoFar } from './shortcuts/work.ts';
import { isOfFirstRelease } from './store.ts';
import type { Tree } from './types.ts';

type Files = Tree['files'];

/** Loaded on demand, so that an idle daemon holds no parser. */
const loadIntegrity = () => import('./baseline.ts');

/** A session's goal that was removed unfinished may still belong to another branch of that conversation. */
function mayComeBack(state: State, goal: Goal): boolean {
  if (!goal.session || goalById(state, goal.id)) return false;
  // The host is unknown until its first hook arrives.
  const host = sessionById(state, goal.session)?.host;
  return !host || !!profileOf(host).hasBranches;
}

/** Each live goal's baseline: the tests and check definitions as they were approved. */
export class GoalBaselines {
  readonly #runtime: Runtime;
  /** The files whose change is somebody's work, and not a check's output. */
  readonly #workOf: (goal: Goal) => Matcher;
  readonly #isEdited: Matcher;
  /** Held while a goal's terms change together with its baseline, so that no comparison sees one without the other. */
  readonly lock = new Serial();
  /** As of the latest commit. */
  #state: State | undefined;
  #comparisons = 0;

  constructor(runtime: Runtime, workOf: (goal: Goal) => Matcher, isEdited: Matcher) {
    this.#isEdited = isEdited;
    this.#workOf = workOf;
    this.#runtime = runtime;
    runtime.bus.on('commit', (commit) => this.#removeUnused(commit));
  }

  get isComparing(): boolean {
    return this.#comparisons > 0;
  }

  has(goalId: string): boolean {
    return existsSync(this.#folderOf(goalId));
  }

  /** Gives the number of test files that are protected. */
  async take(goal: Goal, files: Files): Promise<number> {
    return (await loadIntegrity()).takeBaseline(...this.#argumentsFor(goal, files));
  }

  /** Called at the daemon's start, so that what an earlier release left unprotected is kept before it is edited. */
  upgrade(goals: Goal[], scan: () => Promise<Files>): void {
    for (const goal of goals.filter((each) => isLive(each) && isOfFirstRelease(this.#folderOf(each.id)))) {
      this.lock
        .run(async () => (await loadIntegrity()).upgradeBaseline(...this.#argumentsFor(goal, await scan())))
        .catch((err) => this.#runtime.log.warn({ err }, 'could not upgrade the baseline'));
    }
  }

  async extend(goal: Goal, files: Files): Promise<void> {
    await (await loadIntegrity()).extendBaseline(...this.#argumentsFor(goal, files));
  }

  copy(fromGoalId: string, toGoalId: string): Promise<void> {
    return cp(this.#folderOf(fromGoalId), this.#folderOf(toGoalId), { recursive: true });
  }

  /** A baseline that cannot be read is itself a finding, since nothing can be proven about the tests without it. */
  async compare(goal: Goal, files: Files, work?: WorkSoFar): Promise<Comparison> {
    if (checksOf(goal).length === 0) return { findings: [], approved: [], added: [] };
    this.#comparisons += 1;
    try {
      return await (await loadIntegrity()).findAll(...this.#argumentsFor(goal, files), work);
    } catch (err) {
      this.#runtime.log.error({ err }, 'could not compare with the baseline');
      const finding = { id: 'baseline', path: 'baseline', kind: 'baseline_lost', detail: messageOf(err) };
      return { findings: [finding], approved: [], added: [] };
    } finally {
      this.#comparisons -= 1;
    }
  }

  async oldTests(goal: Goal, files: Files): Promise<Map<string, Buffer | undefined>> {
    return (await loadIntegrity()).oldTests(...this.#argumentsFor(goal, files));
  }

  async diff(goal: Goal, files: Files, findings: Finding[]): Promise<string> {
    const ofFiles = findings.filter(({ kind }) => kind !== 'fewer_tests' && kind !== 'baseline_lost');
    if (ofFiles.length === 0) return '';
    const { diffFindings } = await loadIntegrity();
    return diffFindings(...this.#argumentsFor(goal, files), ofFiles as Parameters<typeof diffFindings>[3]);
  }

  #folderOf(goalId: string): string {
    return `${this.#runtime.paths.goals}/${goalId}/baseline`;
  }

  #argumentsFor(goal: Goal, files: Files) {
    const reviewer = { verify_command: goal.reviewer_command, cwd: '' };
    const commandsOf = ({ verify_command, cwd }: Pick<Criterion, 'verify_command' | 'cwd'>) =>
      (verify_command ? stepsOf(verify_command) : []).map((step) => ({
        cwd: posix.join(cwd, step.cwd).replace(/^\.$|\/$/, ''),
        argv: step.words.map(textOf),
      }));
    const terms = {
      commands: [...checksOf(goal), reviewer].flatMap(commandsOf),
      failedAtStart: checksOf(goal)
        .filter(({ has_failed }) => has_failed)
        .map(commandsOf),
      reports: reportGlobs(goal),
      protect: goal.protect,
      testsMayChange: goal.tests_may_change,
      isWork: this.#workOf(goal),
      isEdited: this.#isEdited,
      hasFewerTests: hasFewerTests(goal),
      excusesTests: hasExcuses(goal),
      setAt: goal.set_at ?? undefined,
    };
    const { paths, env } = this.#runtime;
    const tree = { root: paths.root, files, env: { ...env, PATH: `${env.PATH}:/usr/bin:/usr/local/bin` } };
    return [this.#folderOf(goal.id), tree, terms] as const;
  }

  /** A baseline can be large, and serves only a live goal. */
  #removeUnused({ before, state }: Commit): void {
    this.#state = state;
    const ended = before.goals.filter((goal) => isLive(goal) && !isLive(goalById(state, goal.id)));
    for (const { id } of ended.filter((goal) => !mayComeBack(state, goal))) {
      const removal = rm(this.#folderOf(id), { recursive: true, force: true });
      removal.catch((err) => this.#runtime.log.warn({ err }, 'baseline kept'));
    }
    const left = ended.filter((goal) => mayComeBack(state, goal)).map(({ id }) => id);
    if (left.length === 0 && state.goals_set === before.goals_set) return;
    const { paths, clock, log } = this.#runtime;
    const prune = () => pruneLeftGoals(paths.goals, left, (id) => !!goalById(this.#state ?? state, id), clock.now());
    this.lock.run(prune).catch((err) => log.warn({ err }, 'the folders of left goals were kept'));
  }
}
