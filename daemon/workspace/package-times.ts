// What a script did to installed packages shows only in the times of their files.
import { realpathSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { Pace } from '../../shared/pace.ts';
import { statOf } from '../../shared/project/file-version.ts';
import type { Env } from '../../shared/project/paths.ts';
import { entriesOf } from '../../shared/tree/walk.ts';
import { findInstalled } from './copies/borrowing.ts';
import { activeVirtualenv } from './copies/python.ts';
import { packageOf } from './packages.ts';
import type { CommandTime } from './write-log.ts';

/** What a runner loads or a type checker reads. Packages write other files for themselves, such as caches and downloads. */
const LOADED = /\.([cm]?[jt]sx?|pyi?|pth|rb|php|go)$|\/package\.json$/;
/** Of the folders that start with a dot, only the stores of pnpm, Yarn and Bun hold packages. */
const CACHE = /^(\.(?!(pnpm|store|bun)$)|__pycache__$)/;

interface Package {
  /** No later than its folder was made, and than any of its files last changed. */
  installedAt: number;
  written: { path: string; at: number }[];
}

/** The packages in these folders, each with its files that were written since that time. Links are not followed. */
async function packagesIn(root: string, folders: string[], since: number): Promise<Map<string, Package>> {
  const packages = new Map<string, Package>();
  const pace = new Pace();
  for (const folder of folders) {
    for (const entry of entriesOf(`${root}/${folder}`)) {
      const path = `${folder}/${entry.name}`;
      if (entry.isDirectory() && !CACHE.test(entry.name)) folders.push(path);
      // Of some installs, pip's record is the only new folder.
      const isLookedAt = entry.isFile() && (LOADED.test(path) || entry.name === 'RECORD');
      const name = isLookedAt && packageOf(path);
      const stats = name && statOf(`${root}/${path}`);
      if (!name || !stats) continue;
      const known = packages.get(name) ?? { installedAt: madeAt(root, name, path), written: [] };
      packages.set(name, known);
      known.installedAt = Math.min(known.installedAt, stats.ctimeMs);
      if (stats.mtimeMs >= since && LOADED.test(path)) known.written.push({ path, at: stats.mtimeMs });
    }
    if (pace.due()) await pace.rest();
  }
  return packages;
}

/** A package of one file is as old as the folder that it lies in. Some file systems keep no time of birth. */
const madeAt = (root: string, name: string, file: string) =>
  name === file
    ? (statOf(`${root}/${dirname(name)}`)?.birthtimeMs ?? 0)
    : statOf(`${root}/${name}`)?.birthtimeMs || Infinity;

/**
 * The files of installed packages that were written during these commands, by path from the root.
 * A command that installed any package wrote none of them, and a package that was installed later has none.
 */
export async function writtenDuring(commands: CommandTime[], root: string, paths: string[], env: Env) {
  const installed = [
    ...findInstalled({ from: root, to: root }, paths, '.').map(({ from }) => from),
    activeVirtualenv(env),
  ];
  const folders = new Set(installed.flatMap((folder) => (folder ? relative(root, realpathSync(folder)) : [])));
  const since = commands.reduce((first, { from }) => Math.min(first, from), Infinity);
  const packages = [...(await packagesIn(root, [...folders], since)).values()];
  const isDuring = ({ from, to }: CommandTime, at: number) => from <= at && at < to + 1;
  // Yarn 1 updates a package inside its old folder, so only its own record shows the install.
  const byYarn = [...folders].flatMap((folder) => statOf(`${root}/${folder}/.yarn-integrity`)?.mtimeMs ?? []);
  const installTimes = [...byYarn, ...packages.map(({ installedAt }) => installedAt)].filter((at) => at >= since);
  const installs = commands.filter((each) => each.installs || installTimes.some((at) => isDuring(each, at)));
  const isEdit = (at: number, installedAt: number) =>
    commands.some((each) => isDuring(each, at) && installedAt < each.from) &&
    !installs.some((each) => isDuring(each, at));
  return packages.flatMap(({ installedAt, written }) => written.filter(({ at }) => isEdit(at, installedAt)));
}
