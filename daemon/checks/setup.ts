import { refused } from '../../shared/errors.ts';
import { clip, showCommand } from '../../shared/text.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type { SetupRunner } from '../workspace/copies/scratch-copies.ts';
import { runSideCommand } from './side-command.ts';

const TIMEOUT_MS = 20 * 60_000;

/** Runs `setup` in a scratch copy, or in a run's worktree. */
export function setupRunner(runtime: Runtime, place = 'the scratch copy'): SetupRunner {
  return async (command, options) => {
    const failure = await runSideCommand(runtime, command, { ...options, timeoutMs: TIMEOUT_MS });
    if (!failure) return;
    const { why, excerpt } = failure;
    runtime.log.warn({ command, why, excerpt }, 'setup failed');
    const lead = `The setup \`${clip(showCommand(command), 300)}\` failed in ${place} (${why}), so no check ran there.`;
    const advice = 'Mend it, or set the goal with --setup and a command that installs what the checks need.';
    throw refused([lead, excerpt, advice].filter(Boolean).join('\n'));
  };
}
