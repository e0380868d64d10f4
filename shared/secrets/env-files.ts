import { type Dirent, readFileSync, type Stats, statSync } from 'node:fs';
import { Pace } from '../pace.ts';
import { fileVersionFrom } from '../project/file-version.ts';
import { VENDOR_FOLDERS } from '../project/vendor.ts';
import { entriesOf } from '../tree/walk.ts';

const ENV_FILE = /^\.env|\.env$|^\.dev\.vars/i;
/** Nearest the root first. The limit keeps a look cheap in a repository of any size. */
const MAX_FOLDERS = 1_000;
const MAX_BYTES = 2 ** 20;
/** A folder's time may be too coarse to show a second change this soon after the first. */
const UNSETTLED_MS = 50;

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

async function variablesIn(file: string): Promise<[string, string][]> {
  const { parse, decodeText } = await import('./env-parser.ts');
  const text = decodeText(readFileSync(file));
  // Line by line too: a shell keeps the `#` in `a#b`, and a name may be given twice.
  const lines = text.split('\n').map((line) => line.replace(/(?<=[^\s"'])#/g, '\0'));
  return [text, ...lines]
    .flatMap((part) => Object.entries(parse(part)))
    .map(([name, value]) => [name, value.replaceAll('\0', '#')]);
}

/** The project's `.env` files. A look reads only the folders and files that have changed since the last. */
export class EnvFiles {
  readonly #root: string;
  readonly #listings = new Map<string, { version: string; folders: string[]; files: string[] }>();
  readonly #versions = new Map<string, string>();

  constructor(root: string) {
    this.#root = root;
  }

  /** The variables of the files that are new or changed. */
  async readNews(): Promise<[string, string][]> {
    const pace = new Pace();
    const queue = [this.#root];
    const news: [string, string][][] = [];
    for (const folder of queue) {
      const { folders, files } = this.#list(folder);
      queue.push(...folders.slice(0, MAX_FOLDERS - queue.length));
      for (const file of files) {
        const stats = statsOf(file);
        const version = fileVersionFrom(stats);
        // A password manager may serve the file as a pipe, and reading that would block.
        if (!stats?.isFile() || stats.size > MAX_BYTES || this.#versions.get(file) === version) continue;
        this.#versions.set(file, version);
        news.push(await variablesIn(file).catch(() => []));
      }
      if (pace.due()) await pace.rest();
    }
    return news.flat();
  }

  #list(folder: string) {
    const stats = statsOf(folder);
    const version = fileVersionFrom(stats);
    const known = this.#listings.get(folder);
    if (known?.version === version) return known;
    const entries = entriesOf(folder);
    const paths = (wanted: (entry: Dirent) => boolean) => entries.filter(wanted).map(({ name }) => `${folder}/${name}`);
    const listing = {
      version: stats && Date.now() - stats.ctimeMs < UNSETTLED_MS ? '' : version,
      folders: paths((entry) => entry.isDirectory() && !VENDOR_FOLDERS.has(entry.name)),
      files: paths(({ name }) => ENV_FILE.test(name)),
    };
    this.#listings.set(folder, listing);
    return listing;
  }
}
