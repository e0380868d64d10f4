import { realpathSync, type Stats } from 'node:fs';
import { dirname, relative } from 'node:path';
import { git } from '../git.ts';
import { forEachPaced, Pace } from '../pace.ts';
import { fileVersionFrom, fileVersionOf, statOf } from '../project/file-version.ts';
import { gitFolders, isGitRoot, isLinkedWorktree } from '../project/git-folders.ts';
import type { Env } from '../project/paths.ts';
import { type CheckPlace, foldersOfChecks } from './check-folders.ts';
import { targetOf } from './content-id.ts';
import { walkLinkedFolders } from './linked-folders.ts';
import { isMountPoint } from './mount-point.ts';
import { entriesOf, type Walked, walk } from './walk.ts';

/** Which files make up the tree. */
export interface Listing {
  tracked: Set<string>;
  untracked: Set<string>;
  /** The folders that checks work in, each with a slash at its end. */
  checkFolders: string[];
  /** The version of each folder and git file whose change could alter the listing. */
  watchedPaths: Map<string, string>;
  /** Until when, on the steady clock, the listing holds if no watched path has changed. */
  trustedUntil: number;
}

interface Found extends Pick<Listing, 'tracked' | 'untracked'> {
  watchedPaths: string[];
  /** The symlinks among the files. */
  links: string[];
}

const MAX_FILES = 1_000_000;
/** Covers the ignore rules that goald does not watch, such as a custom global file. */
const TRUST_MS = 5 * 60_000;

/** Whether a file changed so recently that, with coarse file times, a second write could get the same time. */
export const isRecent = ({ ctimeMs }: Stats, since: number): boolean =>
  ctimeMs > since - (ctimeMs % 1000 === 0 ? 2000 : 20);

const isOurs = (path: string) => path.startsWith('.goald/') || path.includes('/.goald/');

function addWalked(root: string, { files, links, folders }: Walked, found: Found): void {
  for (const path of files) if (!found.tracked.has(path)) found.untracked.add(path);
  for (const path of links) found.links.push(path);
  for (const folder of folders) found.watchedPaths.push(`${root}/${folder}`);
}

async function listWithoutGit(root: string, prefix: string, found: Found): Promise<void> {
  const walked = await walk(root, prefix, MAX_FILES);
  if (!walked) throw new Error(`${root}/${prefix} has over ${MAX_FILES} files. Use a project folder`);
  addWalked(root, walked, found);
}

/** Lists one repository, and then each submodule or repository inside it. `prefix` is '' or ends in a slash. */
async function listRepository(root: string, prefix: string, env: Env, found: Found): Promise<void> {
  const base = `${root}/${prefix}`;
  const repository = gitFolders(base.slice(0, -1));
  const output = repository && (await git(base, env, ['ls-files', '-z', '-t', '-c', '-o', '--exclude-standard']));
  // Nothing listed may also mean that an outer repository ignores the whole project.
  if (!output) return listWithoutGit(root, prefix, found);

  const listed = new Map<string, boolean>();
  const holdsFiles = new Set<string>();
  await forEachPaced(output.slice(0, -1).split('\0'), (line) => {
    const path = line.slice(2);
    listed.set(path, line[0] !== '?');
    for (let folder = dirname(path); folder !== '.' && !holdsFiles.has(folder); folder = dirname(folder)) {
      holdsFiles.add(folder);
    }
  });
  found.watchedPaths.push(
    `${repository.own}/index`,
    `${repository.common}/info/exclude`,
    `${repository.common}/config`,
  );
  for (let above = base.slice(0, -1); above.length > repository.top.length; ) {
    above = dirname(above);
    found.watchedPaths.push(`${above}/.gitignore`);
  }

  // A new file can also appear in a folder that git lists nothing from, so those are watched too, unless ignored.
  const pace = new Pace();
  for (let folders = ['']; folders.length > 0; ) {
    const bare: string[] = [];
    for (const folder of folders) {
      found.watchedPaths.push(base + folder);
      for (const entry of entriesOf(base + folder)) {
        const path = folder + entry.name;
        if (entry.name === '.gitignore') found.watchedPaths.push(base + path);
        if (entry.isSymbolicLink() && listed.has(path)) found.links.push(prefix + path);
        if (!entry.isDirectory() || entry.name === '.git' || entry.name === '.goald') continue;
        const isNamed = listed.delete(path) || listed.delete(`${path}/`);
        if (isNamed && isLinkedWorktree(base + path)) continue;
        if (isNamed && isGitRoot(base + path)) await listRepository(root, `${prefix}${path}/`, env, found);
        else if (isNamed || holdsFiles.has(path)) folders.push(`${path}/`);
        else bare.push(`./${path}/`);
      }
      if (pace.due()) await pace.rest();
    }
    const ignored = bare.length > 0 && (await git(base, env, ['check-ignore', '-z', '--stdin'], bare.join('\0')));
    const skipped = new Set(ignored ? ignored.split('\0') : []);
    folders = bare.filter((folder) => !skipped.has(folder)).map((folder) => folder.slice(2));
  }
  await forEachPaced(listed, ([path, isTracked]) => {
    if (isOurs(path) || (!isTracked && isMountPoint(base, path))) return;
    found[isTracked ? 'tracked' : 'untracked'].add(prefix + path);
  });
}

/** Whether a file below the folder is listed. A dot file does not count: `.gitkeep` often stands in an ignored folder. */
function isListed({ tracked, untracked }: Found, folder: string): boolean {
  for (const paths of [tracked, untracked]) {
    for (const path of paths) if (path.startsWith(folder) && path[folder.length] !== '.') return true;
  }
  return false;
}

/** From here on, the tree treats the link as a plain folder. */
function dropLink(link: string, found: Found): void {
  found.tracked.delete(link);
  found.untracked.delete(link);
}

async function addLinkedFolders(root: string, found: Found): Promise<void> {
  if (found.links.length === 0) return;
  // Each folder that the tree holds is watched.
  const watched = new Set(found.watchedPaths);
  // With the slash, lstat looks at the folder that a link leads to, which may come and go.
  for (const link of found.links) found.watchedPaths.push(`${root}/${link}/`);
  const followed = await walkLinkedFolders(root, found.links.splice(0), (folder) => watched.has(`${root}/${folder}`));
  for (const walked of followed.values()) addWalked(root, { ...walked, links: [] }, found);
  for (const link of followed.keys()) dropLink(link, found);
}

/** A check's folder is part of the tree, whatever ignore rule, name or size would leave it out. */
async function addCheckFolders(root: string, folders: string[], env: Env, found: Found): Promise<void> {
  for (const folder of folders) {
    found.watchedPaths.push(`${root}/${folder}/`);
    if (!targetOf(`${root}/${folder}`)?.isDirectory()) continue;
    const real = relative(root, realpathSync.native(`${root}/${folder}`));
    if (real === '' || isListed(found, `${real}/`) || isListed(found, `${folder}/`)) continue;
    if (isGitRoot(`${root}/${folder}`)) await listRepository(root, `${folder}/`, env, found);
    else await listWithoutGit(root, `${folder}/`, found);
    dropLink(folder, found);
  }
}

export async function listFiles(root: string, env: Env, checks: CheckPlace[]): Promise<Listing> {
  const started = Date.now();
  const found: Found = { tracked: new Set(), untracked: new Set(), watchedPaths: [], links: [] };
  await listRepository(root, '', env, found);
  const checkFolders = foldersOfChecks(root, checks);
  await addCheckFolders(root, checkFolders, env, found);
  await addLinkedFolders(root, found);
  const watchedPaths = new Map<string, string>();
  let isStable = true;
  await forEachPaced(found.watchedPaths, (path) => {
    const stats = statOf(path);
    watchedPaths.set(path, fileVersionFrom(stats));
    if (stats && isRecent(stats, started)) isStable = false;
  });
  return {
    tracked: found.tracked,
    untracked: found.untracked,
    checkFolders: checkFolders.map((folder) => `${folder}/`),
    watchedPaths,
    trustedUntil: isStable ? performance.now() + TRUST_MS : 0,
  };
}

export async function isUpToDate({ watchedPaths, trustedUntil }: Listing): Promise<boolean> {
  if (performance.now() >= trustedUntil) return false;
  const pace = new Pace();
  for (const [path, version] of watchedPaths) {
    if (fileVersionOf(path) !== version) return false;
    if (pace.due()) await pace.rest();
  }
  return true;
}
