import { checksOf, definitionOf, goalById, isLive } from '../../../shared/goal/queries.ts';
import { subjectOf } from '../../../shared/goal/results.ts';
import type { Criterion, Goal } from '../../../shared/goal/schema.ts';
import { setStart, updateStart } from '../../../shared/goal/start.ts';
import { mendedTests } from '../../../shared/goal/test-history.ts';
import { testId } from '../../../shared/reports/names/stored.ts';
import type { Checks } from '../../checks/checks.ts';
import type { Runtime } from '../../runtime/runtime.ts';
import type { Store } from '../../store/store.ts';
import type { ScratchCopies } from '../../workspace/copies/scratch-copies.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Stage, Subject } from './stage.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  workspace: Workspace;
  checks: Checks;
  copies: ScratchCopies;
}

const DOCUMENT = /\.(md|markdown|rst|adoc)$|(^|\/)(README|CHANGELOG|LICENSE|NOTES|TODO)(\.txt)?$/i;
const SAVED_OUTPUT = /\.(txt|out|tmp)$/;

/**
 * Asks whether the tests that failed at the start fail there again. That costs a run, so it is asked only where the
 * work is an unlikely cause of their pass: no code has changed, or they had failed on their environment.
 */
export class StartConfirmationStage implements Stage {
  readonly #parts: Parts;
  readonly activity = 'running the tests again on a copy of the starting tree';
  readonly runsOnCheck = true;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  isDue(goal: Goal): boolean {
    const failed = failedAtStart(goal);
    return failed.length > 0 && failed.every((check) => this.#isInDoubt(goal, check));
  }

  async run(goal: Goal, _subject: Subject, signal: AbortSignal): Promise<void> {
    const { runtime, store } = this.#parts;
    const passed = await this.#passingAtStart(goal, signal).catch((err): Criterion[] => {
      // The failure that was seen in the project stands.
      runtime.log.warn({ err }, 'could not run the starting tree again');
      return [];
    });
    if (!passed || signal.aborted) return;
    await store.update(runtime.self, (change) => {
      const current = goalById(change.state, goal.id);
      if (!current || !isLive(current)) return;
      for (const asked of failedAtStart(goal)) {
        const check = subjectOf(current, { id: asked.id, definition: definitionOf(asked) });
        if (!check) continue;
        if (!passed.includes(asked)) {
          check.start.confirmed = true;
          continue;
        }
        setStart(check, 'passed');
        const lucky = mendedTests(check);
        check.start.passed_too.push(...lucky.map(testId));
        if (!check.start.on_environment)
          Object.assign(check, { flaky: true, flaky_tests: [...check.flaky_tests, ...lucky] });
        change.log(current, 'warning', `${check.id} now passes on the starting tree too, so it shows no work`);
      }
      updateStart(change, current);
    });
  }

  #isInDoubt({ changed_files }: Goal, check: Criterion): boolean {
    const { workspace, checks } = this.#parts;
    const { confirmed, tree, on_environment } = check.start;
    const isNoCode = (path: string) => DOCUMENT.test(path) || (SAVED_OUTPUT.test(path) && !workspace.isTracked(path));
    // A final check has yet to pass when this is first asked.
    if (check.result?.kind !== 'met') return false;
    if (confirmed || !tree || !(on_environment || changed_files?.every(isNoCode))) return false;
    return checks.profiles.runsTests(check);
  }

  /** Undefined if it was cancelled. */
  #passingAtStart(goal: Goal, signal: AbortSignal): Promise<Criterion[] | undefined> {
    const { checks, copies } = this.#parts;
    return copies.use({ goal, env: checks.environments.of(goal), signal }, async (copy) => {
      const passed: Criterion[] = [];
      for (const check of failedAtStart(goal)) {
        await copy.checkout({ saved: check.start.tree ?? '' });
        const results = await checks.runInCopy(goal, [check], copy, signal);
        if (!results) return undefined;
        if (results[0]?.result.kind === 'met') passed.push(check);
      }
      return passed;
    });
  }
}

const failedAtStart = (goal: Goal) => checksOf(goal).filter(({ has_failed }) => has_failed);
