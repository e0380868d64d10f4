import type { Env, Paths } from '../../shared/project/paths.ts';
import type { Addition } from '../../shared/setup/additions.ts';

/** This installation of goald, in this project. */
export interface InstallTarget {
  paths: Paths;
  env: Env;
  /** It is given to one start of a host, in which any goald that `init` has installed does nothing. */
  isForTurn?: boolean;
  /** The Node that runs it. */
  node: string;
  /** The absolute path of one of its bundles, such as `goald-hook`. */
  program(name: string): string;
  /** A shell command that runs a bundle with the pinned Node, or with PATH's if that has gone. */
  launcher(name: string, ...args: string[]): string;
}

export interface Diagnosis {
  subject: string;
  /** `warn`: goald works, but the user should know. */
  state: 'ok' | 'warn' | 'fail';
  detail: string;
  remedy?: string;
}

/** A host's settings, as data. */
export interface HostSetup {
  title: string;
  /** The host counts as installed when this program is on PATH. */
  program: string;
  additions(target: InstallTarget): Addition[];
  /** What `init` tells the user afterwards, such as steps that only they can take. */
  notes(target: InstallTarget): string[];
  /** What `doctor` looks at beyond the additions being in place: trust, sandbox, hooks turned off. */
  diagnose(target: InstallTarget): Diagnosis[] | Promise<Diagnosis[]>;
}
