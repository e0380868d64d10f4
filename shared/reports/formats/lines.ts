import { type Findings, shortLine } from '../findings.ts';
import { LIMITS, MEGABYTE } from '../limits.ts';
import { cutShort, foreign, Unreadable } from '../unreadable.ts';
import { goProfileReader } from './go-profile.ts';
import { lcovReader } from './lcov.ts';
import type { LineReader } from './line-reader.ts';

const OPENINGS: [string, () => LineReader][] = [
  ['mode:', goProfileReader],
  ['TN:', lcovReader],
  ['SF:', lcovReader],
];

function readerFor(firstLine: string): LineReader {
  const [, create] = OPENINGS.find(([opening]) => firstLine.startsWith(opening)) ?? [];
  // The line itself is not quoted: a glob may have matched a file of secrets.
  if (!create) throw foreign('it is not XML, JSON, lcov or a Go profile');
  return create();
}

export async function readLines(chunks: AsyncIterable<string>): Promise<Findings> {
  let reader: LineReader | undefined;
  let rest = '';

  function accepts(text: string): boolean {
    const line = text.trim();
    if (line === '' || line.startsWith('#')) return true;
    reader ??= readerFor(line);
    return reader.read(line);
  }

  for await (const chunk of chunks) {
    const lines = (rest + chunk).split(/\r\n?|\n/);
    rest = lines.pop() ?? '';
    for (const line of lines) if (!accepts(line)) throw new Unreadable(`has a malformed line: "${shortLine(line)}"`);
    if (rest.length > LIMITS.lineLength) throw new Unreadable(`has a line over ${LIMITS.lineLength / MEGABYTE} MB`);
  }
  const endsInOpening = !reader && rest !== '' && OPENINGS.some(([opening]) => opening.startsWith(rest));
  if (endsInOpening || !accepts(rest)) throw cutShort();
  if (!reader) throw foreign('it holds only comments');
  return { kind: 'coverage', stamps: [], coverage: reader.finish(), isOpenEnded: true };
}
