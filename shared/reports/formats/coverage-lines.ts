import { foreign } from '../unreadable.ts';
import { goProfileReader } from './go-profile.ts';
import { lcovReader } from './lcov.ts';
import type { CoverageReader, LineReader } from './line-reader.ts';

const OPENINGS: [string, () => CoverageReader][] = [
  ['mode:', goProfileReader],
  ['TN:', lcovReader],
  ['SF:', lcovReader],
];

function readerFor(firstLine: string): CoverageReader {
  const [, create] = OPENINGS.find(([opening]) => firstLine.startsWith(opening)) ?? [];
  // The line itself is not quoted: a glob may have matched a file of secrets.
  if (!create) throw foreign('it is not XML, JSON, TAP, lcov or a Go profile');
  return create();
}

/** lcov or a Go profile, as the first line shows. */
export function coverageLinesReader(): LineReader {
  let reader: CoverageReader | undefined;
  return {
    read(text, isLast) {
      const line = text.trim();
      if (line.startsWith('#')) return true;
      if (isLast && !reader && OPENINGS.some(([opening]) => opening.startsWith(line))) return false;
      reader ??= readerFor(line);
      return reader.read(line);
    },
    finish() {
      if (!reader) throw foreign('it holds only comments');
      return { kind: 'coverage', stamps: [], coverage: reader.finish() };
    },
  };
}
