import { type GlobOptions, glob } from 'tinyglobby';

/** The paths that a glob matches, in order. A folder stands for itself, not for what is in it. */
export const expandGlob = async (pattern: string, cwd: string, options: GlobOptions): Promise<string[]> =>
  (await glob(pattern, { cwd, expandDirectories: false, ...options })).sort();
