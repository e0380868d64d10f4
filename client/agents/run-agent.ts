import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { PassThrough } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import { type ProcessEnd, type ProcessOptions, runProcess } from '../../shared/process.ts';
import type { Env } from '../../shared/project/paths.ts';
import type { Account, Agent, Launch } from './agent.ts';
import { runMarked } from './marked-processes.ts';

export interface RunOptions {
  cwd: string;
  env: Env;
  signal: AbortSignal;
  /** With a mark, nothing that the host started outlives it. */
  mark?: string;
  /** What the host's events say is added to this. */
  account: Account;
  onEvent(): void;
}

/** These tell a host that it runs inside another session. Its sign-in stays. */
const SESSION_VARIABLES =
  /^(CLAUDECODE|CLAUDE_(PID|PROJECT_DIR|ENV_FILE|PLUGIN_\w+|CODE_(SESSION_\w+|ENTRYPOINT|SSE_PORT))|CODEX_(THREAD|SESSION)_ID|GEMINI_(CLI|CWD|PROJECT_DIR|SESSION_ID|CLI_IDE_\w+)|COPILOT_(CLI|AGENT_SESSION_ID|PROJECT_DIR|HOOK_DIR|LOADER_PID|PLUGIN_(ROOT|DATA))|GOALD_HOST_PID|PI_SESSION_\w+|OPENCODE(_PID|_SESSION_ID)?)$/;

const STDERR_CHARS = 2_000;
const MAX_LINE_CHARS = 2 ** 24;

/** Why a program gave no answer. Undefined if it exited with 0. */
export function describeFailure(program: string, end: ProcessEnd, stderr: string): string | undefined {
  if (end.kind === 'not_started') {
    return end.errorCode === 'ENOENT' ? `${program} is not on the PATH` : `${program} did not start (${end.errorCode})`;
  }
  if (end.kind === 'exited' && end.code === 0) return undefined;
  const how = end.kind === 'exited' ? `exited with ${end.code}` : `was ended by ${end.signal}`;
  // A program that is killed from outside has not said why.
  const said = end.kind === 'signalled' && /KILL|TERM/.test(end.signal) ? '' : stripVTControlCharacters(stderr).trim();
  return [`${program} ${how}`, said].filter(Boolean).join(': ');
}

/** The last whole lines, since a secret that is cut in two could no longer be masked. */
export const keepTail = (text: string): string =>
  text.length > STDERR_CHARS ? text.slice(-STDERR_CHARS).replace(/^.*/, '') : text;

/** Gives each whole line of a stream's chunks to `onLine`. Not readline, which also splits inside a JSON string. */
function lineSplitter(onLine: (line: string) => void): (chunk: Buffer) => void {
  const decoder = new StringDecoder();
  let unfinished = '';
  return (chunk) => {
    const lines = decoder.write(chunk).split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop()?.slice(0, MAX_LINE_CHARS) ?? '';
    lines.forEach(onLine);
  };
}

/** Runs a host to its end. If it does not exit with 0, this says how it ended. */
export async function runAgent(agent: Agent, launch: Launch, options: RunOptions): Promise<string | undefined> {
  for (const [path, content] of Object.entries(launch.files ?? {})) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode: 0o600 });
  }
  const { account, signal } = options;
  const readEvent = agent.createReader();
  const stdin = new PassThrough().on('error', () => {});
  stdin.write(launch.input);
  if (!launch.respond) stdin.end();
  let stderr = '';

  const onStdout = lineSplitter((line) => {
    try {
      const event = JSON.parse(line) as never;
      launch.respond?.(event, stdin);
      launch.react?.(event);
      account.session ??= launch.session;
      readEvent(event, account);
    } catch {
      // Hosts also print warnings among their events.
    }
    options.onEvent();
  });
  const readWarnings = lineSplitter((line) => agent.readWarning?.(line, account) && options.onEvent());

  const inherited = Object.entries(options.env).filter(([name]) => !SESSION_VARIABLES.test(name));
  const argv = [agent.program, ...launch.args];
  const start: ProcessOptions = {
    cwd: options.cwd,
    env: { ...Object.fromEntries(inherited), PWD: options.cwd, ...launch.env },
    input: stdin,
    signal,
    onStdout,
    onStderr(chunk) {
      stderr = keepTail(stderr + chunk);
      readWarnings(chunk);
    },
  };
  const end = await (options.mark
    ? runMarked(argv, options.mark, { ...start, endsByKill: launch.endsByKill })
    : runProcess(argv, start));
  onStdout(Buffer.from('\n'));
  return describeFailure(agent.program, end, stderr);
}
