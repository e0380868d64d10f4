import fs from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { Git } from '../../../shared/git-command.ts';
import { Pace } from '../../../shared/pace.ts';
import { statOf } from '../../../shared/project/file-version.ts';
import type { Env } from '../../../shared/project/paths.ts';
import type { Snapshot } from '../tree.ts';
import { copyAll, type Move, namesIn, writeLink } from './files.ts';
import {
  checkOutCommit,
  findRepositories,
  foldersOf,
  mirrorRepository,
  type Repository,
  topOf,
} from './repositories.ts';
import { contentsOf, type Place, readManifest } from './saved-tree.ts';

/** What is copied to where. `top` is wider than `root` for a project that is one folder of a repository. */
export interface Target {
  root: Move;
  top: Move;
  env: Env;
  signal: AbortSignal;
}

/** From one checkout of a project to another. */
export async function targetBetween(from: string, to: string, env: Env, signal: AbortSignal): Promise<Target> {
  const top = await topOf(from, env);
  return { root: { from, to }, top: { from: top, to: join(to, relative(from, top)) }, env, signal };
}

/** Writes a tree's files with `write`, inside repositories that stand where the user's stood. */
async function withRepositories(target: Target, repositories: Repository[], write: () => Promise<string[]>) {
  const { root, top, env } = target;
  const mirrors: Git[] = [];
  let around: string[] = [];
  for (const repository of repositories) {
    const from = join(root.from, repository.folder);
    const git = await mirrorRepository(from, join(root.to, repository.folder), repository, env);
    mirrors.push(git);
    if (from !== top.from) continue;
    // goald's own folder is no part of a tree, and `git diff` must not find its settings deleted.
    await git.line(['checkout-index', '--', join(relative(top.from, root.from), '.goald/config.json')]);
    if (from === root.from) continue;
    // A project's checks may read its neighbours in the repository, which are no part of its tree.
    around = await git.records(['ls-files', '-z', '--', `:(exclude,literal)${relative(top.from, root.from)}`]);
    await git.text(['checkout-index', '-z', '--stdin'], around.join('\0'));
    repointLinks(target, around);
  }
  fs.mkdirSync(root.to, { recursive: true });
  const written = await write();
  // Without this, `git diff-index` and its like take every file for changed.
  for (const git of mirrors) await git.line(['update-index', '-q', '--refresh']);
  return [...around, ...written.map((path) => join(relative(top.from, root.from), path))];
}

function repointLinks({ top }: Target, paths: string[]): void {
  for (const path of paths.filter((each) => statOf(`${top.to}/${each}`)?.isSymbolicLink())) {
    const text = fs.readlinkSync(`${top.to}/${path}`);
    fs.rmSync(`${top.to}/${path}`);
    writeLink({ from: `${top.from}/${path}`, to: `${top.to}/${path}` }, text, [top]);
  }
}

// Each function below fills an empty copy, and gives the paths of its files from the top.
// A link with files of the tree below it becomes a plain folder, or writing those would change the user's.

export async function writeSaved(target: Target, place: Place): Promise<string[]> {
  const { root, top, signal } = target;
  const manifest = await readManifest(place);
  const folders = foldersOf(manifest.files.map(({ path }) => path));
  return withRepositories(target, manifest.repositories, async () => {
    const pace = new Pace();
    for await (const [file, content] of contentsOf(place, manifest)) {
      if (folders.has(file.path)) continue;
      const to = `${root.to}/${file.path}`;
      fs.mkdirSync(dirname(to), { recursive: true });
      if ('link' in file) writeLink({ from: `${root.from}/${file.path}`, to }, file.link, [top]);
      else {
        if (typeof content === 'string') await fs.promises.copyFile(content, to, fs.constants.COPYFILE_FICLONE);
        else fs.writeFileSync(to, content);
        fs.chmodSync(to, file.mode);
      }
      if (pace.due()) await pace.rest();
      signal.throwIfAborted();
    }
    return manifest.files.map(({ path }) => path);
  });
}

export async function writeSnapshot(target: Target, snapshot: Snapshot): Promise<string[]> {
  const { root, top, env, signal } = target;
  return withRepositories(target, await findRepositories(root.from, snapshot.keys(), env), async () => {
    const pace = new Pace();
    const folders = foldersOf(snapshot.keys());
    for (const path of snapshot.keys()) {
      if (folders.has(path)) continue;
      await copyAll({ from: `${root.from}/${path}`, to: `${root.to}/${path}` }, { moves: [top], signal });
      if (pace.due()) await pace.rest();
    }
    return [...snapshot.keys()];
  });
}

export async function writeCommit(target: Target, commit: string): Promise<string[]> {
  const { root, top, env } = target;
  const files = await checkOutCommit(top.from, top.to, commit, env);
  repointLinks(
    target,
    files.flatMap(({ path, isLink }) => (isLink ? [path] : [])),
  );
  fs.mkdirSync(root.to, { recursive: true });
  return files.map(({ path }) => path);
}

async function includedPaths(git: Git, scratch: string): Promise<string[]> {
  const listing = ['ls-files', '-z', '--others', '--ignored', '--exclude-from=.worktreeinclude'];
  if (await git.line(['rev-parse', '--git-dir'])) return git.ignoredAmong(await git.records(listing));
  // An empty repository lets git read the patterns in a project that has none.
  await git.text(['init', '--quiet', '--bare', '--template=', scratch]);
  return git.records([`--git-dir=${scratch}`, '--work-tree=.', ...listing]);
}

/** Copies the ignored files that `.worktreeinclude` names. The user's own is read, never that of the copied tree. */
export async function copyIncluded({ root, top, env, signal }: Target, scratch: string): Promise<void> {
  for (const { from, to } of root.from === top.from ? [root] : [top, root]) {
    if (!fs.existsSync(`${from}/.worktreeinclude`)) continue;
    for (const path of await includedPaths(new Git(from, env), scratch)) {
      await copyAll({ from: join(from, path), to: join(to, path) }, { moves: [top], signal });
    }
  }
}

/** Copies the ignored files of such a name that lie beside the tree's own files. */
export async function copyIgnored({ top, env, signal }: Target, paths: string[], name: RegExp): Promise<void> {
  const pace = new Pace();
  for (const folder of foldersOf(paths)) {
    const [from, to] = [join(top.from, folder), join(top.to, folder)];
    const isWanted = (each: string) =>
      name.test(each) && !statOf(`${to}/${each}`) && !statOf(`${from}/${each}`)?.isDirectory();
    for (const each of await new Git(from, env).ignoredAmong(namesIn(from).filter(isWanted))) {
      await copyAll({ from: `${from}/${each}`, to: `${to}/${each}` }, { moves: [top], signal });
    }
    if (pace.due()) await pace.rest();
  }
}
