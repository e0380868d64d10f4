import type { Git } from '../../shared/git-command.ts';
import { statOf } from '../../shared/project/file-version.ts';
import { MAX_FILE_BYTES, readFile } from '../integrity/disk.ts';
import type { Version } from '../integrity/types.ts';
import type { SavedTrees } from '../workspace/copies/saved-trees.ts';

/** One side of a diff. It gives each of the paths that it has, without the bytes of a file that is too large to show. */
export type Versions = (paths: string[]) => Promise<Map<string, Version>>;

const isSmall = (size: number) => size <= MAX_FILE_BYTES;

/** A link is not followed, since it may lead to a private file outside the project. */
export function versionsOnDisk(root: string, counts = (_path: string) => true): Versions {
  function versionOf(path: string): [string, Version] {
    const { link, bytes } = readFile(root, path);
    return [path, { id: '', bytes: link ? undefined : bytes }];
  }
  return async (paths) => new Map(paths.filter((path) => counts(path) && statOf(`${root}/${path}`)).map(versionOf));
}

export function savedVersions({ sizeOf, readAll }: Awaited<ReturnType<SavedTrees['open']>>): Versions {
  return async (paths) => {
    const present = paths.filter((path) => sizeOf(path) !== undefined);
    const contents = await readAll(present.filter((path) => isSmall(sizeOf(path) ?? 0)));
    return new Map(present.map((path) => [path, { id: '', bytes: contents.get(path) }]));
  };
}

/** The paths are from git's own folder. A commit that the repository lacks has no files. */
export function committedVersions(git: Git, commit: string): Versions {
  return async (paths) => {
    const listing = ['--literal-pathspecs', 'ls-tree', '-z', '--long', commit, '--', ...paths];
    const files = (await git.records(listing).catch(() => [])).flatMap((record) => {
      const [, id, size, path] = /^\d+ blob (\w+) +(\d+)\t(.*)$/s.exec(record) ?? [];
      return id && path ? { id, path, size: Number(size) } : [];
    });
    const small = files.filter(({ size }) => isSmall(size));
    const blobs = await git.blobs(small.map(({ id }) => id));
    const contents = new Map(small.map(({ id }, index) => [id, blobs[index]]));
    return new Map(files.map(({ id, path }) => [path, { id: '', bytes: contents.get(id) }]));
  };
}
