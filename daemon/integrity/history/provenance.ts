import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { statOf } from '../../../shared/project/file-version.ts';
import type { Tree } from '../types.ts';
import type { Origin } from './origin.ts';
import { askGit, fieldsOf, fileChangesIn } from './repository.ts';

export interface Commit {
  id: string;
  tree: string;
  parents: string[];
  /** What a cherry-pick or a rebase keeps of a commit: its author, date and subject. */
  label: string;
}

/** Reflog entries whose commit was made by the command that wrote them. */
const MAKES_COMMIT =
  /^(commit|revert|am|cherry-pick(?!: fast-forward))\b|^[^:]*\((pick|reword|edit|squash|fixup|continue|merge)\)|: Merge made by/;
const FETCHES = /^(fetch|pull)\b(?!.*( \.[ :]|\((finish|abort)\)))/;

/** The commits that `tips` reach and the origin does not, parents first. */
export async function commitsSince(tree: Tree, { commit }: Origin, tips: string[]): Promise<Commit[]> {
  if (tips.length === 0) return [];
  const options = ['--topo-order', '--reverse', '--format=%H%x00%T%x00%P%x00%ae %at %s', '--ignore-missing', '--stdin'];
  const output = await askGit(tree, ['rev-list', ...options], commit ? [...tips, `^${commit}`] : tips);
  return fieldsOf(output).flatMap((line) => {
    const [id = '', root, parents, label = ''] = line.split('\0');
    return root ? [{ id, tree: root, parents: fieldsOf(parents, ' '), label }] : [];
  });
}

/** What the reflogs of every branch and worktree say about where commits came from. */
async function readReflogs(tree: Tree, fetchHead: string): Promise<{ fetched: string[]; madeHere: Set<string> }> {
  const output = await askGit(tree, ['log', '-g', '--all', '--no-show-signature', '--format=%H %P%x00%gs']);
  const fetched = new Set<string>();
  const madeHere = new Set<string>();
  const pushed: string[] = [];
  for (const line of fieldsOf(output)) {
    const [ids, subject = ''] = line.split('\0');
    const [id = '', , ...merged] = fieldsOf(ids, ' ');
    if (MAKES_COMMIT.test(subject)) madeHere.add(id);
    if (subject === 'update by push') pushed.push(id);
    if (!FETCHES.test(subject)) continue;
    if (subject.includes(': Merge made by')) for (const parent of merged) fetched.add(parent);
    else if (!MAKES_COMMIT.test(subject)) fetched.add(id);
  }
  for (const id of pushed) if (!fetched.has(id)) madeHere.add(id);
  // With reflogs turned off, nothing would tell a fetched commit from one that was made here.
  const latest = output && statOf(fetchHead) ? readFileSync(fetchHead, 'utf8').match(/^\w+(?=\t.*(?<! \.)$)/gm) : [];
  return { fetched: [...fetched, ...(latest ?? [])], madeHere };
}

/**
 * The fetched commits whose content was written here first. A reflog goes with its branch or worktree, and knows nothing
 * of a squashed pull request. But a fetch stores its commits before their content, and a commit is made the other way round.
 */
async function writtenHere(tree: Tree, origin: Origin, fetched: Commit[], objects: string, counts: Counts) {
  const storedAt = (id: string) => statOf(`${objects}/${id.slice(0, 2)}/${id.slice(2)}`)?.birthtimeMs ?? 0;
  const arrivals = new Map(fetched.map(({ id }) => [id, storedAt(id)]));
  if (![...arrivals.values()].some(Boolean)) return new Set<string>();
  const output = await askGit(tree, ['diff-tree', '-r', '-z', '--relative', '--stdin'], [...arrivals.keys()]);
  const brought = [
    ...fetched.map(({ id, tree: object }) => ({ commit: id, object })),
    ...fileChangesIn(output).flatMap(({ commit, to }) => (to && counts(to.path) ? [{ commit, object: to.blob }] : [])),
  ];
  const earliest = new Map<string, number>();
  for (const { commit, object } of brought) {
    earliest.set(object, Math.min(earliest.get(object) ?? Infinity, arrivals.get(commit) ?? 0));
  }
  const wasHere = (object: string) => storedAt(object) > origin.at && storedAt(object) < (earliest.get(object) ?? 0);
  return new Set(brought.filter(({ object }) => wasHere(object)).map(({ commit }) => commit));
}

/** Whether a path is protected. */
export type Counts = (path: string) => boolean;

/** Commits that were on another ref when the goal was set, or were fetched since and not made in this clone. */
export async function othersCommits(tree: Tree, origin: Origin, counts: Counts): Promise<Commit[]> {
  const paths = await askGit(tree, ['rev-parse', '--git-path', 'FETCH_HEAD', '--git-path', 'objects']);
  const [fetchHead = '', objects = ''] = fieldsOf(paths).map((path) => resolve(tree.root, path));
  const [earlier, { fetched: tips, madeHere }] = await Promise.all([
    commitsSince(tree, origin, origin.tips),
    readReflogs(tree, fetchHead),
  ]);
  const since = await commitsSince(
    tree,
    origin,
    tips.length > 0 ? [...tips, ...origin.tips.map((id) => `^${id}`)] : [],
  );
  const fetched = since.filter(({ id }) => !madeHere.has(id));
  const own = await writtenHere(tree, origin, fetched, objects, counts);
  return [...earlier, ...fetched.filter(({ id }) => !own.has(id))];
}
