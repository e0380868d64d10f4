import { type Findings, shortLine } from '../findings.ts';
import { LIMITS, MEGABYTE } from '../limits.ts';
import { cutShort, Unreadable } from '../unreadable.ts';
import type { LineReader } from './line-reader.ts';

export async function readLines(chunks: AsyncIterable<string>, reader: LineReader): Promise<Findings> {
  const accepts = (line: string, isLast = false) => line.trim() === '' || reader.read(line, isLast);
  let rest = '';
  for await (const chunk of chunks) {
    const lines = (rest + chunk).split(/\r\n?|\n/);
    rest = lines.pop() ?? '';
    for (const line of lines) if (!accepts(line)) throw new Unreadable(`has a malformed line: "${shortLine(line)}"`);
    if (rest.length > LIMITS.lineLength) throw new Unreadable(`has a line over ${LIMITS.lineLength / MEGABYTE} MB`);
  }
  if (!accepts(rest, true)) throw cutShort();
  return { ...reader.finish(), isOpenEnded: true };
}
