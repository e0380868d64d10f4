import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { decodeText } from '../../shared/project/decode.ts';
import { leadsOut } from '../../shared/relative-path.ts';

/** A check that one folder defines. Its command and report are relative to that folder. */
export interface Check {
  kind: 'test' | 'other';
  description: string;
  command: string;
  report?: string;
}

const MAX_MANIFEST_BYTES = 2 ** 20;

function orElse<T>(fallback: T, read: () => T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

/** A folder of the project. Whatever is missing, unreadable or broken in it reads as empty. */
export class Folder {
  readonly path: string;
  readonly names: string[];
  readonly #root: string;

  constructor(path: string, root: string) {
    this.path = path;
    this.names = orElse([], () => readdirSync(path).sort());
    this.#root = root;
  }

  /** This folder, then each one above it as far as the project's root. */
  lineage(): Folder[] {
    const isTop = this.path === this.#root || leadsOut(relative(this.#root, this.path));
    return isTop ? [this] : [this, ...new Folder(dirname(this.path), this.#root).lineage()];
  }

  child(name: string): Folder {
    return new Folder(join(this.path, name), this.#root);
  }

  has(...names: string[]): boolean {
    return names.some((name) => this.#stat(name) !== undefined);
  }

  isExecutable(name: string): boolean {
    return ((this.#stat(name)?.mode ?? 0) & 0o100) !== 0;
  }

  text(name: string): string {
    const stats = this.#stat(name);
    if (!stats?.isFile() || stats.size > MAX_MANIFEST_BYTES) return '';
    return orElse('', () => decodeText(readFileSync(join(this.path, name))));
  }

  parsed(name: string, parse: (text: string) => unknown): unknown {
    return orElse(undefined, () => parse(this.text(name)));
  }

  #stat(name: string) {
    return orElse(undefined, () => statSync(join(this.path, name), { throwIfNoEntry: false }));
  }
}

export const realPathOf = (path: string): string => orElse(path, () => realpathSync(path));

/** The value under these keys of a parsed manifest, whatever shape the manifest has. */
export function valueAt(data: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], data);
}

/** A path as one word of a command. */
export const quoted = (path: string): string =>
  /^[\w@./+-]+$/.test(path) ? path.replace(/^-/, './-') : `'${path.replaceAll("'", `'\\''`)}'`;
