import { messageOf } from '../../../shared/errors.ts';
import { isProvisional } from '../../../shared/goal/excuses.ts';
import { checksOf, definitionOf, goalById, isLive, isStartOpen } from '../../../shared/goal/queries.ts';
import { applyResult, subjectOf } from '../../../shared/goal/results.ts';
import type { Criterion, Goal } from '../../../shared/goal/schema.ts';
import { keepStartingFigures, keepStartingTests, setStart, updateStart } from '../../../shared/goal/start.ts';
import { newFailures } from '../../../shared/reports/names/stored.ts';
import { clip, oneLine } from '../../../shared/text.ts';
import type { Checks } from '../../checks/checks.ts';
import { isBuildOutput, isProvidedByProject, lacksTests } from '../../checks/dependencies.ts';
import type { JobResult } from '../../checks/job.ts';
import type { Runtime } from '../../runtime/runtime.ts';
import type { Store } from '../../store/store.ts';
import type { SavedTrees } from '../../workspace/copies/saved-trees.ts';
import type { Copy, ScratchCopies } from '../../workspace/copies/scratch-copies.ts';
import type { Stage, Subject } from './stage.ts';

interface Parts {
  runtime: Runtime;
  store: Store;
  checks: Checks;
  savedTrees: SavedTrees;
  copies: ScratchCopies;
}

/** `whyNot`: the start could not be judged, and so counts as passed. */
interface Answer {
  criterion: Criterion;
  result?: JobResult['result'];
  lackedTests?: boolean;
  whyNot?: string;
}

/** A start that failed for want of a module is in doubt, unless the project has since written that module. */
function openChecks(goal: Goal, { snapshot, content }: Subject, root: string): Criterion[] {
  const isShown =
    goal.green_is_done || goal.new_tests || checksOf(goal).some((check) => check.has_failed && !check.final);
  // A final check is costly, so its start is examined only once it passes, and only if nothing else shows the work.
  const matters = ({ final, result }: Criterion) =>
    !final || (!isShown && result?.kind === 'met' && result.tree === content);
  const isInDoubt = (name: string) => !isProvidedByProject(name, snapshot) || isBuildOutput(name, root, snapshot);
  return checksOf(goal).filter((check) => {
    const { missing } = check.start;
    if (check.result?.kind === 'met' && isProvisional(goal, check, check.result)) return true;
    return matters(check) && (isStartOpen(check) || (missing && isInDoubt(missing)));
  });
}

/** Asks whether the work did it, for the checks whose start could not be judged in the project itself. */
export class StartStage implements Stage {
  readonly #parts: Parts;
  readonly activity = 'running the checks on a copy of the starting tree';
  readonly runsOnCheck = true;
  readonly precedesFindings = true;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  isDue(goal: Goal, subject: Subject): boolean {
    return openChecks(goal, subject, this.#parts.runtime.paths.root).length > 0;
  }

  async run(goal: Goal, subject: Subject, signal: AbortSignal): Promise<void> {
    const { runtime, store, checks, copies } = this.#parts;
    const open = openChecks(goal, subject, this.#parts.runtime.paths.root);
    const runnable = open.filter(({ verify_command, start }) => verify_command && start.tree);
    let answers: Answer[] | undefined = [];
    try {
      const env = checks.environments.of(goal);
      const examine = (copy: Copy) => this.#examine(goal, runnable, subject, copy, signal);
      if (runnable.length > 0) answers = await copies.use({ goal, env, signal }, examine);
    } catch (error) {
      answers = runnable.map((criterion) => ({ criterion, whyNot: messageOf(error) }));
    }
    if (!answers || signal.aborted) return;
    const whyNot = 'the tree changed before its first result';
    const all = [
      ...answers,
      ...open.filter((check) => !runnable.includes(check)).map((criterion) => ({ criterion, whyNot })),
    ];
    await store.update(runtime.self, (change) => {
      const current = goalById(change.state, goal.id);
      if (!current || !isLive(current)) return;
      for (const answer of all) {
        const check = subjectOf(current, { id: answer.criterion.id, definition: definitionOf(answer.criterion) });
        const note = check && record(check, answer);
        if (note) change.log(current, 'warning', note);
        if (check?.result?.excused) applyResult(change, current, check, check.result);
      }
      updateStart(change, current);
    });
  }

  /** Undefined if it was cancelled. */
  async #examine(goal: Goal, criteria: Criterion[], subject: Subject, copy: Copy, signal: AbortSignal) {
    const { checks, savedTrees } = this.#parts;
    const results: JobResult[] = [];
    for (const tree of new Set(criteria.flatMap(({ start }) => start.tree ?? []))) {
      await copy.checkout({ saved: tree });
      const found = await checks.runInCopy(
        goal,
        criteria.filter(({ start }) => start.tree === tree),
        copy,
        signal,
      );
      if (!found) return undefined;
      results.push(...found);
    }
    const failed = results
      .filter(({ result }) => result.kind !== 'met' || result.excused)
      .map(({ criterion }) => criterion);
    if (failed.length === 0) return results;
    // The copy may lack something that the project has. A failure counts only if the copy passes with the work.
    await copy.checkout({ snapshot: subject.snapshot });
    const added = (await savedTrees.changes(goal.id, failed[0]?.start.tree ?? '', subject.snapshot)).filter(
      ({ kind }) => kind === 'added',
    );
    const startingFiles = new Map(subject.snapshot);
    for (const { path } of added) startingFiles.delete(path);
    const controls = await checks.runInCopy(goal, failed, copy, signal);
    return (
      controls &&
      results.map((each): Answer => {
        const control = controls.find(({ criterion }) => criterion === each.criterion)?.result;
        if (control && failsOnlyInCopy(each.criterion, control)) {
          return { criterion: each.criterion, whyNot: 'some tests fail in a scratch copy that pass in the project' };
        }
        if (!control || control.kind === 'met')
          return { ...each, lackedTests: lacksTests(each.criterion, each.result, startingFiles) };
        return {
          criterion: each.criterion,
          whyNot: `it fails in a scratch copy even with the work (${control.reason})`,
        };
      })
    );
  }
}

/** A copy that makes tests fail by itself cannot say which of them failed at the start, and may be excused. */
function failsOnlyInCopy({ result }: Criterion, control: JobResult['result']): boolean {
  if (control.kind !== 'met' || !control.excused || !control.tests) return false;
  return !result?.tests || newFailures(control.tests, result.tests).count > 0;
}

/** Gives the warning for the user, if the start could not be judged. */
function record(check: Criterion, { result, lackedTests, whyNot }: Answer): string | undefined {
  if (result) {
    keepStartingFigures(check, result);
    keepStartingTests(check, result);
    setStart(check, result.kind === 'met' ? 'passed' : 'failed', { lacked_tests: lackedTests ?? false });
    return undefined;
  }
  const reason = clip(oneLine(whyNot ?? ''), 400);
  setStart(check, 'unexamined', { reason });
  return `Could not examine how ${check.id} stood at the start: ${reason}`;
}
