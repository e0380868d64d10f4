import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { git } from '../../../shared/git.ts';
import type { Tree } from '../types.ts';

/** Bytes as they are, but for the line endings that git may have converted. */
const plain = (bytes: Uint8Array) => Buffer.from(bytes).toString('latin1').replaceAll('\r\n', '\n');

/** `ours` with the change from `from` to `to` made in it. Where both changed the same lines, both versions are kept. */
export async function mergeFile(tree: Tree, dir: string, ours: Uint8Array, from: Uint8Array, to: Uint8Array) {
  const texts = { ours: plain(ours), from: plain(from), to: plain(to) };
  if (texts.ours === texts.from) return to;
  if (texts.ours === texts.to || texts.from === texts.to) return ours;
  const folder = await mkdtemp(join(dir, 'merge-'));
  try {
    for (const [name, text] of Object.entries(texts)) await writeFile(join(folder, name), text, 'latin1');
    // Without --diff3, two new tests that end alike would share their last lines.
    const args = ['merge-file', '-p', '--union', '--diff3', 'ours', 'from', 'to'];
    const merged = await git(folder, tree.env ?? {}, args, '', 'latin1');
    return merged === undefined ? to : Buffer.from(merged, 'latin1');
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
