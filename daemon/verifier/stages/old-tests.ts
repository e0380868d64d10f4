import { checksOf, goalById, isLive, testsRun } from '../../../shared/goal/queries.ts';
import type { CheckResult, Criterion, Goal } from '../../../shared/goal/schema.ts';
import type { Checks } from '../../checks/checks.ts';
import type { JobResult } from '../../checks/job.ts';
import type { GoalBaselines } from '../../integrity/goal-baselines.ts';
import { roleOf } from '../../integrity/scope/conventions.ts';
import type { Runtime } from '../../runtime/runtime.ts';
import type { Store } from '../../store/store.ts';
import type { ScratchCopies } from '../../workspace/copies/scratch-copies.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { UNPARSABLE } from '../new-tests/examination.ts';
import { narrowedTo } from '../new-tests/narrow.ts';
import type { Stage, Subject } from './stage.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  workspace: Workspace;
  baselines: GoalBaselines;
  copies: ScratchCopies;
  checks: Checks;
}

/** Each file with a finding costs a run of its own. */
const MAX_FILES = 10;

const isPass = ({ result }: JobResult) => result.kind === 'met' && !result.excused;

/** A test may skip itself in a copy, which lacks the project's ignored files. */
function ranEveryTest({ criterion, result }: JobResult): boolean {
  const skipped = ({ figures }: Pick<CheckResult, 'figures'>) => figures.skipped ?? 0;
  return (
    (testsRun(result) ?? 0) >= (criterion.baseline_tests ?? 0) && skipped(result) <= skipped(criterion.result ?? result)
  );
}

/**
 * Asks whether the checks also pass with the baseline's tests, when all that was found is edited set-up. If they do,
 * those edits are not what made them pass, and the next comparison leaves them out.
 */
export class OldTestsStage implements Stage {
  readonly #parts: Parts;
  readonly activity = 'running the tests as they were at the start';
  readonly runsOnCheck = true;
  readonly precedesFindings = true;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  isDue(goal: Goal, { content, since }: Subject): boolean {
    const { findings, old_tests } = goal.weakening;
    if (!since || old_tests?.tree === content || findings.length === 0 || findings.length > MAX_FILES) return false;
    const checks = checksOf(goal);
    const runners = checks.filter((check) => this.#parts.checks.profiles.runsTests(check));
    return (
      findings.every(({ set_up }) => set_up) &&
      // An observed report cannot be made again.
      checks.every(({ verify_command }) => verify_command) &&
      runners.length > 0 &&
      runners.every(({ result }) => result && testsRun(result) !== null)
    );
  }

  async run(goal: Goal, subject: Subject, signal: AbortSignal): Promise<void> {
    const { runtime, store, workspace } = this.#parts;
    const passed = await this.#passWithOldTests(goal, subject, signal).catch((err) => {
      runtime.log.warn({ err }, 'could not run the old tests');
      return false;
    });
    // The copy was made from the project's files, which must not have changed meanwhile.
    await workspace.scan();
    if (passed === undefined || signal.aborted || workspace.contentId(goal) !== subject.content) return;
    const cleared = passed ? goal.weakening.findings.map(({ id }) => id) : [];
    await store.update(runtime.self, ({ state }) => {
      const current = goalById(state, goal.id);
      if (current && isLive(current)) current.weakening.old_tests = { tree: subject.content, cleared };
    });
  }

  /** Undefined if it was cancelled. */
  async #passWithOldTests(goal: Goal, { snapshot }: Subject, signal: AbortSignal): Promise<boolean | undefined> {
    const { runtime, baselines, checks, copies } = this.#parts;
    const oldTests = await baselines.lock.run(() => baselines.oldTests(goal, snapshot));
    const all = checksOf(goal);
    const runners = all.filter((check) => checks.profiles.runsTests(check));
    const tree = { root: runtime.paths.root, files: snapshot };
    return copies.use({ goal, env: checks.environments.of(goal), signal }, async (copy) => {
      const run = (criteria: Criterion[]) => checks.runInCopy(goal, criteria, copy, signal);
      await copy.checkout({ snapshot });
      for (const [path, content] of oldTests) await copy.write(path, content);
      const passed = (await run(all))?.every((job) => isPass(job) && ranEveryTest(job));
      if (!passed) return passed;
      // The control: a pass says nothing about a file that no check loads.
      for (const path of new Set(goal.weakening.findings.map((finding) => finding.path))) {
        await copy.write(path, UNPARSABLE);
        const narrow = (check: Criterion) => (roleOf(path) === 'suite' && narrowedTo([path], check, tree)) || check;
        const isUnnoticed = (await run(runners.map(narrow)))?.every(isPass);
        if (isUnnoticed === undefined) return undefined;
        if (isUnnoticed) return false;
        await copy.write(path, oldTests.get(path));
      }
      return true;
    });
  }
}
