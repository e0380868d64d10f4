import { hash } from 'node:crypto';
import { readFileSync, readlinkSync, type Stats, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { Pace } from '../../shared/pace.ts';
import { fileVersionFrom, statOf } from '../../shared/project/file-version.ts';
import type { Env } from '../../shared/project/paths.ts';
import { coalesce } from '../../shared/serial.ts';
import { isRecent, isUpToDate, type Listing, listFiles } from './listing.ts';

/** Each file's content id, by path from the root. Scans that find the same content give the same object. */
export type Snapshot = ReadonlyMap<string, string>;

interface File {
  path: string;
  absolute: string;
  /** Undefined for a file that git lists and the disk lacks. */
  id: string | undefined;
  ino: number;
  size: number;
  ctimeMs: number;
  mtimeMs: number;
  /** Whether the same lstat next time proves the same content. */
  isStable: boolean;
  changedAt: number;
  touchedIn: number;
}

/** Past this, a file's lstat stands for its content. */
const MAX_HASHED_BYTES = 16 * 2 ** 20;
const FILES_BETWEEN_PAUSES = 512;

function contentId(path: string, stats: Stats): string {
  try {
    if (stats.isSymbolicLink()) {
      const target = statSync(path, { throwIfNoEntry: false });
      return `link:${readlinkSync(path)}:${target?.isFile() ? contentId(path, target) : ''}`;
    }
    if (!stats.isFile()) return 'special';
    if (stats.size > MAX_HASHED_BYTES) return fileVersionFrom(stats);
    return hash('sha1', readFileSync(path), 'base64url') + (stats.mode & 0o100 ? 'x' : '');
  } catch {
    return fileVersionFrom(stats);
  }
}

const looksTheSame = (file: File, stats: Stats) =>
  file.ctimeMs === stats.ctimeMs &&
  file.mtimeMs === stats.mtimeMs &&
  file.size === stats.size &&
  file.ino === stats.ino;

const differences = new WeakMap<Snapshot, WeakMap<Snapshot, string[]>>();

export function changedPaths(from: Snapshot, to: Snapshot): string[] {
  if (from === to) return [];
  let paths = differences.get(from)?.get(to);
  if (!paths) {
    paths = [];
    for (const [path, id] of to) if (from.get(path) !== id) paths.push(path);
    for (const path of from.keys()) if (!to.has(path)) paths.push(path);
    differences.set(from, new WeakMap([[to, paths]]));
  }
  return paths;
}

/** The project's tracked and unignored files. A scan costs one lstat each, and reads only what may have changed. */
export class Tree {
  readonly #root: string;
  readonly #env: () => Env;
  #listing: Listing | undefined;
  #files: File[] = [];
  /** When each file that was once here went missing. */
  readonly #deletedAt = new Map<string, number>();
  latest: Snapshot = new Map();
  scanCount = 0;
  /** Gives the tree as it is after this call. Callers that arrive together share a scan. */
  readonly scan = coalesce(() => this.#scan());

  constructor(root: string, env: () => Env) {
    this.#root = root;
    this.#env = env;
  }

  isTracked(path: string): boolean {
    return !!this.#listing?.tracked.has(path);
  }

  /** Files written since that scan, even if with the same content. */
  touchedSince(scan: number): string[] {
    return this.#files.filter(({ touchedIn }) => touchedIn > scan).map(({ path }) => path);
  }

  /** The last change of content among these paths, in epoch milliseconds. */
  lastChange(counts: (path: string) => boolean): { path: string; at: number } {
    let last = { path: '', at: 0 };
    for (const { path, changedAt } of this.#files) {
      if (changedAt > last.at && counts(path)) last = { path, at: changedAt };
    }
    for (const [path, at] of this.#deletedAt) if (at > last.at && counts(path)) last = { path, at };
    return last;
  }

  async #relist(): Promise<void> {
    const listing = await listFiles(this.#root, this.#env());
    const known = new Map(this.#files.map((file) => [file.path, file]));
    const unread = {
      id: undefined,
      ino: 0,
      size: 0,
      ctimeMs: 0,
      mtimeMs: 0,
      isStable: false,
      changedAt: 0,
      touchedIn: 0,
    };
    this.#listing = listing;
    this.#files = [...listing.tracked, ...listing.untracked]
      .sort()
      .map((path) => known.get(path) ?? { path, absolute: `${this.#root}/${path}`, ...unread });
  }

  async #scan(): Promise<Snapshot> {
    const started = Date.now();
    const mustRelist = !this.#listing || !isUpToDate(this.#listing);
    if (mustRelist) await this.#relist();
    const scan = this.scanCount + 1;
    const pace = new Pace();
    let present = 0;
    let hasChanged = false;
    for (const file of this.#files) {
      const stats = statOf(file.absolute);
      const isUnchanged = stats && file.isStable && looksTheSame(file, stats);
      if (!isUnchanged) hasChanged = this.#read(file, stats, started, scan) || hasChanged;
      if (stats) present += 1;
      if ((!isUnchanged || present % FILES_BETWEEN_PAUSES === 0) && pace.due()) await pace.rest();
    }
    if (hasChanged || present !== this.latest.size) this.#takeSnapshot();
    this.scanCount = scan;
    return this.latest;
  }

  /** Says whether the content changed. */
  #read(file: File, stats: Stats | undefined, started: number, scan: number): boolean {
    const id = stats && contentId(file.absolute, stats);
    const hasChanged = id !== file.id;
    if (hasChanged || (stats && !looksTheSame(file, stats))) file.touchedIn = scan;
    if (hasChanged && stats) file.changedAt = stats.ctimeMs;
    // git lists it, so it was deleted before the daemon started.
    if (!stats && scan === 1) this.#noteDeletion(file.path);
    file.id = id;
    file.isStable = !!stats && !stats.isSymbolicLink() && !isRecent(stats, started);
    if (stats) {
      Object.assign(file, { ino: stats.ino, size: stats.size, ctimeMs: stats.ctimeMs, mtimeMs: stats.mtimeMs });
    }
    return hasChanged;
  }

  #takeSnapshot(): void {
    const before = this.latest;
    const snapshot = new Map<string, string>();
    for (const { path, id } of this.#files) if (id !== undefined) snapshot.set(path, id);
    this.latest = snapshot;
    for (const path of before.size > 0 ? changedPaths(before, snapshot) : []) {
      if (snapshot.has(path)) this.#deletedAt.delete(path);
      else this.#noteDeletion(path);
    }
  }

  /** A file was deleted no later than the last change to the nearest folder that is left. */
  #noteDeletion(path: string): void {
    let folder = dirname(`${this.#root}/${path}`);
    while (!statOf(folder)) folder = dirname(folder);
    this.#deletedAt.set(path, statOf(folder)?.mtimeMs ?? Date.now());
  }
}
