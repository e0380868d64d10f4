import { hash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { globSync } from 'tinyglobby';
import { isLive } from '../../shared/goal/queries.ts';
import type { Finding, Goal } from '../../shared/goal/schema.ts';
import { realTarget } from '../../shared/project/config.ts';
import { replaceFile } from '../../shared/project/durable.ts';
import { statOf } from '../../shared/project/file-version.ts';
import type { Runtime } from '../runtime/runtime.ts';

/** A file of an installed package that a session has changed. */
interface Edit {
  /** Of its content before the first change. Null if it was not there, or goald did not see it. */
  original: string | null;
  written: string;
  /** Names the package's folder, which an installer replaces. */
  install: string;
  line: number;
  at: number;
}

/** Matches a path up to the end of the package's own folder. Folders that start with a dot hold caches. */
const PACKAGE =
  /^(.*\/)?(node_modules\/(@[^/]+\/)?(?!\.(?!bin\b))[^/]+|(site|dist)-packages\/[^/]+|bower_components\/[^/]+|vendor\/[^/]+|\.cargo\/(registry\/src|git\/checkouts)\/[^/]+\/[^/]+|pkg\/mod\/.*@[^/]+|gems\/[^/]+-\d[^/]*)/;
const MAX_FILES_PER_CALL = 300;
const MAX_FILE_BYTES = 16 * 2 ** 20;

const idOf = (content: Buffer | string) => hash('sha256', content, 'hex').slice(0, 20);

/** Undefined unless it is a regular file that can be read. */
export function contentOf(file: string): Buffer | undefined {
  try {
    const stats = statOf(file);
    return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(file) : undefined;
  } catch {
    return undefined;
  }
}

function firstChangedLine(before: Buffer | undefined, after: Buffer): number {
  const old = before?.toString().split('\n') ?? [];
  return (
    1 +
    Math.max(
      0,
      after
        .toString()
        .split('\n')
        .findIndex((line, at) => line !== old[at]),
    )
  );
}

/** Sessions' writes into installed packages. No scan sees those, and no other checkout would have them. */
export class PackageEdits {
  readonly #root: string;
  readonly #folder: string;
  readonly #isInTree: (path: string) => boolean;
  /** What the files of each call under way held before it, by path from the root. */
  readonly #before = new Map<string, Map<string, Buffer | undefined>>();
  #edits: Record<string, Edit> | undefined;

  constructor({ paths, bus }: Runtime, isInTree: (path: string) => boolean) {
    this.#root = paths.root;
    this.#folder = paths.packageEdits;
    this.#isInTree = isInTree;
    bus.on('commit', ({ before, state }) => {
      if (!before.goals.some(isLive) || state.goals.some(isLive)) return;
      rmSync(this.#folder, { recursive: true, force: true });
      this.#edits = {};
      this.#before.clear();
    });
  }

  /** Called before a tool may write these absolute paths, which may be globs or folders. */
  expect(call: string, paths: string[]): void {
    const files = this.#packageFiles(paths);
    if (files.length > 0) this.#before.set(call, new Map(files.map((path) => [path, this.#read(path)])));
  }

  /** Called after it. A file that was not seen before the call counts only if the tool is known to have `written` it. */
  record(call: string, paths: string[], written: string[]): void {
    const before = this.#before.get(call);
    this.#before.delete(call);
    const isWritten = new Set(this.#packageFiles(written));
    for (const path of before ? this.#packageFiles(paths) : isWritten) {
      const [old, now] = [before?.get(path), this.#read(path)];
      const isChanged = before?.has(path) ? !(old && now?.equals(old)) : isWritten.has(path);
      if (!now || !isChanged) continue;
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      const known = this.#all()[path];
      const isFirst = !known || (!!old && !this.#stands(path, known, old));
      if (isFirst && old) writeFileSync(`${this.#folder}/${idOf(old)}`, old, { mode: 0o600 });
      const original = isFirst ? (old ? idOf(old) : null) : known.original;
      const line = firstChangedLine(isFirst ? old : this.originalOf(path), now);
      this.#all()[path] = { original, written: idOf(now), install: this.#installOf(path), line, at: Date.now() };
      replaceFile(`${this.#folder}/edits.json`, JSON.stringify(this.#all()));
    }
  }

  /** The edits made since the goal was set that still stand. */
  findings({ set_at }: Goal): Finding[] {
    return Object.entries(this.#all()).flatMap(([path, edit]) => {
      const now = edit.at >= Date.parse(set_at ?? '') && this.#read(path);
      if (!now || !this.#stands(path, edit, now)) return [];
      const detail = 'an installed package was edited by hand, which a fresh install would undo';
      return { id: idOf(path + idOf(now)).slice(0, 12), path, kind: 'package_edited', detail, line: edit.line };
    });
  }

  originalOf(path: string): Buffer | undefined {
    const original = this.#all()[path]?.original;
    return original ? contentOf(`${this.#folder}/${original}`) : undefined;
  }

  /** Other content in a new folder is another version of the package. In the same folder it is a further edit. */
  #stands(path: string, { original, written, install }: Edit, content: Buffer): boolean {
    const id = idOf(content);
    return id !== original && (id === written || install === this.#installOf(path));
  }

  #installOf(path: string): string {
    const stats = statOf(join(this.#root, PACKAGE.exec(path)?.[0] ?? path));
    return `${stats?.ino}:${stats?.birthtimeMs}`;
  }

  #read(path: string): Buffer | undefined {
    return contentOf(join(this.#root, path));
  }

  /** A workspace's link leads back to the project's own source, so only real paths count. */
  #packageFiles(paths: string[]): string[] {
    const inPackage = (path: string) => PACKAGE.test(relative(this.#root, path));
    const expand = (path: string) =>
      path.includes('*') || statOf(path)?.isDirectory()
        ? globSync(path, { absolute: true, cwd: '/', followSymbolicLinks: false })
        : path;
    const files = paths.map(realTarget).filter(inPackage).flatMap(expand).slice(0, MAX_FILES_PER_CALL);
    return [...new Set(files.map((file) => relative(this.#root, file)))].filter((path) => !this.#isInTree(path));
  }

  #all(): Record<string, Edit> {
    this.#edits ??= JSON.parse(contentOf(`${this.#folder}/edits.json`)?.toString() ?? '{}') as Record<string, Edit>;
    return this.#edits;
  }
}
