import fs from 'node:fs';
import { dirname, isAbsolute, relative, resolve } from 'node:path';
import { codeOf } from '../../../shared/errors.ts';
import { Pace } from '../../../shared/pace.ts';
import { statOf } from '../../../shared/project/file-version.ts';
import { leadsOut } from '../../../shared/relative-path.ts';

/** A folder of the user's, and the folder that stands for it in the copy. */
export interface Move {
  from: string;
  to: string;
}

/** Copying a larger file at once would keep the daemon from answering. */
const LARGE_BYTES = 2 ** 20;

export const isUnder = (folder: string, path: string): boolean => !leadsOut(relative(folder, path));

/** Where a path of the user's is in the copy. The first move that holds it decides. */
export function movedPath(path: string, moves: Move[]): string {
  const move = moves.find(({ from }) => isUnder(from, path));
  return move ? resolve(move.to, relative(move.from, path)) : path;
}

/** The text, with each mention of a moved folder changed to its place in the copy. */
export function movedText(text: string, moves: Move[]): string {
  const folders = moves.map(({ from }) => from.replace(/[^\w/]/g, '\\$&')).join('|');
  const mention = new RegExp(`(?<![\\w.-])(${folders})(?![\\w.@+~-])`, 'g');
  return text.replace(mention, (folder) => movedPath(folder, moves));
}

/** Makes a link that leads where the user's link at `from` does, but into the copy for whatever was moved there. */
export function writeLink({ from, to }: Move, text: string, moves: Move[]): void {
  const target = movedPath(resolve(dirname(from), text), moves);
  fs.symlinkSync(!isAbsolute(text) && resolve(dirname(to), text) === target ? text : target, to);
}

export interface Copying {
  /** Where links lead afterwards. */
  moves: Move[];
  signal: AbortSignal;
  skips?(from: string): boolean;
  /** Python and Cargo compile again whatever has a new time. */
  keepsTimes?: boolean;
}

async function copyFile({ from, to }: Move, stats: fs.Stats, { keepsTimes }: Copying): Promise<void> {
  const mode = fs.constants.COPYFILE_FICLONE | fs.constants.COPYFILE_EXCL;
  if (stats.size > LARGE_BYTES) await fs.promises.copyFile(from, to, mode);
  else fs.copyFileSync(from, to, mode);
  if (keepsTimes) fs.utimesSync(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
}

/** Copies a file, a link or a whole folder, and overwrites nothing. A file shares its blocks where the disk can. */
export async function copyAll(start: Move, copying: Copying): Promise<void> {
  const { moves, signal, skips } = copying;
  const pace = new Pace();
  const pending = [start];
  fs.mkdirSync(dirname(start.to), { recursive: true });
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { from, to } = next;
    const stats = skips?.(from) ? undefined : statOf(from);
    try {
      if (stats?.isSymbolicLink()) writeLink(next, fs.readlinkSync(from), moves);
      else if (stats?.isFile()) await copyFile(next, stats, copying);
      else if (stats?.isDirectory() && !statOf(to)?.isSymbolicLink()) {
        fs.mkdirSync(to, { recursive: true });
        for (const name of fs.readdirSync(from)) pending.push({ from: `${from}/${name}`, to: `${to}/${name}` });
      }
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
    if (pace.due()) await pace.rest();
    signal.throwIfAborted();
  }
}

/** A manifest that cannot be read counts as an empty one. The tool that owns it will say what is wrong with it. */
export function readParsed<Content>(file: string, parse: (text: string) => unknown): Partial<Content> {
  try {
    return parse(new TextDecoder().decode(fs.readFileSync(file))) ?? {};
  } catch {
    return {};
  }
}

export function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch {
    return [];
  }
}
