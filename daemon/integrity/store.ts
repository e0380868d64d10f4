import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { type FileHandle, mkdir, open, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { GoalError, messageOf } from '../../shared/errors.ts';
import { digest } from './digest.ts';
import type { Origin } from './history/origin.ts';
import type { Scope } from './scope/scope.ts';
import type { Aspect, Version } from './types.ts';

// One file, so that one rename replaces it: the kept contents end to end, a JSON index, and a trailer that finds it.
const FILE = 'baseline.pack';
const TRAILER = /^goald-[12] (\d{12}) (\w{20})$/;
const TRAILER_BYTES = 41;
const WRITE_BYTES = 1024 * 1024;

interface Described {
  path: string;
  id: string;
  aspects: Aspect[];
  /** A link's id may stay the same while its target changes. */
  link?: true;
}

export interface Snapshot extends Described, Version {}

/** A path has several entries when an edit to the goal protected more of it later. */
export interface Entry extends Described {
  kept?: [offset: number, length: number, digest: string];
}

export interface Header {
  scope: Scope;
  /** Null with no git. A baseline of the first release has none, and is upgraded before use. */
  origin?: Origin | null;
}

export interface Baseline extends Header {
  entries: Entry[];
  /** The files that differed from their last commit when the goal was set. */
  work: Entry[];
  versionOf(entry: Entry): Promise<Version>;
}

export async function writeBaseline(dir: string, header: Header, snapshots: AsyncIterable<Snapshot>): Promise<void> {
  const temporary = join(dir, `${FILE}.${randomUUID()}.tmp`);
  try {
    await mkdir(dir, { recursive: true, mode: 0o700 });
    await synced(await open(temporary, 'wx', 0o600), (file) => file.writeFile(pack(header, snapshots) as never));
    await rename(temporary, join(dir, FILE));
    await synced(await open(dir, 'r'));
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    throw new GoalError(
      'not_saved',
      `Could not save the baseline of the tests in ${dir}: ${messageOf(error)}. Fix that and try again.`,
    );
  }
}

async function synced(file: FileHandle, write?: (file: FileHandle) => Promise<void>): Promise<void> {
  try {
    await write?.(file);
    await file.sync();
  } finally {
    await file.close();
  }
}

async function* pack({ scope, origin }: Header, snapshots: AsyncIterable<Snapshot>): AsyncGenerator<Uint8Array> {
  const entries: Entry[] = [];
  const waiting: Uint8Array[] = [];
  let offset = 0;
  let written = 0;
  for await (const { bytes, ...entry } of snapshots) {
    entries.push({ ...entry, kept: bytes && [offset, bytes.length, digest(bytes)] });
    if (!bytes) continue;
    waiting.push(bytes);
    offset += bytes.length;
    if (offset - written < WRITE_BYTES) continue;
    yield Buffer.concat(waiting.splice(0));
    written = offset;
  }
  const index = Buffer.from(JSON.stringify({ scope, origin, entries }));
  const trailer = `goald-2 ${String(index.length).padStart(12, '0')} ${digest(index)}`;
  yield Buffer.concat([...waiting, index, Buffer.from(trailer)]);
}

/** Reads only the trailer. A baseline that cannot be read says so when it is used. */
export function isOfFirstRelease(dir: string): boolean {
  const trailer = Buffer.alloc(TRAILER_BYTES);
  try {
    const file = openSync(join(dir, FILE), 'r');
    try {
      readSync(file, trailer, 0, TRAILER_BYTES, fstatSync(file).size - TRAILER_BYTES);
    } finally {
      closeSync(file);
    }
  } catch {
    return false;
  }
  return String(trailer).startsWith('goald-1 ');
}

/** Entries with their contents, to be written again. */
export async function* snapshotsOf(baseline: Baseline, entries: Entry[]): AsyncGenerator<Snapshot> {
  for (const entry of entries) yield { ...entry, ...(await baseline.versionOf(entry)) };
}

/** The file stays open during `use`, so a baseline that is replaced meanwhile is still read whole. */
export async function withBaseline<T>(dir: string, use: (baseline: Baseline) => Promise<T>): Promise<T> {
  const unusable = (error: unknown): never => {
    throw new GoalError(
      'not_saved',
      `The baseline of the tests in ${dir} cannot be read (${messageOf(error)}), so weakened checks cannot be ruled out. ` +
        'Look over the tests yourself, then run `goalctl accept` or set the goal again.',
    );
  };
  const file = await open(join(dir, FILE), 'r').catch(unusable);
  const read = async (offset: number, length: number, expected?: string) => {
    if (offset < 0) throw new Error('it is cut short');
    const { buffer } = await file.read(Buffer.allocUnsafe(length), 0, length, offset);
    if (expected && digest(buffer) !== expected) throw new Error('it is damaged');
    return buffer;
  };
  const readIndex = async (): Promise<Header & { entries: Entry[] }> => {
    const end = (await file.stat()).size - TRAILER_BYTES;
    const trailer = TRAILER.exec(String(await read(end, TRAILER_BYTES)));
    if (!trailer) throw new Error('it is damaged');
    return JSON.parse(String(await read(end - Number(trailer[1]), Number(trailer[1]), trailer[2])));
  };
  try {
    const { entries, ...header } = await readIndex().catch(unusable);
    return await use({
      ...header,
      entries: entries.filter(({ aspects }) => aspects[0] !== 'work'),
      work: entries.filter(({ aspects }) => aspects[0] === 'work'),
      versionOf: async ({ id, kept }) => ({ id, bytes: kept && (await read(...kept).catch(unusable)) }),
    });
  } finally {
    await file.close();
  }
}
