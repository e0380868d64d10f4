import { checksOf, definitionOf, goalById, isLive } from '../../../shared/goal/queries.ts';
import { subjectOf } from '../../../shared/goal/results.ts';
import type { Criterion, Goal } from '../../../shared/goal/schema.ts';
import { setStart, updateStart } from '../../../shared/goal/start.ts';
import { mendedTests } from '../../../shared/goal/test-history.ts';
import { testId } from '../../../shared/reports/names/stored.ts';
import type { Checks } from '../../checks/checks.ts';
import { filesOfTest } from '../../integrity/failed-test-files.ts';
import { roleOf } from '../../integrity/scope/conventions.ts';
import type { Runtime } from '../../runtime/runtime.ts';
import type { Store } from '../../store/store.ts';
import type { ScratchCopies } from '../../workspace/copies/scratch-copies.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { narrowedTo } from '../new-tests/narrow.ts';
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

/** The most that a Stop waits for one failed test to be run again. */
const SAMPLE_MS = 15_000;

/**
 * Asks whether the tests that failed at the start fail there again. The whole check is run only where the work is an
 * unlikely cause of their pass: no code has changed, they had failed on their environment, or the file of one failed
 * test passes there by itself.
 */
export class StartConfirmationStage implements Stage {
  readonly #parts: Parts;
  /** For each goal, the checks of which one file has been tried. */
  readonly #sampled = new Map<string, string[]>();
  readonly activity = 'running the tests again on a copy of the starting tree';
  readonly runsOnCheck = true;

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.runtime.bus.on('commit', ({ state }) => {
      for (const id of this.#sampled.keys()) if (!isLive(goalById(state, id))) this.#sampled.delete(id);
    });
  }

  isDue(goal: Goal): boolean {
    const failed = failedAtStart(goal);
    const isOpen = (check: Criterion) =>
      this.#isUnconfirmed(check) && (this.#isInDoubt(goal, check) || this.#mayBeSampled(goal, check));
    return failed.length > 0 && failed.every(isOpen);
  }

  async run(goal: Goal, subject: Subject, signal: AbortSignal): Promise<void> {
    const { runtime, store } = this.#parts;
    // Whatever goes wrong, the failure that was seen in the project stands.
    const warn = (err: unknown) => runtime.log.warn({ err }, 'could not run the starting tree again');
    const isSuspect = await this.#samplesPass(goal, subject, signal).catch(warn);
    if (signal.aborted) return;
    if (!isSuspect) {
      this.#sampled.set(goal.id, failedAtStart(goal).map(definitionOf));
      return;
    }
    const passed = await this.#passingAtStart(goal, failedAtStart(goal), signal).catch((err): Criterion[] => {
      warn(err);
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

  /** A final check has yet to pass when this is first asked. */
  #isUnconfirmed(check: Criterion): boolean {
    const { confirmed, tree } = check.start;
    return check.result?.kind === 'met' && !confirmed && !!tree && this.#parts.checks.profiles.runsTests(check);
  }

  #isInDoubt({ changed_files }: Goal, { start }: Criterion): boolean {
    const { workspace } = this.#parts;
    const isNoCode = (path: string) => DOCUMENT.test(path) || (SAVED_OUTPUT.test(path) && !workspace.isTracked(path));
    return start.on_environment || !!changed_files?.every(isNoCode);
  }

  /** It is not by luck that a test cannot be loaded. */
  #mayBeSampled(goal: Goal, check: Criterion): boolean {
    const failed = check.start.tests?.failed ?? [];
    const mayBeLuck = !check.start.missing && failed.length > 0 && failed.every(({ cause }) => cause !== 'load');
    return mayBeLuck && !this.#sampled.get(goal.id)?.includes(definitionOf(check));
  }

  /** Whether, for each check that is not in doubt already, the file of one mended test passes on the starting tree. */
  async #samplesPass(goal: Goal, { snapshot }: Subject, signal: AbortSignal): Promise<boolean> {
    const tree = { root: this.#parts.runtime.paths.root, files: snapshot };
    const isOldSuite = (path: string) => roleOf(path) === 'suite' && !goal.weakening.added_tests.includes(path);
    const suites = [...snapshot.keys()].filter(isOldSuite);
    const samples: Criterion[] = [];
    for (const check of failedAtStart(goal).filter((each) => !this.#isInDoubt(goal, each))) {
      const [name] = mendedTests(check);
      const files = name ? await filesOfTest(name, suites, tree) : [];
      const sample = narrowedTo(files, check, tree);
      if (!sample) return false;
      samples.push({ ...sample, verify_pattern: null, verify_expect: null });
    }
    if (samples.length === 0) return true;
    const inTime = AbortSignal.any([signal, AbortSignal.timeout(SAMPLE_MS)]);
    return (await this.#passingAtStart(goal, samples, inTime))?.length === samples.length;
  }

  /** Undefined if it was cancelled. */
  #passingAtStart(goal: Goal, criteria: Criterion[], signal: AbortSignal): Promise<Criterion[] | undefined> {
    const { checks, copies } = this.#parts;
    return copies.use({ goal, env: checks.environments.of(goal), signal }, async (copy) => {
      const passed: Criterion[] = [];
      for (const check of criteria) {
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
