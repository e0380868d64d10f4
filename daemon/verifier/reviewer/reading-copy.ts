import { isUtf8 } from 'node:buffer';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { readFile } from '../../integrity/disk.ts';
import type { Runtime } from '../../runtime/runtime.ts';
import type { Snapshot } from '../../workspace/tree.ts';

const MAX_FILES = 20_000;
const MAX_BYTES = 100 * 2 ** 20;
const MAX_FILE_BYTES = 2 ** 20;

/** A host would obey these, and the agent may have written them. `.env` files hold secrets even when not ignored. */
const LEFT_OUT =
  /(^|\/)(\.(claude|codex|gemini|pi|opencode|agents|goald)\/|\.github\/((copilot|hooks|agents|skills|extensions|instructions)[/-]|(mcp|lsp)\.json$)|\.env[^/]*$|(AGENTS|CLAUDE|GEMINI|CONTEXT)(\.\w+)?\.md$|opencode\.jsonc?$|\.mcp\.json$)/i;

/**
 * Writes the tree's text files for a host to read, with secrets masked. Ignored files are no part of the tree, and a
 * link might lead to one. The changed files come first, so that the limits cost only others.
 */
export async function writeReadingCopy(
  { paths, secrets }: Runtime,
  { folder, snapshot, changed }: { folder: string; snapshot: Snapshot; changed: string[] },
  signal: AbortSignal,
): Promise<void> {
  const isChanged = new Set(changed.filter((path) => snapshot.has(path)));
  const wanted = [...new Set([...isChanged, ...snapshot.keys()])].filter((path) => !LEFT_OUT.test(path));
  const folders = new Set<string>();
  let room = MAX_BYTES;
  await mkdir(folder, { recursive: true });
  for (const path of wanted.slice(0, MAX_FILES)) {
    if (signal.aborted || room < 0) return;
    const { bytes, link } = readFile(paths.root, path, MAX_FILE_BYTES);
    if (!bytes || link || !isUtf8(bytes)) continue;
    room -= bytes.length;
    const file = `${folder}/${path}`;
    if (!folders.has(dirname(file))) await mkdir(dirname(file), { recursive: true });
    folders.add(dirname(file));
    // Looking for the shapes of secrets is too slow for a whole project.
    const text = isChanged.has(path) ? await secrets.mask(bytes.toString()) : secrets.maskKnown(bytes.toString());
    await writeFile(file, text);
  }
}
