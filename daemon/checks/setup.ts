import { refused } from '../../shared/errors.ts';
import { Reaper } from '../../shared/processes/reaper.ts';
import { UNDER_CHECK } from '../../shared/project/environment.ts';
import { tellingLines } from '../../shared/reports/runner-output.ts';
import { clip, showCommand } from '../../shared/text.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { SetupRunner } from '../workspace/copies/scratch-copies.ts';
import { runCommand } from './command.ts';

const TIMEOUT_MS = 20 * 60_000;
const EXCERPT_BYTES = 1_500;

/** Runs a scratch copy's `setup` as a check is run, so that nothing of it outlives a cancel or the daemon. */
export function setupRunner({ clock, paths, secrets, log }: Runtime): SetupRunner {
  return async (command, { cwd, env, signal }) => {
    const reaper = new Reaper();
    const options = { cwd, signal, clock, reaper, timeoutMs: TIMEOUT_MS, lowPriority: false };
    const run = runCommand(command, { ...options, env: { ...env, [UNDER_CHECK]: paths.root } });
    const { end, text } = await run.finally(() => reaper.close());
    signal.throwIfAborted();
    if (end.kind === 'exited' && end.code === 0) return;
    const why = end.kind === 'exited' ? `exit ${end.code}` : end.why;
    const excerpt = tellingLines(await secrets.mask(text), EXCERPT_BYTES);
    log.warn({ command, why, excerpt }, 'setup failed');
    const lead = `The setup \`${clip(showCommand(command), 300)}\` failed in the scratch copy (${why}), so no check ran there.`;
    const advice = 'Mend it, or set the goal with --setup and a command that installs what the checks need.';
    throw refused([lead, excerpt, advice].filter(Boolean).join('\n'));
  };
}
