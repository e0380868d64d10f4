/** Matches a path up to the end of the package's own folder. Folders that start with a dot hold caches. */
const PACKAGE =
  /^(.*\/)?(node_modules\/(@[^/]+\/)?(?!\.(?!bin\b))[^/]+|(site|dist)-packages\/[^/]+|bower_components\/[^/]+|vendor\/[^/]+|\.cargo\/(registry\/src|git\/checkouts)\/[^/]+\/[^/]+|pkg\/mod\/.*@[^/]+|gems\/[^/]+-\d[^/]*)/;

/** The installed package that a path lies in: its folder, or the file that is all of it. */
export const packageOf = (path: string): string | undefined => PACKAGE.exec(path)?.[0];
