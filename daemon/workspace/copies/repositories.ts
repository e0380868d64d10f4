import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, posix, relative } from 'node:path';
import { refused } from '../../../shared/errors.ts';
import { Git, type TreeEntry } from '../../../shared/git-command.ts';
import { Pace } from '../../../shared/pace.ts';
import { gitFolders, isGitRoot } from '../../../shared/project/git-folders.ts';
import type { Env } from '../../../shared/project/paths.ts';

/** Where a repository stood: enough to make git answer in a copy as it did in the project. */
export interface Repository {
  /** From the project's root: `.` for the project's own repository, `..` for one around it. */
  folder: string;
  /** Undefined before the first commit. */
  commit?: string;
  branch?: string;
  /** The staged changes, in the form that `git update-index --index-info` reads. */
  staged: string[];
}

/** The settings that decide how files compare with their blobs, and who commits. Remotes and hooks are left out. */
const SETTINGS = '^(core\\.(autocrlf|eol|filemode|excludesfile|attributesfile)|filter\\..*|user\\.(name|email))$';
const STAGED_CHANGE = /:\d+ (\d+) \w+ (\w+) \w+\0([^\0]+)\0/g;

export function foldersOf(paths: Iterable<string>): Set<string> {
  const folders = new Set(['.']);
  for (const path of paths) {
    for (let folder = posix.dirname(path); !folders.has(folder); folder = posix.dirname(folder)) folders.add(folder);
  }
  return folders;
}

/** The top of the repository that holds the project's files, or else the project's root. */
export async function topOf(root: string, env: Env): Promise<string> {
  const top = gitFolders(root)?.top ?? root;
  // A repository of dotfiles in the home folder lies around many projects that it does not track.
  return top !== root && (await new Git(root, env).line(['ls-files'])) ? top : root;
}

async function describe(root: string, folder: string, env: Env): Promise<Repository[]> {
  const git = new Git(join(root, folder), env);
  const [commit, branch] = await Promise.all([
    git.line(['rev-parse', '--verify', 'HEAD']),
    git.line(['symbolic-ref', 'HEAD']),
  ]);
  // git refuses this folder, so its files are kept as plain files.
  if (!commit && !branch) return [];
  if (!commit) return [{ folder, branch, staged: await git.records(['ls-files', '-s', '-z']) }];
  const changes = await git.text(['diff-index', '--cached', '--no-renames', '-z', commit, '--']);
  const staged = [...changes.matchAll(STAGED_CHANGE)].map(([, mode, id, path]) => `${mode} ${id}\t${path}`);
  return [{ folder, commit, branch, staged }];
}

/** The project's repository, and then each submodule or clone that holds one of the paths. */
export async function findRepositories(root: string, paths: Iterable<string>, env: Env): Promise<Repository[]> {
  const folders = new Set([relative(root, await topOf(root, env)) || '.', ...foldersOf(paths)]);
  const found: Repository[] = [];
  const pace = new Pace();
  for (const folder of folders) {
    if (isGitRoot(`${root}/${folder}`)) found.push(...(await describe(root, folder, env)));
    if (pace.due()) await pace.rest();
  }
  return found;
}

/** Makes `to` a repository of its own that reads the objects of `from`. Unlike a worktree, it leaves no trace there. */
export async function mirrorRepository(from: string, to: string, repository: Omit<Repository, 'folder'>, env: Env) {
  const { commit, branch, staged } = repository;
  const common = isGitRoot(from) && gitFolders(from)?.common;
  if (!common) throw refused(`${from} is no longer a git repository, and the copy needs its history. Put it back.`);
  const source = new Git(from, env);
  const git = new Git(to, { ...env, GIT_DEFAULT_REF_FORMAT: 'files' });
  if (commit && !(await source.line(['rev-parse', '--verify', `${commit}^{commit}`]))) {
    throw refused(`git no longer has the commit ${commit}, or never fetched it, in ${from}. Fetch it, and try again.`);
  }
  const [format, refs, settings] = await Promise.all([
    source.line(['rev-parse', '--show-object-format']),
    source.text(['for-each-ref', '--format=%(objectname) %(refname)']),
    source.records(['config', '-z', '--local', '--get-regexp', SETTINGS]).catch(() => []),
  ]);
  mkdirSync(to, { recursive: true });
  await git.text(['init', '--quiet', '--template=', `--object-format=${format}`]);
  writeFileSync(`${to}/.git/objects/info/alternates`, `${common}/objects\n`);
  writeFileSync(`${to}/.git/packed-refs`, refs);
  for (const file of ['shallow', 'info/exclude', 'info/attributes'].filter((name) => existsSync(`${common}/${name}`))) {
    mkdirSync(dirname(`${to}/.git/${file}`), { recursive: true });
    copyFileSync(`${common}/${file}`, `${to}/.git/${file}`);
  }
  for (const [name = '', value = 'true'] of settings.map((setting) => setting.split(/\n(.*)/s))) {
    await git.text(['config', name, value]);
  }
  if (branch) await git.text(['symbolic-ref', 'HEAD', branch]);
  if (commit) await git.text(['update-ref', ...(branch ? [] : ['--no-deref']), 'HEAD', commit]);
  else if (branch) await git.text(['update-ref', '-d', branch]);
  if (commit) await git.text(['read-tree', commit]);
  if (staged.length > 0) await git.text(['update-index', '-z', '--index-info'], `${staged.join('\0')}\0`);
  return git;
}

/** Checks out a commit, with those of its submodules that the user has, and gives its files. */
export async function checkOutCommit(from: string, to: string, commit: string, env: Env): Promise<TreeEntry[]> {
  const git = await mirrorRepository(from, to, { commit, staged: [] }, env);
  const [entries] = await Promise.all([git.tree(commit), git.text(['checkout-index', '--all', '--index'])]);
  const files: TreeEntry[] = [];
  for (const entry of entries) {
    const { path, type, id } = entry;
    if (type === 'blob') files.push(entry);
    else if (isGitRoot(`${from}/${path}`)) {
      const inner = await checkOutCommit(`${from}/${path}`, `${to}/${path}`, id, env);
      for (const each of inner) files.push({ ...each, path: `${path}/${each.path}` });
    }
  }
  return files;
}

/** The commit that a user's revision names. */
export async function resolveCommit(root: string, rev: string, env: Env): Promise<string> {
  if (!isGitRoot(await topOf(root, env))) {
    throw refused(`${root} is not in a git repository, so it has no commit to check out. Use \`goalctl check\`.`);
  }
  const git = new Git(root, env);
  await git.text(['rev-parse', '--git-dir']);
  const commit = await git.commitNamed(rev);
  if (commit) return commit;
  const advice = rev === 'HEAD' ? 'Commit your work first.' : 'Give a branch, a tag or a commit id.';
  throw refused(`"${rev}" names no commit in this repository. ${advice}`);
}
