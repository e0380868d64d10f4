import { git } from '../../../shared/git.ts';
import { MAX_FILE_BYTES } from '../disk.ts';
import type { Tree } from '../types.ts';

/** git's output, or undefined if it failed or the project has no git. */
export async function askGit({ root, env }: Tree, args: string[], input?: string[]): Promise<string | undefined> {
  return env && git(root, env, args, input?.map((line) => `${line}\n`).join(''));
}

export const fieldsOf = (output: string | undefined, separator = '\n'): string[] =>
  output?.split(separator).filter(Boolean) ?? [];

/**
 * The contents of git objects, by the names given, such as `COMMIT:./path`.
 * One that does not exist is left out, and one that is too large to keep is null.
 */
export async function readBlobs(tree: Tree, names: string[]): Promise<Map<string, Buffer | null>> {
  const blobs = new Map<string, Buffer | null>();
  const asked = [...new Set(names)].filter((name) => !name.includes('\n'));
  if (!tree.env || asked.length === 0) return blobs;
  const heads = fieldsOf(await askGit(tree, ['cat-file', '--batch-check'], asked));
  const wanted = asked.flatMap((name, at) => {
    const [, id, size] = /^(\w+) blob (\d+)$/.exec(heads[at] ?? '') ?? [];
    if (id) blobs.set(name, null);
    return id && Number(size) <= MAX_FILE_BYTES ? [{ name, id, size: Number(size) }] : [];
  });
  const ids = wanted.map(({ id }) => `${id}\n`).join('');
  const output = ids && (await git(tree.root, tree.env, ['cat-file', '--batch'], ids, 'latin1'));
  let at = 0;
  for (const { name, size } of output ? wanted : []) {
    at = (output as string).indexOf('\n', at) + 1;
    blobs.set(name, Buffer.from((output as string).slice(at, at + size), 'latin1'));
    at += size + 1;
  }
  return blobs;
}

/** One file's change between two commits. A side is absent where the file did not exist. */
export interface FileChange {
  from?: { path: string; blob: string };
  to?: { path: string; blob: string };
}

/** Reads the output of `git diff-tree -r -z`. With `--stdin`, each change comes with its commit. */
export function fileChangesIn(output: string | undefined): (FileChange & { commit: string })[] {
  const fields = fieldsOf(output, '\0');
  const changes: (FileChange & { commit: string })[] = [];
  let commit = '';
  for (let at = 0; at < fields.length; at++) {
    const [first = '', , old = '', now = '', status] = fields[at]?.split(' ') ?? [];
    if (!status) {
      commit = first;
      continue;
    }
    const source = fields[++at] ?? '';
    const path = status.startsWith('R') ? (fields[++at] ?? '') : source;
    changes.push({
      commit,
      from: status === 'A' ? undefined : { path: source, blob: old },
      to: status === 'D' ? undefined : { path, blob: now },
    });
  }
  return changes;
}
