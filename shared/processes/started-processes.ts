import { randomInt } from 'node:crypto';
import { resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { sendSignal } from '../process.ts';
import { isProgram } from '../program.ts';
import { AGENT_MARKS } from '../project/environment.ts';
import type { Env } from '../project/paths.ts';
import { type ListedProcess, listProcesses, lockLimitsOf, type PidList, recentPids } from './process-list.ts';
import { GOALD_PROGRAM, SHARED_DAEMON } from './shared-daemons.ts';

/**
 * For each kind of command, the variable that holds its mark and the programs that may outlive it. The variable is a
 * list, so that a command which itself runs goald still owns what the inner commands start.
 */
const KINDS = {
  check: { variable: 'GOALD_CHECK_MARKS', spared: [SHARED_DAEMON] },
  agent: { variable: AGENT_MARKS, spared: [SHARED_DAEMON, GOALD_PROGRAM] },
};
export type CommandKind = keyof typeof KINDS;

const PRLIMIT = '/usr/bin/prlimit';
const KILL_AFTER_MS = 2_000;
/** A process that is stuck in the kernel outlasts SIGKILL. */
const GIVE_UP_AFTER_MS = 10_000;
const MAX_POLL_MS = 50;
const CLEAN_UP_MS = 1_500;
/** dash runs no `trap … EXIT` after a signal, so its script is led to its end by ending one command after another. */
const PLAIN_SHELL = /^(\S*\/)?(da)?sh /;
const PLAIN_SHELL_MS = 5_000;
const CLEAN_UP_POLL_MS = 10;
/** Pids are not used again this soon, so until then a pid that was there at the start needs no look. */
const FRESH_PIDS_MS = 1_000;

/** Whether this machine lets a mark be kept as a limit. */
let hasLimit: boolean | undefined;

const canStart = (program: string, cwd: string, { PATH = '' }: Env) =>
  (program.includes('/') ? [''] : PATH.split(':')).some((folder) => isProgram(resolve(cwd, folder, program)));

const isPlainShell = (each: ListedProcess) => PLAIN_SHELL.test(each.commandLine());

const identityOf = ({ pid, startedAt }: ListedProcess) => `${pid} ${startedAt}`;

/**
 * The processes that one run of a command started. They are known by a random mark that children inherit, so they are
 * found after `setsid` or a double fork, and no other process is taken for one of them.
 */
export class StartedProcesses {
  readonly kind: CommandKind;
  /** Fifteen digits. */
  readonly mark: string;
  /** The steps' process groups, each with whether its leader still runs. */
  readonly #groups = new Map<number, boolean>();
  /** A process that is exiting has lost its mark, and may still hold a port. */
  readonly #known = new Set<string>();
  #before: PidList | undefined;
  #ending: Promise<void> | undefined;

  constructor(kind: CommandKind, mark = String(randomInt(2 ** 47, 2 ** 48 - 1))) {
    this.kind = kind;
    this.mark = mark;
  }

  get groups(): number[] {
    return [...this.#groups.keys()];
  }

  /**
   * How to start a program so that it bears the mark. `env -i` loses a variable, and so does a server that sets its own
   * title, as Redis and nginx do. So on Linux the mark is also the limit on file locks, which the kernel does not enforce.
   */
  marked(argv: string[], cwd: string, env: Env): { argv: string[]; env: Env } {
    this.#before ??= recentPids(FRESH_PIDS_MS / 10);
    // A program that cannot start is started directly, to get the system's own reason.
    hasLimit ??= isProgram(PRLIMIT) && lockLimitsOf('self')[1] === 'unlimited';
    const canLimit = hasLimit && canStart(argv[0] ?? '', cwd, env);
    return {
      argv: canLimit ? [PRLIMIT, `--locks=${this.mark}:`, '--', ...argv] : argv,
      env: { ...env, ...this.variables(env) },
    };
  }

  /** What to add to an environment so that it holds the mark. */
  variables(env: Env): Env {
    const { variable } = KINDS[this.kind];
    return { [variable]: [env[variable], this.mark].filter(Boolean).join(',') };
  }

  addGroup(group: number): void {
    this.#groups.set(group, true);
  }

  /** The id of a group that has emptied may be given to a stranger. */
  noteLeaderEnded(group: number): void {
    if (sendSignal(-group, 0)) this.#groups.set(group, false);
    else this.#groups.delete(group);
  }

  /** Asks them all to end, kills those that do not, and resolves once they are gone. */
  end({ letsCleanUp = false } = {}): Promise<void> {
    this.#ending ??= this.#end(letsCleanUp).catch(() => {
      // The processes cannot be listed, so only the groups are known.
      for (const group of this.groups) sendSignal(-group, 'SIGKILL');
    });
    return this.#ending;
  }

  /**
   * A signal would end a script before its `trap`, and pre-commit before it puts the user's edits back. So only the
   * innermost commands are ended at first, and the programs that started them get time to finish by themselves.
   */
  async #letCleanUp(): Promise<void> {
    const began = performance.now();
    const isLeader = ({ pid }: ListedProcess) => this.#groups.has(pid);
    /** When each process is next asked to end. */
    const dueAt = new Map<string, number>();
    const interrupted = new Set<string>();
    let lastCall = began + CLEAN_UP_MS;
    for (let isFirstLook = true; performance.now() < lastCall + CLEAN_UP_MS; isFirstLook = false) {
      const left = await this.#find();
      if (!isFirstLook && !left.some(isLeader)) return;
      const now = performance.now();
      for (const each of left) {
        const isParent = left.some(({ parent }) => parent === each.pid);
        if (isPlainShell(each)) lastCall = began + PLAIN_SHELL_MS;
        const patience = isFirstLook && !isParent && !isPlainShell(each) ? 0 : CLEAN_UP_MS;
        const due = dueAt.get(identityOf(each)) ?? (isPlainShell(each) ? began + PLAIN_SHELL_MS : now + patience);
        dueAt.set(identityOf(each), due);
        if (now < due) continue;
        // dash reports any signal but SIGINT, and dies of that if a killed daemon has left its output closed.
        const isGentle =
          !interrupted.has(identityOf(each)) && left.some((other) => isPlainShell(other) && other.pid === each.parent);
        interrupted.add(identityOf(each));
        dueAt.set(identityOf(each), isGentle && !isParent ? now + CLEAN_UP_MS : Number.POSITIVE_INFINITY);
        // SIGINT is what Ctrl-C sends, and the signal that tools clean up after.
        sendSignal(each.pid, isParent || isLeader(each) || isGentle ? 'SIGINT' : 'SIGTERM');
      }
      await delay(CLEAN_UP_POLL_MS);
    }
  }

  async #end(letsCleanUp: boolean): Promise<void> {
    if (letsCleanUp) await this.#letCleanUp();
    const began = performance.now();
    let left = await this.#find();
    // Only once, so that the commands with which a script cleans up are left to finish.
    for (const { pid } of left) sendSignal(pid, 'SIGTERM');
    for (let pause = 1; left.length > 0; pause = Math.min(pause * 2, MAX_POLL_MS)) {
      await delay(pause);
      left = await this.#find();
      const waited = performance.now() - began;
      if (waited > KILL_AFTER_MS) for (const { pid } of left) sendSignal(pid, 'SIGKILL');
      if (waited > GIVE_UP_AFTER_MS) return;
    }
  }

  async #find(): Promise<ListedProcess[]> {
    const before = this.#before && performance.now() - this.#before.at < FRESH_PIDS_MS ? this.#before.pids : [];
    const byPid = new Map((await listProcesses(before)).map((each) => [each.pid, each]));
    const { variable: name, spared } = KINDS[this.kind];
    const variable = new RegExp(`\\b${name}=[\\d,]*${this.mark}`);
    const isInGroup = ({ group }: ListedProcess) =>
      this.#groups.has(group) && (this.#groups.get(group) || !byPid.has(group));
    const isShared = (each: ListedProcess) => !isInGroup(each) && spared.some((line) => line.test(each.commandLine()));
    const parentOf = (each: ListedProcess) => byPid.get(each.parent);
    const isUnderShared = (each: ListedProcess): boolean => {
      const parent = parentOf(each);
      return !!parent && (isShared(parent) || isUnderShared(parent));
    };
    const answers = new Map<ListedProcess, boolean>();
    const isOurs = (each: ListedProcess | undefined): boolean => {
      if (!each) return false;
      const answer = answers.get(each) ?? belongs(each);
      answers.set(each, answer);
      return answer;
    };
    const belongs = (each: ListedProcess): boolean => {
      if (isInGroup(each) || this.#known.has(identityOf(each))) return true;
      if (isOurs(parentOf(each)) || variable.test(each.environment())) return !isShared(each);
      // A shared daemon hands its limit on to the work of any caller, but gives that work the caller's variables.
      return each.lockLimit() === this.mark && !isShared(each) && !isUnderShared(each);
    };
    const found = [...byPid.values()].filter((each) => isOurs(each) && sendSignal(each.pid, 0));
    for (const each of found) this.#known.add(identityOf(each));
    return found;
  }
}
