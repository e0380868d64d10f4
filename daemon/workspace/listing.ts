import { type Dirent, readdirSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { git } from '../../shared/git.ts';
import { Pace } from '../../shared/pace.ts';
import { fileVersionFrom, fileVersionOf, statOf } from '../../shared/project/file-version.ts';
import { type Env, isGitRoot } from '../../shared/project/paths.ts';
import { VENDOR_FOLDERS } from '../../shared/project/vendor.ts';
import { gitFolders } from './repository.ts';

/** Which files make up the tree. */
export interface Listing {
  tracked: Set<string>;
  untracked: Set<string>;
  /** The version of each folder and git file whose change could alter the listing. */
  watchedPaths: Map<string, string>;
  /** Until when, on the steady clock, the listing holds if no watched path has changed. */
  trustedUntil: number;
}

type Found = Pick<Listing, 'tracked' | 'untracked'> & { watchedPaths: string[] };

const MAX_FILES = 1_000_000;
/** Covers the ignore rules that goald does not watch, such as a custom global file. */
const TRUST_MS = 5 * 60_000;

/** Whether a file changed so recently that, with coarse file times, a second write could get the same time. */
export const isRecent = ({ ctimeMs }: Stats, since: number): boolean =>
  ctimeMs > since - (ctimeMs % 1000 === 0 ? 2000 : 20);

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

const isOurs = (path: string) => path.startsWith('.goald/') || path.includes('/.goald/');

async function walk(root: string, prefix: string, found: Found): Promise<void> {
  const pace = new Pace();
  const folders = [prefix];
  for (const folder of folders) {
    found.watchedPaths.push(`${root}/${folder}`);
    for (const entry of entriesOf(`${root}/${folder}`)) {
      if (!entry.isDirectory()) found.untracked.add(folder + entry.name);
      else if (!VENDOR_FOLDERS.has(entry.name)) folders.push(`${folder}${entry.name}/`);
    }
    if (found.untracked.size > MAX_FILES) throw new Error(`${root} has over ${MAX_FILES} files. Use a project folder`);
    if (pace.due()) await pace.rest();
  }
}

/** Lists one repository, and then each submodule or repository inside it. `prefix` is '' or ends in a slash. */
async function listRepository(root: string, prefix: string, env: Env, found: Found): Promise<void> {
  const base = `${root}/${prefix}`;
  const repository = gitFolders(base.slice(0, -1));
  const output = repository && (await git(base, env, ['ls-files', '-z', '-t', '-c', '-o', '--exclude-standard']));
  // Nothing listed may also mean that an outer repository ignores the whole project.
  if (!output) return walk(root, prefix, found);

  const listed = new Map(
    output
      .slice(0, -1)
      .split('\0')
      .map((line) => [line.slice(2), line[0] !== '?']),
  );
  const holdsFiles = new Set<string>();
  for (const path of listed.keys()) {
    for (let folder = dirname(path); folder !== '.' && !holdsFiles.has(folder); folder = dirname(folder)) {
      holdsFiles.add(folder);
    }
  }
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
        if (!entry.isDirectory() || entry.name === '.git' || entry.name === '.goald') continue;
        const isNamed = listed.delete(path) || listed.delete(`${path}/`);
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
  for (const [path, isTracked] of listed) {
    if (!isOurs(path)) found[isTracked ? 'tracked' : 'untracked'].add(prefix + path);
  }
}

export async function listFiles(root: string, env: Env): Promise<Listing> {
  const started = Date.now();
  const found: Found = { tracked: new Set(), untracked: new Set(), watchedPaths: [] };
  await listRepository(root, '', env, found);
  const stats = found.watchedPaths.map(statOf);
  const isStable = stats.every((each) => !each || !isRecent(each, started));
  return {
    ...found,
    watchedPaths: new Map(found.watchedPaths.map((path, index) => [path, fileVersionFrom(stats[index])])),
    trustedUntil: isStable ? performance.now() + TRUST_MS : 0,
  };
}

export function isUpToDate({ watchedPaths, trustedUntil }: Listing): boolean {
  if (performance.now() >= trustedUntil) return false;
  for (const [path, version] of watchedPaths) if (fileVersionOf(path) !== version) return false;
  return true;
}
