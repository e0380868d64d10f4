import { messageOf } from '../../../shared/errors.ts';
import { updateImplicitCriteria } from '../../../shared/goal/authoring.ts';
import { needsNewTests, recordNewTests } from '../../../shared/goal/new-tests.ts';
import { checksOf, goalById, isLive } from '../../../shared/goal/queries.ts';
import type { TestPlace } from '../../../shared/goal/review.ts';
import type { Criterion, Goal } from '../../../shared/goal/schema.ts';
import { clip, oneLine } from '../../../shared/text.ts';
import type { Checks } from '../../checks/checks.ts';
import { readFile } from '../../integrity/disk.ts';
import { roleOf } from '../../integrity/scope/conventions.ts';
import { languageOf } from '../../integrity/syntax/languages.ts';
import type { Runtime } from '../../runtime/runtime.ts';
import type { Store } from '../../store/store.ts';
import type { SavedTrees } from '../../workspace/copies/saved-trees.ts';
import type { ScratchCopies } from '../../workspace/copies/scratch-copies.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { type Answer, answerOf, examine, type SourceFile } from '../new-tests/examination.ts';
import { narrowedTo } from '../new-tests/narrow.ts';
import { belongsToTests, withoutChange } from '../new-tests/split.ts';
import type { Stage, Subject } from './stage.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  workspace: Workspace;
  savedTrees: SavedTrees;
  copies: ScratchCopies;
  checks: Checks;
}

/** The new tests by name. A file whose new tests goald cannot name, or whose change was approved, stands as one test. */
function testsAmong(goal: Goal, changed: string[]): TestPlace[] {
  const named = goal.weakening.new_tests.filter(({ path }) => changed.includes(path));
  if (named.length > 0) return named;
  const { added_tests, approved } = goal.weakening;
  const mayHoldNewTest = (path: string) =>
    !languageOf(path) || added_tests.includes(path) || approved.some((each) => each.path === path);
  return changed
    .filter((path) => roleOf(path) === 'suite' && mayHoldNewTest(path))
    .map((path) => ({ path, name: '', line: 1 }));
}

/** Asks whether the new tests fail without the change, where the checks themselves cannot show the work. */
export class NewTestsStage implements Stage {
  readonly #parts: Parts;
  readonly activity = 'running the new tests on the starting source';
  readonly runsOnCheck = true;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Where the answer only informs a sign-off, the agent is let go first. */
  isDue(goal: Goal, { content }: Subject): boolean {
    const informsSignOff = goal.blocked_kind === 'review' && goal.start === 'green';
    return (needsNewTests(goal) || informsSignOff) && goal.new_tests_answer?.tree !== content;
  }

  async run(goal: Goal, subject: Subject, signal: AbortSignal): Promise<void> {
    const { runtime, store, workspace } = this.#parts;
    const answer = await this.#answer(goal, subject, signal);
    // The copy was made from the project's files, which must not have changed meanwhile.
    await workspace.scan();
    if (!answer || signal.aborted || workspace.contentId(goal) !== subject.content) return;
    await store.update(runtime.self, (change) => {
      const current = goalById(change.state, goal.id);
      if (!current || !isLive(current)) return;
      recordNewTests(change, current, { ...answer, tree: subject.content });
      updateImplicitCriteria(current);
    });
  }

  /** Undefined if it was cancelled. */
  async #answer(goal: Goal, { snapshot }: Subject, signal: AbortSignal): Promise<Answer | undefined> {
    const { runtime, checks, copies } = this.#parts;
    const changed = await checks.startingTrees.workSince(goal, goal.starting_tree, snapshot);
    const tests = testsAmong(goal, changed?.filter((path) => snapshot.has(path)) ?? []);
    try {
      if (!changed) throw new Error('the starting tree was not saved');
      if (tests.length === 0) return answerOf('not_shown', 'no test has been added', [], 'unknown');
      const sources = await this.#sourcesAmong(goal, changed);
      if (sources.length === 0) {
        return answerOf('not_shown', 'only tests were changed, so they pass on the starting source', tests, 'passed');
      }
      const whole = this.#testChecks(goal);
      const tree = { root: runtime.paths.root, files: snapshot };
      const files = [...new Set(tests.map(({ path }) => path))];
      const narrowed = whole.map((check) => narrowedTo(files, check, tree) ?? check);
      return await copies.use({ goal, env: checks.environments.of(goal), signal }, async (copy) => {
        const run = (criteria: Criterion[]) => checks.runInCopy(goal, criteria, copy, signal);
        await copy.checkout({ snapshot });
        const answer = await examine({ copy, tests, sources, run }, narrowed);
        if (answer?.outcome !== 'unexamined' || narrowed.every((check) => whole.includes(check))) return answer;
        // Some files of a suite may not pass by themselves, as under a threshold for coverage.
        await copy.checkout({ snapshot });
        return examine({ copy, tests, sources, run }, whole);
      });
    } catch (error) {
      const reason = `could not examine the new tests: ${clip(oneLine(messageOf(error)), 600)}`;
      return answerOf('unexamined', reason, tests, 'unknown');
    }
  }

  /** The checks that run tests, judged by the tests alone and not by a figure such as coverage. */
  #testChecks(goal: Goal): Criterion[] {
    const all = checksOf(goal).filter(({ verify_command }) => verify_command);
    const cheap = all.filter(({ final, start }) => !final || start.lacked_tests);
    const commands = cheap.length > 0 ? cheap : all;
    const runners = commands.filter((check) => this.#parts.checks.profiles.runsTests(check));
    if (commands.length === 0) throw new Error('the goal has no command that runs them');
    const byTestsAlone = { verify_pattern: null, verify_expect: null };
    return (runners.length > 0 ? runners : commands).map((check) => ({ ...check, ...byTestsAlone }));
  }

  async #sourcesAmong(goal: Goal, changed: string[]): Promise<SourceFile[]> {
    const { runtime, savedTrees } = this.#parts;
    const sources: SourceFile[] = [];
    const paths = changed.filter((each) => !belongsToTests(each));
    const starts = await savedTrees.readAll(goal.id, goal.starting_tree ?? '', paths);
    for (const path of paths) {
      const now = readFile(runtime.paths.root, path, Number.POSITIVE_INFINITY).bytes;
      const without = withoutChange(path, starts.get(path), now);
      if (!without || !now || !without.equals(now)) sources.push({ path, without, with: now });
    }
    return sources;
  }
}
