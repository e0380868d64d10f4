import { constants } from 'node:fs';
import { type FileHandle, open, stat } from 'node:fs/promises';
import { getEncoding } from 'encoding-sniffer/sniffer';
import { codeOf, messageOf } from '../errors.ts';
import type { Findings } from './findings.ts';
import { coverageLinesReader } from './formats/coverage-lines.ts';
import { goEventsReader, hasGoEvents } from './formats/go-events.ts';
import { readJson } from './formats/json.ts';
import { readLines } from './formats/lines.ts';
import { hasTap, tapReader } from './formats/tap.ts';
import { readXml } from './formats/xml.ts';
import { LIMITS, MEGABYTE } from './limits.ts';
import { MergedReport } from './merge.ts';
import type { Report, UnreadableReport } from './report.ts';
import { Unreadable } from './unreadable.ts';

const CHUNK_BYTES = 64 * 1024;

const unreadable = (reason: string, incomplete = false): UnreadableReport => ({ kind: 'error', reason, incomplete });

/** Stops at `size`, so that a file which keeps growing cannot outrun the limit. */
async function* textOf(file: FileHandle, size: number): AsyncGenerator<string> {
  const buffer = Buffer.allocUnsafe(Math.min(size, CHUNK_BYTES));
  let decoder: TextDecoder | undefined;
  for (let left = size; left > 0; ) {
    const { bytesRead } = await file.read(buffer, 0, Math.min(left, buffer.length));
    if (bytesRead === 0) return;
    left -= bytesRead;
    const bytes = buffer.subarray(0, bytesRead);
    decoder ??= new TextDecoder(getEncoding(bytes, { defaultEncoding: 'utf-8' }));
    yield decoder.decode(bytes, { stream: left > 0 });
  }
}

async function* startingWith(first: string, rest: AsyncIterable<string>): AsyncGenerator<string> {
  yield first;
  yield* rest;
}

async function parse(chunks: AsyncIterable<string>, size: number): Promise<Findings> {
  for await (const chunk of chunks) {
    const start = chunk.trimStart();
    if (start === '') continue;
    const text = startingWith(start, chunks);
    if (start.startsWith('<')) return await readXml(text);
    // A runner's output that was saved to a file may start with other programs' lines.
    if (hasGoEvents(start)) return await readLines(text, goEventsReader());
    if (hasTap(chunk)) return await readLines(startingWith(chunk, chunks), tapReader());
    if (!/^[[{]/.test(start)) return await readLines(text, coverageLinesReader());
    if (size <= LIMITS.jsonBytes) return await readJson(text);
    throw new Unreadable(`is over the limit of ${LIMITS.jsonBytes / MEGABYTE} MB for a JSON report`);
  }
  throw new Unreadable('is empty', { incomplete: true });
}

async function findingsIn(path: string, size: number): Promise<Findings> {
  // Not blocking, in case the file has been swapped for a FIFO since it was looked at.
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    return await parse(textOf(file, size), size);
  } finally {
    await file.close();
  }
}

function explain(path: string, error: unknown): UnreadableReport {
  if (error instanceof Unreadable) return unreadable(`${path} ${error.message}.`, error.incomplete);
  if (codeOf(error) === 'ENOENT') return unreadable(`${path} does not exist.`);
  return unreadable(`${path} could not be read: ${messageOf(error)}`);
}

/** Reads reports of one kind, each in whatever format its content shows, and merges them. Never rejects. */
export async function readReports(paths: string[], { withDetails = false } = {}): Promise<Report | UnreadableReport> {
  if (paths.length === 0) return unreadable('No report file was found.');
  if (paths.length > LIMITS.files) {
    return unreadable(`${paths.length} report files are over the limit of ${LIMITS.files}. Narrow the glob.`);
  }
  const merged = new MergedReport();
  const seen = new Set<string>();
  let bytes = 0;
  for (const path of paths) {
    try {
      const stats = await stat(path, { bigint: true });
      if (!stats.isFile()) throw new Unreadable(stats.isDirectory() ? 'is a folder' : 'is not a regular file');
      const identity = `${stats.dev}:${stats.ino}`;
      if (seen.has(identity)) continue;
      seen.add(identity);
      bytes += Number(stats.size);
      if (bytes > LIMITS.bytes) throw new Unreadable(`goes over the limit of ${LIMITS.bytes / MEGABYTE} MB of reports`);
      await merged.add(path, Number(stats.mtimeMs), await findingsIn(path, Number(stats.size)));
    } catch (error) {
      return explain(path, error);
    }
  }
  return { ...(await merged.report()), ...(withDetails && { details: await merged.details() }) };
}
