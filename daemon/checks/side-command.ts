import { Reaper } from '../../shared/processes/reaper.ts';
import { UNDER_CHECK } from '../../shared/project/environment.ts';
import { tellingLines } from '../../shared/reports/runner-output.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { type CommandOptions, runCommand } from './command.ts';

const EXCERPT_BYTES = 1_500;

/**
 * Runs a command of the user's that is no check, such as a set-up or a commit with its hooks. Nothing of it outlives a
 * cancel or the daemon. Gives how it failed, if it did.
 */
export async function runSideCommand(
  { clock, paths, secrets }: Runtime,
  command: string,
  { env, ...options }: Pick<CommandOptions, 'cwd' | 'env' | 'signal' | 'timeoutMs' | 'mayNeedCleanUp'>,
): Promise<{ why: string; excerpt: string } | undefined> {
  const reaper = new Reaper();
  const marked = { ...env, [UNDER_CHECK]: paths.root };
  const run = runCommand(command, { ...options, clock, reaper, lowPriority: false, env: marked });
  const { end, text } = await run.finally(() => reaper.close());
  options.signal.throwIfAborted();
  if (end.kind === 'exited' && end.code === 0) return undefined;
  const why = end.kind === 'exited' ? `exit ${end.code}` : end.why;
  return { why, excerpt: tellingLines(await secrets.mask(text), EXCERPT_BYTES) };
}
