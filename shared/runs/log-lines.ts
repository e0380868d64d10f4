import { readLines } from '../lines.ts';
import { statOf } from '../project/file-version.ts';
import { type RunLogLine, runLogFile } from './files.ts';
import type { QueuePaths } from './paths.ts';

const LATEST_BYTES = 64 * 1024;

/** A line that a kill tore, or that was read from its middle, loses only itself. */
function parseLine(line: Buffer): RunLogLine[] {
  try {
    const parsed = JSON.parse(line.toString());
    return typeof parsed.text === 'string' ? [parsed] : [];
  } catch {
    return [];
  }
}

/** A run's log from a byte offset, and the offset to go on from. */
export async function readLogLines(file: string, offset: number): Promise<{ lines: RunLogLine[]; end: number }> {
  const read = { lines: [] as RunLogLine[], end: offset };
  for await (const { lines, end } of readLines(file, offset)) {
    read.lines.push(...lines.flatMap(parseLine));
    read.end = end;
  }
  return read;
}

export async function latestLogLines(queue: QueuePaths, id: string): Promise<RunLogLine[]> {
  const file = runLogFile(queue, id);
  return (await readLogLines(file, Math.max(0, (statOf(file)?.size ?? 0) - LATEST_BYTES))).lines;
}
