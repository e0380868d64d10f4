import { type Dirent, existsSync, readdirSync } from 'node:fs';
import { Pace } from '../pace.ts';
import { isLinkedWorktree } from '../project/git-folders.ts';
import { VENDOR_FOLDERS } from '../project/vendor.ts';

/** What a walk found, by path from the project's root. Each folder ends in a slash. */
export interface Walked {
  files: string[];
  /** The symlinks among the files. */
  links: string[];
  folders: string[];
}

/** Names that tools give to their output, and that people also give to folders of source or tests. */
const AMBIGUOUS_NAME = /^(build|coverage|dist|target|vendor)$/;
const MANIFEST =
  /^(package\.json|composer\.json|Cargo\.toml|go\.mod|Gemfile|pom\.xml|pyproject\.toml|setup\.py|CMakeLists\.txt|build\.(sbt|gradle(\.kts)?))$/;

export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/**
 * Lists a folder without git, less what is installed or generated. `prefix` is '' or ends in a slash.
 * Undefined if it holds more than `limit` files and folders.
 */
export async function walk(root: string, prefix: string, limit: number): Promise<Walked | undefined> {
  const pace = new Pace();
  const walked: Walked = { files: [], links: [], folders: [prefix] };
  for (const folder of walked.folders) {
    const entries = entriesOf(`${root}/${folder}`);
    let isPackage: boolean | undefined;
    const isVendor = (name: string) => {
      if (!AMBIGUOUS_NAME.test(name)) return VENDOR_FOLDERS.has(name);
      // Tools write at the top of the project, or beside a package's manifest.
      isPackage ??= folder === '' || entries.some((entry) => MANIFEST.test(entry.name));
      return isPackage || existsSync(`${root}/${folder}${name}/CACHEDIR.TAG`);
    };
    for (const entry of entries) {
      const path = folder + entry.name;
      if (entry.isSymbolicLink()) walked.links.push(path);
      if (!entry.isDirectory()) walked.files.push(path);
      else if (!isVendor(entry.name) && !isLinkedWorktree(`${root}/${path}`)) walked.folders.push(`${path}/`);
    }
    if (walked.files.length + walked.folders.length > limit) return undefined;
    if (pace.due()) await pace.rest();
  }
  return walked;
}
