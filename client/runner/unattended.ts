import { refused } from '../../shared/errors.ts';
import { withoutGitLocations } from '../../shared/git-command.ts';
import { MINUTE } from '../../shared/goal/limits.ts';
import { runProcess } from '../../shared/process.ts';
import type { Env } from '../../shared/project/paths.ts';
import { clip, oneLine } from '../../shared/text.ts';

const TIMEOUT_MS = 10 * MINUTE;

/** Runs git or gh with the user's settings and hooks. Gives the output, or throws the complaint. Nobody is there to answer a question. */
export async function runUnattended(argv: string[], cwd: string, env: Env, input?: string): Promise<string> {
  let [output, complaint] = ['', ''];
  const end = await runProcess(argv, {
    cwd,
    input,
    env: { ...withoutGitLocations(env), GIT_TERMINAL_PROMPT: '0', GH_PROMPT_DISABLED: '1' },
    signal: AbortSignal.timeout(TIMEOUT_MS),
    onStdout: (chunk) => {
      output += chunk;
    },
    onStderr: (chunk) => {
      complaint += chunk;
    },
  });
  if (end.kind === 'exited' && end.code === 0) return output.trim();
  const why = end.kind === 'not_started' ? `${argv[0]} is not on the PATH` : clip(oneLine(complaint || output), 2_000);
  throw refused(`\`${argv.slice(0, 3).join(' ')}\` failed: ${why}`);
}
