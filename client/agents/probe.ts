import { runProcess } from '../../shared/process.ts';
import type { Env } from '../../shared/project/paths.ts';
import { findOnPath } from '../setup/install-target.ts';
import { describeFailure, keepTail } from './run-agent.ts';

const ANSWER_MS = 30_000;

/** Runs a short command outside any project. `failure` is set unless it exits with 0. */
export async function probe(argv: string[], env: Env): Promise<{ stdout: string; stderr: string; failure?: string }> {
  let [stdout, stderr] = ['', ''];
  const end = await runProcess(argv, {
    cwd: '/',
    env,
    signal: AbortSignal.timeout(ANSWER_MS),
    onStdout(chunk) {
      stdout += chunk;
    },
    onStderr(chunk) {
      stderr = keepTail(stderr + chunk);
    },
  });
  return { stdout, stderr, failure: describeFailure(argv[0] ?? '', end, stderr) };
}

/** Why a sandbox that is built on bubblewrap cannot work here. macOS has a sandbox of its own. */
export async function whyNoBubblewrap(env: Env, ...alsoNeeded: string[]): Promise<string | undefined> {
  if (process.platform === 'darwin') return undefined;
  const missing = ['bwrap', ...alsoNeeded].filter((program) => !findOnPath(program, env));
  if (missing.length > 0)
    return `its sandbox needs ${missing.join(' and ').replace('bwrap', 'bubblewrap')}, which you can install`;
  const { failure } = await probe(['bwrap', '--ro-bind', '/', '/', '--unshare-all', '/bin/sh', '-c', ':'], env);
  return failure && `its sandbox cannot work on this machine (${failure})`;
}
