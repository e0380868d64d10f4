import type { Stats } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { forEachPaced, Pace } from '../../shared/pace.ts';
import { statOf } from '../../shared/project/file-version.ts';
import type { Env } from '../../shared/project/paths.ts';
import { coalesce } from '../../shared/serial.ts';
import { type CheckPlace, foldersOfChecks } from '../../shared/tree/check-folders.ts';
import { fileId, type ScannedFile, targetOf, versionOfTarget } from '../../shared/tree/content-id.ts';
import { isRecent, isUpToDate, type Listing, listFiles } from '../../shared/tree/listing.ts';
import { isUsualOutput } from '../../shared/tree/sources.ts';
import { isHostFile } from '../hosts/hosts.ts';
import { Repository } from './repository.ts';

/** Each file's content id, by path from the root. Scans that find the same content give the same object. */
export type Snapshot = ReadonlyMap<string, string>;

/** Undefined unless the file's content at the last scan was the snapshot's. */
export type ScannedFiles = (path: string) => ScannedFile | undefined;

interface File {
  path: string;
  /** Undefined for a file that git lists and the disk lacks. */
  id: string | undefined;
  scanned: ScannedFile | undefined;
  ino: number;
  size: number;
  ctimeMs: number;
  mtimeMs: number;
  /** For a symlink, the version of what it leads to. */
  target: string;
  /** Whether the same lstat next time proves the same content. */
  isStable: boolean;
  changedAt: number;
  touchedIn: number;
  /** The last scan that found it written while HEAD moved. */
  checkedOutIn: number;
}

/** One scan's own facts. */
interface Pass {
  number: number;
  started: number;
  hasHeadMoved: boolean;
  /** Content ids by version, so that a file that many links lead to is read once. */
  linked: Map<string, string>;
}

/** A look at the clock costs as much as a tenth of a small file's read. */
const FILES_BETWEEN_PAUSES = 16;
const SMALL_BYTES = 64 * 1024;

const unreadFile = (path: string): File => ({
  path,
  id: undefined,
  scanned: undefined,
  ino: 0,
  size: 0,
  ctimeMs: 0,
  mtimeMs: 0,
  target: '',
  isStable: false,
  changedAt: 0,
  touchedIn: 0,
  checkedOutIn: 0,
});

const isNobodysWork = (path: string) => isUsualOutput(path) || isHostFile(path);

const looksTheSame = (file: File, stats: Stats, target: Stats | undefined) =>
  file.ctimeMs === stats.ctimeMs &&
  file.mtimeMs === stats.mtimeMs &&
  file.size === stats.size &&
  file.ino === stats.ino &&
  file.target === versionOfTarget(target);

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
  readonly #repository: Repository;
  #checks: CheckPlace[] = [];
  /** The checks that the listing was made for. */
  #listedChecks: CheckPlace[] = [];
  #listing: Listing | undefined;
  #headVersion: string | undefined;
  #files = new Map<string, File>();
  /** When each file that was once here went missing. */
  readonly #deletedAt = new Map<string, number>();
  latest: Snapshot = new Map();
  scanCount = 0;
  /** Gives the tree as it is after this call. Callers that arrive together share a scan. */
  readonly scan = coalesce(() => this.#scan());

  constructor(root: string, env: () => Env, repository = new Repository(root, env)) {
    this.#root = root;
    this.#env = env;
    this.#repository = repository;
  }

  /** From the next scan on, the tree also holds the folders that these checks work in. */
  coverChecks(checks: CheckPlace[]): void {
    if (isDeepStrictEqual(checks, this.#checks)) return;
    this.#checks = checks;
    // Most edits of the checks name no other folder, and then the listing still holds.
    const folders = foldersOfChecks(this.#root, checks).map((folder) => `${folder}/`);
    if (isDeepStrictEqual(folders, this.#listing?.checkFolders)) this.#listedChecks = checks;
  }

  /** Whether no file has come or gone since the last scan. It looks only at the folders, and is false if in doubt. */
  async hasSamePaths(): Promise<boolean> {
    return !!this.#listing && this.#listedChecks === this.#checks && isUpToDate(this.#listing);
  }

  isTracked(path: string): boolean {
    return !!this.#listing?.tracked.has(path);
  }

  /** Whether an untracked file lies where tools usually write. A check's own folder may have such a name too. */
  isUsualOutput(path: string): boolean {
    if (!isNobodysWork(path) || this.isTracked(path)) return false;
    const folder = this.#listing?.checkFolders.findLast((each) => path.startsWith(each));
    return !folder || isNobodysWork(path.slice(folder.length));
  }

  scannedFiles(snapshot: Snapshot): ScannedFiles {
    return (path) => {
      const file = this.#files.get(path);
      return file?.id === snapshot.get(path) ? file?.scanned : undefined;
    };
  }

  /** Files written since that scan, even if with the same content. */
  touchedSince(scan: number): string[] {
    return [...this.#files.values()].filter(({ touchedIn }) => touchedIn > scan).map(({ path }) => path);
  }

  /** Files written since that scan while HEAD moved. They may have held another commit's content meanwhile. */
  checkedOutSince(scan: number): string[] {
    return [...this.#files.values()].filter(({ checkedOutIn }) => checkedOutIn > scan).map(({ path }) => path);
  }

  /** The last change of content among these paths, in epoch milliseconds. */
  lastChange(counts: (path: string) => boolean): { path: string; at: number } {
    let last = { path: '', at: 0 };
    for (const { path, changedAt } of this.#files.values()) {
      if (changedAt > last.at && counts(path)) last = { path, at: changedAt };
    }
    for (const [path, at] of this.#deletedAt) if (at > last.at && counts(path)) last = { path, at };
    return last;
  }

  async #relist(): Promise<void> {
    const checks = this.#checks;
    const listing = await listFiles(this.#root, this.#env(), checks);
    const files = new Map<string, File>();
    await forEachPaced([...listing.tracked, ...listing.untracked].sort(), (path) => {
      files.set(path, this.#files.get(path) ?? unreadFile(path));
    });
    this.#listedChecks = checks;
    this.#listing = listing;
    this.#files = files;
  }

  async #scan(): Promise<Snapshot> {
    const started = Date.now();
    if (!(await this.hasSamePaths())) await this.#relist();
    const { headVersion } = this.#repository;
    const hasHeadMoved = headVersion !== (this.#headVersion ?? headVersion);
    const pass: Pass = { number: this.scanCount + 1, started, hasHeadMoved, linked: new Map() };
    const pace = new Pace();
    let present = 0;
    let hasChanged = false;
    for (const file of this.#files.values()) {
      const absolute = `${this.#root}/${file.path}`;
      const stats = statOf(absolute);
      const target = stats?.isSymbolicLink() ? targetOf(absolute) : undefined;
      const isUnchanged = stats && file.isStable && looksTheSame(file, stats, target);
      if (!isUnchanged) hasChanged = (await this.#read(file, absolute, stats, target, pass)) || hasChanged;
      if (stats) present += 1;
      if ((present % FILES_BETWEEN_PAUSES === 0 || (!isUnchanged && file.size > SMALL_BYTES)) && pace.due())
        await pace.rest();
    }
    if (hasChanged || present !== this.latest.size) await this.#takeSnapshot();
    this.scanCount = pass.number;
    this.#headVersion = headVersion;
    return this.latest;
  }

  /** Says whether the content changed. */
  async #read(file: File, absolute: string, stats: Stats | undefined, target: Stats | undefined, pass: Pass) {
    const wasWritten = !!stats && !looksTheSame(file, stats, target);
    let scanned: ScannedFile | undefined;
    const id =
      stats &&
      (await fileId(absolute, stats, target, pass.linked, (read) => {
        scanned = read;
      }));
    const hasChanged = id !== file.id;
    const wasCheckedOut = wasWritten && pass.hasHeadMoved && file.id !== undefined;
    const written = stats && target?.isFile() && target.ctimeMs > stats.ctimeMs ? target : stats;
    if (hasChanged || wasWritten) file.touchedIn = pass.number;
    if (wasCheckedOut) file.checkedOutIn = pass.number;
    if (written && (hasChanged || wasCheckedOut)) file.changedAt = written.ctimeMs;
    // git lists it, so it was deleted before the daemon started.
    if (!stats && pass.number === 1) this.#noteDeletion(file.path);
    file.id = id;
    file.scanned = scanned;
    file.target = versionOfTarget(target);
    file.isStable = !!written && !isRecent(written, pass.started);
    if (stats) {
      file.ino = stats.ino;
      file.size = stats.size;
      file.ctimeMs = stats.ctimeMs;
      file.mtimeMs = stats.mtimeMs;
    }
    return hasChanged;
  }

  async #takeSnapshot(): Promise<void> {
    const before = this.latest;
    const snapshot = new Map<string, string>();
    await forEachPaced(this.#files.values(), ({ path, id }) => {
      if (id !== undefined) snapshot.set(path, id);
    });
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
