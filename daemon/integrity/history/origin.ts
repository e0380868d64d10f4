import type { Tree } from '../types.ts';
import { askGit, fieldsOf } from './repository.ts';

/** How the repository stood when the goal was set. */
export interface Origin {
  at: number;
  /** The commit that the uncommitted work was on top of. Null before the first commit. */
  start: string | null;
  /** The commit that the tests were last taken from. It moves when the user accepts changes. */
  commit: string | null;
  /** What the branches, tags and remote branches pointed at. */
  tips: string[];
  stashes: string[];
}

const NOBODYS_COMMITS = /^refs\/(stash$|notes\/|goald\/)/;

export const commitOf = async (tree: Tree, name = 'HEAD'): Promise<string | null> =>
  (await askGit(tree, ['rev-parse', '-q', '--verify', name]))?.trim() ?? null;

export const stashesOf = async (tree: Tree): Promise<string[]> =>
  fieldsOf(await askGit(tree, ['rev-list', '-g', '--ignore-missing', 'refs/stash', '--']));

/** Null with no git. */
export async function originOf(tree: Tree): Promise<Origin | null> {
  const at = Date.now();
  const [refs, commit] = await Promise.all([
    askGit(tree, ['for-each-ref', '--format=%(objectname) %(refname)']),
    commitOf(tree),
  ]);
  if (refs === undefined) return null;
  const named = fieldsOf(refs).map((line) => line.split(' '));
  const tips = named.flatMap(([id = '', name = '']) => (NOBODYS_COMMITS.test(name) ? [] : [id]));
  const stashes = refs.includes(' refs/stash\n') ? await stashesOf(tree) : [];
  return { at, start: commit, commit, tips: [...new Set(tips)], stashes };
}
