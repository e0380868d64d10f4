import { type ChildProcess, spawn } from 'node:child_process';
import type { Logger } from 'pino';
import type { Env } from '../project/paths.ts';

const AWAIT_DEATH = 'while read -r line; do last=$line; done; [ -z "$last" ] ||';

/** Every user can read a process's arguments, so a secret goes by stdin. */
const PASSING = { argument: 'exec "$@" "$last" </dev/null', stdin: 'printf %s "$last" | exec "$@"' };

interface Options {
  log?: Logger;
  passesBy?: keyof typeof PASSING;
}

/** Runs a command once this process is gone, even if it was killed outright: that closes the pipe that a shell reads. */
export class AfterDeath {
  readonly #shell: ChildProcess;

  constructor(command: string[], env: Env, { log, passesBy = 'argument' }: Options = {}) {
    this.#shell = spawn('/bin/sh', ['-c', `${AWAIT_DEATH} ${PASSING[passesBy]}`, 'goald-after-death', ...command], {
      cwd: '/',
      env,
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    this.#shell.on('error', (err) => log?.warn({ err }, 'nothing will run after a killed daemon'));
    this.#shell.stdin?.on('error', () => {});
  }

  /** Gives the command its last argument, in place of any earlier one. While that is empty, nothing will run. */
  setArgument(argument: string): void {
    this.#shell.stdin?.write(`${argument}\n`);
  }

  /** Has the shell go on as if this process were gone. */
  close(): void {
    this.#shell.stdin?.end();
  }

  cancel(): void {
    this.#shell.kill('SIGKILL');
  }
}
