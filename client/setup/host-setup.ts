import type { Env, Paths } from '../../shared/project/paths.ts';

/** One thing that `init` puts in place and `uninstall` takes out. `file` is from the project's root. */
export type Addition =
  /** A whole file that is goald's. */
  | { kind: 'file'; file: string; content: string }
  /** A value at a key of a JSON settings file. */
  | { kind: 'json-value'; file: string; at: string[]; value: unknown }
  /** Items in a list of a JSON settings file. `isOurs` finds those of an earlier `init`, whose paths may differ. */
  | { kind: 'json-items'; file: string; at: string[]; items: unknown[]; isOurs(item: unknown): boolean }
  /** Lines between two `#` marker comments, as in a TOML file. */
  | { kind: 'block'; file: string; content: string };

/** This installation of goald, in this project. */
export interface InstallTarget {
  paths: Paths;
  env: Env;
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
