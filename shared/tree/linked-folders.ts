import { realpathSync } from 'node:fs';
import { relative } from 'node:path';
import { forEachPaced } from '../pace.ts';
import { VENDOR_FOLDERS } from '../project/vendor.ts';
import { leadsOut } from '../relative-path.ts';
import { targetOf } from './content-id.ts';
import { type Walked, walk } from './walk.ts';

/** Behind one symlink, and then behind all of them. Past these, a link is more likely a data set or an install. */
const MAX_ENTRIES = 10_000;
const MAX_BYTES = 256 * 2 ** 20;
const MAX_ENTRIES_IN_ALL = 50_000;

function realFolder(link: string): string | undefined {
  try {
    return targetOf(link)?.isDirectory() ? realpathSync.native(link) : undefined;
  } catch {
    return undefined;
  }
}

const holds = (folder: string, path: string) => !leadsOut(relative(folder, path));

async function bytesIn(root: string, files: string[]): Promise<number> {
  let bytes = 0;
  await forEachPaced(files, (path) => {
    bytes += targetOf(`${root}/${path}`)?.size ?? 0;
  });
  return bytes;
}

/**
 * What lies behind those of the links that lead to folders, by link. No folder is entered twice, so no loop is followed.
 * `isListed` says whether the tree already holds a folder of the project under its own name.
 */
export async function walkLinkedFolders(root: string, links: string[], isListed: (folder: string) => boolean) {
  const followed = new Map<string, Walked>();
  const entered: string[] = [];
  const pending = links.toSorted();
  let room = MAX_ENTRIES_IN_ALL;
  for (const link of pending) {
    const real = realFolder(`${root}/${link}`);
    if (!real || holds(real, root) || entered.some((folder) => holds(folder, real))) continue;
    const fromRoot = relative(root, real);
    const names = [...fromRoot.split('/'), link.slice(link.lastIndexOf('/') + 1)];
    if (names.some((name) => VENDOR_FOLDERS.has(name)) || isListed(`${fromRoot}/`)) continue;
    const walked = await walk(root, `${link}/`, Math.min(MAX_ENTRIES, room));
    if (!walked || (await bytesIn(root, walked.files)) > MAX_BYTES) continue;
    room -= walked.files.length + walked.folders.length;
    entered.push(real);
    followed.set(link, walked);
    pending.push(...walked.links);
  }
  return followed;
}
