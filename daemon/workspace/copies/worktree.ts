import { mkdirSync } from 'node:fs';
import { Git, withoutGitLocations } from '../../../shared/git-command.ts';
import type { Goal } from '../../../shared/goal/schema.ts';
import type { Env, Paths } from '../../../shared/project/paths.ts';
import { removeAll } from '../../../shared/project/remove-all.ts';
import { copyIncluded, targetBetween } from './checkout.ts';
import { provideDependencies } from './dependencies.ts';
import { movedText } from './files.ts';
import type { CopyRequest, SetupRunner } from './scratch-copies.ts';

/** A command that names the user's checkout by its full path would check that, and not the run's work. */
function relocateCommands(goal: Goal, relocate: (command: string) => string): void {
  goal.setup &&= relocate(goal.setup);
  for (const criterion of goal.criteria) {
    criterion.verify_command &&= relocate(criterion.verify_command);
    criterion.serve &&= relocate(criterion.serve);
  }
}

/** Gives a run's new worktree its ignored files and its dependencies. Gives the environment for its checks. */
export async function setUpWorktree(
  { root, state }: Paths,
  checkout: string,
  { goal, env: given, signal }: CopyRequest,
  runSetup: SetupRunner,
): Promise<Env> {
  const target = await targetBetween(checkout, root, withoutGitLocations(given), signal);
  const spare = `${state}/tools`;
  await removeAll(spare);
  mkdirSync(spare, { recursive: true, mode: 0o700 });
  await copyIncluded(target, `${spare}/git`);
  const { env } = await provideDependencies({
    ...target,
    goal,
    spare,
    paths: await new Git(target.top.to, given).records(['ls-files', '-z', '--recurse-submodules']),
    isClean: true,
    runSetup: (command, cwd, env) => runSetup(command, { cwd, env, signal }),
  });
  relocateCommands(goal, (command) => movedText(command, [target.top]));
  return env;
}
