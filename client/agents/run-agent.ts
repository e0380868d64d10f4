import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { type ProcessEnd, runProcess } from '../../shared/process.ts';
import type { Env } from '../../shared/project/paths.ts';
import type { Account, Agent, Launch } from './agent.ts';

export interface RunOptions {
  cwd: string;
  env: Env;
  signal: AbortSignal;
  /** Asked after each event. A reason ends the host, and becomes the account's error. */
  whyEnd?(account: Account): string | undefined;
}

/** These tell a host that it runs inside another session. Its sign-in stays. */
const SESSION_VARIABLES =
  /^(CLAUDECODE|CLAUDE_(PID|PROJECT_DIR|ENV_FILE|PLUGIN_\w+|CODE_(SESSION_\w+|ENTRYPOINT|SSE_PORT))|CODEX_(THREAD|SESSION)_ID|GEMINI_(CLI|CWD|PROJECT_DIR|SESSION_ID|CLI_IDE_\w+)|PI_SESSION_\w+|OPENCODE(_PID|_SESSION_ID)?)$/;

const STDERR_CHARS = 2_000;
const MAX_LINE_CHARS = 2 ** 24;

/** Why a program gave no answer. Undefined if it exited with 0. */
export function describeFailure(program: string, end: ProcessEnd, stderr: string): string | undefined {
  if (end.kind === 'not_started') {
    return end.errorCode === 'ENOENT' ? `${program} is not on the PATH` : `${program} did not start (${end.errorCode})`;
  }
  if (end.kind === 'exited' && end.code === 0) return undefined;
  const how = end.kind === 'exited' ? `exited with ${end.code}` : `was ended by ${end.signal}`;
  return [`${program} ${how}`, stderr.trim()].filter(Boolean).join(': ');
}

/** The last whole lines, since a secret that is cut in two could no longer be masked. */
export const keepTail = (text: string): string =>
  text.length > STDERR_CHARS ? text.slice(-STDERR_CHARS).replace(/^.*/, '') : text;

/** Runs a host to its end, and gives what its events said. */
export async function runAgent(agent: Agent, launch: Launch, options: RunOptions): Promise<Account> {
  for (const [path, content] of Object.entries(launch.files ?? {})) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
  const account: Account = { text: '', tokens: 0, toolCalls: 0 };
  const limit = new AbortController();
  const decoder = new StringDecoder();
  let unfinished = '';
  let stderr = '';

  function readLine(line: string): void {
    try {
      agent.readEvent(JSON.parse(line) as never, account);
    } catch {
      // Hosts also print warnings among their events.
    }
    const reason = options.whyEnd?.(account);
    if (reason) limit.abort(reason);
  }

  const inherited = Object.entries(options.env).filter(([name]) => !SESSION_VARIABLES.test(name));
  const end = await runProcess([agent.program, ...launch.args], {
    cwd: options.cwd,
    env: { ...Object.fromEntries(inherited), PWD: options.cwd, ...launch.env },
    input: launch.input,
    signal: AbortSignal.any([options.signal, limit.signal]),
    onStdout(chunk) {
      const lines = decoder.write(chunk).split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop()?.slice(0, MAX_LINE_CHARS) ?? '';
      lines.forEach(readLine);
    },
    onStderr(chunk) {
      stderr = keepTail(stderr + chunk);
    },
  });
  readLine(unfinished);
  const failure = limit.signal.reason ?? (account.error ? undefined : describeFailure(agent.program, end, stderr));
  return failure ? { ...account, error: { detail: failure } } : account;
}
