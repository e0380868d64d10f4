import { git } from '../../shared/git.ts';
import type { ProjectNow } from '../../shared/goal/receipt.ts';
import type { Env } from '../../shared/project/paths.ts';
import { idOfBytes } from '../../shared/tree/content-id.ts';
import type { PassedTree } from '../../shared/tree/passed-tree.ts';

interface Facts {
  root: string;
  env: Env;
  passed: PassedTree;
  /** The files that differ from the tree that passed. */
  changed: ReadonlySet<string>;
  tracked: ReadonlySet<string>;
}

const COMMITS_SEARCHED = 20;
/** Each takes a few runs of git. */
const FILES_SEARCHED = 100;

/** The tracked files that differ from HEAD. A submodule stands for all of its files. Undefined without git. */
async function differingFromHead({ root, env }: Facts): Promise<Set<string> | undefined> {
  const prefix = (await git(root, env, ['rev-parse', '--show-prefix']))?.slice(0, -1);
  const options = ['--porcelain', '-z', '--untracked-files=no', '--no-renames', '--ignore-submodules=untracked'];
  const status = await git(root, env, ['status', ...options, '--', '.']);
  if (prefix === undefined || status === undefined) return undefined;
  return new Set(status.split('\0').map((entry) => entry.slice('XY '.length + prefix.length)));
}

const isWithin = (paths: ReadonlySet<string>, path: string) =>
  path.split('/').some((_, index, parts) => paths.has(parts.slice(0, index + 1).join('/')));

/** For a file that has changed again: whether HEAD, or a commit on the way to it, held the content that passed. */
async function wasCommitted({ root, env }: Facts, path: string, id: string | undefined, since: string | null) {
  const limits = [`--max-count=${COMMITS_SEARCHED}`, ...(since ? [`--since=${since}`] : [])];
  const commits = await git(root, env, ['rev-list', ...limits, 'HEAD', '--', `:(literal)${path}`]);
  for (const commit of ['HEAD', ...(commits?.split('\n').filter(Boolean) ?? [])]) {
    const content = await git(root, env, ['cat-file', '--filters', `${commit}:./${path}`], '', 'latin1');
    // An executable file's id has one more letter.
    if (content === undefined ? !id : id?.startsWith(idOfBytes(Buffer.from(content, 'latin1')))) return true;
  }
  return false;
}

/** Which files of the work are in no commit, with the content that passed. Undefined if git cannot say. */
export async function commitOfWork(facts: Facts, since: string | null): Promise<ProjectNow['commit']> {
  const { root, env, passed, changed, tracked } = facts;
  const differing = await differingFromHead(facts);
  if (!differing || !passed.work) return undefined;
  const ids = new Map(passed.files);
  const uncommitted = passed.work.filter(
    (path) => !changed.has(path) && ((ids.has(path) && !tracked.has(path)) || isWithin(differing, path)),
  );
  const changedAgain = passed.work.filter((path) => changed.has(path));
  if (changedAgain.length > FILES_SEARCHED) return undefined;
  for (const path of changedAgain) if (!(await wasCommitted(facts, path, ids.get(path), since))) uncommitted.push(path);
  const head = (await git(root, env, ['rev-parse', '--verify', '--quiet', 'HEAD']))?.trim() ?? null;
  return { head, uncommitted: uncommitted.sort() };
}
