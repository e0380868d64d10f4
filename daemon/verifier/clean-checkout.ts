import { refused } from '../../shared/errors.ts';
import { Git } from '../../shared/git-command.ts';
import { checksOf, isStartOpen } from '../../shared/goal/queries.ts';
import type { Criterion, Goal } from '../../shared/goal/schema.ts';
import type { Result } from '../../shared/rpc/methods.ts';
import type { Checks } from '../checks/checks.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { resolveCommit } from '../workspace/copies/repositories.ts';
import type { Copy, ScratchCopies } from '../workspace/copies/scratch-copies.ts';

export interface CleanCheckoutParts {
  runtime: Runtime;
  checks: Checks;
  copies: ScratchCopies;
}

/** A run in a copy gives way to the agent's own tests, and is then made again. */
const ATTEMPTS = 3;

/** Runs the goal's commands on a commit alone. It records nothing, since the commit need not be the goal's tree. */
export async function checkCommit(
  { checks, copies }: CleanCheckoutParts,
  goal: Goal,
  commit: string,
  signal: AbortSignal,
): Promise<Omit<Result<'goal.verify'>, 'has_uncommitted_changes'>> {
  const commands = checksOf(goal).filter(({ verify_command }) => verify_command);
  if (commands.length === 0) {
    throw refused('The goal has no command to run. Add one with `goalctl criterion add DESCRIPTION --check CMD`.');
  }

  /** Under `--no-new-failures`, a run can be judged only once it is known what failed at the start. */
  async function withStart(check: Criterion, copy: Copy): Promise<Criterion> {
    if (!goal.no_new_failures || !isStartOpen(check)) return check;
    const { tree } = check.start;
    const isNeeded = tree && checks.profiles.hasRunner(check);
    if (isNeeded) await copy.checkout({ saved: tree });
    const [run] = (isNeeded && (await checks.runInCopy(goal, [check], copy, signal))) || [];
    return { ...check, start: { ...check.start, state: 'unexamined', tests: run?.result.tests } };
  }

  async function run(copy: Copy) {
    const judged: Criterion[] = [];
    for (const check of commands) judged.push(await withStart(check, copy));
    for (let attempt = 0; attempt < ATTEMPTS && !signal.aborted; attempt++) {
      await copy.checkout({ rev: commit });
      const runAll = (areFinal: boolean) =>
        checks.runInCopy(
          goal,
          judged.filter(({ final }) => final === areFinal),
          copy,
          signal,
        );
      const ordinary = await runAll(false);
      const final = ordinary?.every(({ result }) => result.kind === 'met') ? await runAll(true) : [];
      const results = ordinary && final && [...ordinary, ...final];
      if (results) return new Map(results.map(({ criterion, result }) => [criterion.id, result]));
    }
    throw refused("The agent's own tests kept interrupting the checks. Try again when it is idle, or pause the goal.");
  }

  const results = await copies.use({ goal, env: checks.environments.of(goal), signal }, run);
  const criteria = goal.criteria.map(({ id, description, final }) => {
    const result = results.get(id);
    if (!result) return { id, description, final, result: null };
    const { kind, reason, exit_code, figures, excerpt, log, duration_ms } = result;
    return { id, description, final, result: { kind, reason, exit_code, figures, excerpt, log, duration_ms } };
  });
  return { commit, passed: commands.every(({ id }) => results.get(id)?.kind === 'met'), criteria };
}

/** The same, for a revision that a user names. */
export async function checkRevision(
  parts: CleanCheckoutParts,
  goal: Goal,
  rev: string,
  signal: AbortSignal,
): Promise<Result<'goal.verify'>> {
  const { paths, env } = parts.runtime;
  const checked = await checkCommit(parts, goal, await resolveCommit(paths.root, rev, env), signal);
  const git = new Git(paths.root, env);
  const isHead = checked.commit === (await git.line(['rev-parse', 'HEAD']));
  const changes = isHead && (await git.line(['status', '--porcelain', '--', '.', ':(exclude).goald']));
  return { ...checked, has_uncommitted_changes: !!changes };
}
