import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import picomatch from 'picomatch';

/** Runs a search quietly, and gives its exit code. */
type Run = (argv: string[]) => Promise<number | undefined>;

const GREPS = /^([ef]?grep|rg)$/;
/** With these, inverting the search says nothing about what it looked at. */
const INVERTED = /^(-[a-zA-Z]*[vL][a-zA-Z]*|--invert-match|--files-without-match)$/;
const COMPLAINT = /^(?:git: |ERR: |error: |fatal: ).*/m;

/** The part of a pathspec that must exist. A glob may be one of several guesses, as in `'*.ts' '*.tsx'`. */
const fixedPart = (pathspec: string) => (pathspec.startsWith(':') ? '' : picomatch.scan(pathspec).base);

/**
 * Why a search that exited 1 has not shown that nothing is there, if it has not. A search that looked at any line at all
 * succeeds when it is inverted.
 */
export async function whyNothingWasSearched(argv: string[], cwd: string, errors: string, run: Run) {
  const program = basename(argv[0] ?? '');
  const complaint = COMPLAINT.exec(errors)?.[0];
  if (complaint) return `${program} failed: ${complaint}`;
  const firstArgument = program === 'git' ? argv.indexOf('grep') + 1 : GREPS.test(program) ? 1 : 0;
  if (firstArgument === 0) return undefined;

  const dashes = program === 'git' && argv.includes('--') ? argv.lastIndexOf('--') : argv.length;
  const listFiles = [...argv.slice(0, firstArgument - 1), 'ls-files', '--error-unmatch', '--cached'];
  if (argv.includes('--untracked')) listFiles.push('--others');
  for (const pathspec of argv.includes('--no-index') ? [] : argv.slice(dashes + 1)) {
    const path = fixedPart(pathspec);
    if (path && (await run([...listFiles, '--', path])) === 1) return `git tracks no file at ${path} to search`;
  }

  const isEmptyFile = (word: string) => {
    try {
      const stats = statSync(resolve(cwd, word));
      return stats.isFile() && stats.size === 0;
    } catch {
      return false;
    }
  };
  if (argv.some((word) => INVERTED.test(word) || isEmptyFile(word))) return undefined;
  const hasSearched = (await run(argv.toSpliced(firstArgument, 0, '-q', '-v'))) !== 1;
  return hasSearched ? undefined : `${program} searched no file; correct its paths and filters`;
}
