import { hash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { globSync } from 'tinyglobby';
import { isLive } from '../../shared/goal/queries.ts';
import type { Finding, Goal } from '../../shared/goal/schema.ts';
import { realTarget } from '../../shared/project/config.ts';
import { replaceFile } from '../../shared/project/durable.ts';
import { fileVersionOf, statOf } from '../../shared/project/file-version.ts';
import type { Env } from '../../shared/project/paths.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { packageOf } from './packages.ts';
import type { Snapshot } from './tree.ts';
import type { WriteLog } from './write-log.ts';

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
  readonly #before = new Map<string, Map<string, { content?: Buffer; version: string }>>();
  readonly #log: WriteLog;
  /** The last look through the installed folders. It holds until another command has run. */
  #lastLook: { key: string; files: { path: string; at: number }[] } | undefined;
  #edits: Record<string, Edit> | undefined;

  constructor({ paths, bus }: Runtime, log: WriteLog, isInTree: (path: string) => boolean) {
    this.#root = paths.root;
    this.#folder = paths.packageEdits;
    this.#log = log;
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
    const seen = (path: string) => ({ content: this.#read(path), version: this.#versionOf(path) });
    if (files.length > 0) this.#before.set(call, new Map(files.map((path) => [path, seen(path)])));
  }

  /** Called after it. A file that was not seen before the call counts only if the tool is known to have `written` it. */
  record(call: string, paths: string[], written: string[]): void {
    const before = this.#before.get(call);
    this.#before.delete(call);
    const isWritten = new Set(this.#packageFiles(written));
    let hasRecorded = false;
    for (const path of before ? this.#packageFiles(paths) : isWritten) {
      const [{ content: old, version } = {}, now] = [before?.get(path), this.#read(path)];
      // A file that was written as it was is recorded too, so that its new time is not taken for an edit.
      const isTouched = before?.has(path)
        ? version !== this.#versionOf(path) || !(old && now?.equals(old))
        : isWritten.has(path);
      if (!now || !isTouched) continue;
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      const known = this.#all()[path];
      const isFirst = !known || (!!old && !this.#stands(path, known, old));
      if (isFirst && old) writeFileSync(`${this.#folder}/${idOf(old)}`, old, { mode: 0o600 });
      const original = isFirst ? (old ? idOf(old) : null) : known.original;
      const line = firstChangedLine(isFirst ? old : this.originalOf(path), now);
      this.#all()[path] = { original, written: idOf(now), install: this.#installOf(path), line, at: Date.now() };
      hasRecorded = true;
    }
    if (hasRecorded) replaceFile(`${this.#folder}/edits.json`, JSON.stringify(this.#all()));
  }

  /** The edits made since the goal was set that still stand. */
  async findings({ set_at }: Goal, snapshot: Snapshot, env: Env): Promise<Finding[]> {
    const since = Date.parse(set_at ?? '');
    return [...this.#byHand(since), ...(await this.#byCommands(since, snapshot, env))];
  }

  #byHand(since: number): Finding[] {
    return Object.entries(this.#all()).flatMap(([path, edit]) => {
      const now = edit.at >= since && this.#read(path);
      if (!now || !this.#stands(path, edit, now)) return [];
      const detail = 'an installed package was edited by hand, which a fresh install would undo';
      return { id: idOf(path + idOf(now)).slice(0, 12), path, kind: 'package_edited', detail, line: edit.line };
    });
  }

  /** One finding for each package, since nothing is known of how its files were. */
  async #byCommands(since: number, snapshot: Snapshot, env: Env): Promise<Finding[]> {
    const commands = this.#log.commandsSince(since);
    if (commands.every(({ installs }) => installs)) return [];
    const key = `${since} ${commands.length}`;
    if (this.#lastLook?.key !== key) {
      const { writtenDuring } = await import('./package-times.ts');
      this.#lastLook = { key, files: await writtenDuring(commands, this.#root, [...snapshot.keys()], env) };
    }
    // A recorded edit speaks for its file only until the package is installed again.
    const isRecorded = (path: string, edit = this.#all()[path]) =>
      !!edit && edit.at >= since && edit.install === this.#installOf(path);
    const isUnseen = (path: string) => !snapshot.has(path) && !isRecorded(path);
    const standing = this.#lastLook.files
      .filter(({ path, at }) => isUnseen(path) && statOf(join(this.#root, path))?.mtimeMs === at)
      .sort((a, b) => a.at - b.at);
    const detail = 'a command of the agent changed this installed package, which only a fresh install undoes';
    return [...new Map(standing.map((file) => [packageOf(file.path), file])).values()]
      .slice(0, MAX_FILES_PER_CALL)
      .map(({ path, at }) => ({ id: idOf(`${path} ${at}`).slice(0, 12), path, kind: 'package_edited', detail }));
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
    const stats = statOf(join(this.#root, packageOf(path) ?? path));
    return `${stats?.ino}:${stats?.birthtimeMs}`;
  }

  #versionOf(path: string): string {
    return fileVersionOf(join(this.#root, path));
  }

  #read(path: string): Buffer | undefined {
    return contentOf(join(this.#root, path));
  }

  /** A workspace's link leads back to the project's own source, so only real paths count. */
  #packageFiles(paths: string[]): string[] {
    const inPackage = (path: string) => packageOf(relative(this.#root, path));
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
