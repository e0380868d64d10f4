import * as z from 'zod';
import { forEachPaced } from '../../pace.ts';
import { isObject } from '../../project/json-file.ts';
import { Coverage, hitIf, type Source } from '../coverage.ts';
import type { Findings } from '../findings.ts';
import { Unreadable } from '../unreadable.ts';
import { shaped } from './json-shape.ts';

/** SimpleCov's default `merge_timeout`. It keeps older suites in the file, but leaves them out of its figures. */
const MERGE_TIMEOUT_SECONDS = 600;

/** Null is a line with no code, and "ignored" one between `:nocov:` marks. */
const hits = z.union([z.number(), z.null(), z.literal('ignored')]);
const detail = z.object({
  lines: z.array(hits).default([]),
  branches: z
    .union([z.array(z.object({ coverage: hits })), z.record(z.string(), z.record(z.string(), z.number()))])
    .nullish(),
});
/** Before SimpleCov 0.18, a file had only its lines. */
const fileSchema = z.preprocess((file) => (Array.isArray(file) ? { lines: file } : file), detail);
const files = z.record(z.string(), z.unknown());
const resultSetSchema = z.record(z.string(), z.object({ coverage: files, timestamp: z.number() }));
const formattedSchema = z.object({ meta: z.object({ timestamp: z.string().default('') }), coverage: files });
const listedSchema = z.object({
  timestamp: z.number(),
  files: z.array(z.object({ filename: z.string(), coverage: z.unknown() })),
});

type Document = Record<string, unknown>;
type File = z.infer<typeof detail>;
/** The files of each suite that ran, and when the last ended. */
type Suites = { suites: Document[]; stamp: string };

const isResultSet = ([first]: unknown[]) => isObject(first) && 'coverage' in first && 'timestamp' in first;
const isFormatted = ({ meta }: Document) => isObject(meta) && 'simplecov_version' in meta;
const isListed = (document: Document) => 'command_name' in document && 'files' in document;
const isLastRun = ({ result }: Document) => isObject(result) && ('line' in result || 'covered_percent' in result);

export const isSimpleCov = (document: Document): boolean =>
  isFormatted(document) || isListed(document) || isLastRun(document) || isResultSet(Object.values(document));

function suitesOf(document: Document): Suites {
  if (isLastRun(document)) {
    throw new Unreadable("holds only a rounded percentage. Use SimpleCov's coverage.json or .resultset.json");
  }
  if (isFormatted(document)) {
    const { meta, coverage } = shaped(formattedSchema, document, 'SimpleCov');
    return { suites: [coverage], stamp: meta.timestamp };
  }
  if (isListed(document)) {
    const { timestamp, files } = shaped(listedSchema, document, 'SimpleCov');
    return {
      suites: [Object.fromEntries(files.map((file) => [file.filename, file.coverage]))],
      stamp: String(timestamp),
    };
  }
  const all = Object.values(shaped(resultSetSchema, document, 'SimpleCov')).sort((a, b) => b.timestamp - a.timestamp);
  const newest = all[0]?.timestamp ?? 0;
  const recent = all.filter(({ timestamp }) => newest - timestamp < MERGE_TIMEOUT_SECONDS);
  return { suites: recent.map(({ coverage }) => coverage), stamp: String(newest) };
}

/** A branch is named `[:then, 1, 4, 4, 4, 9]`. The first number differs from process to process. */
const withoutId = (branch: string) => branch.replace(/, \d+/, '');

function addFile({ lines, branches }: Source, runs: File[]): void {
  const length = runs.reduce((longest, run) => Math.max(longest, run.lines.length), 0);
  for (let line = 0; line < length; line++) {
    const counts = runs.map((run) => run.lines[line]);
    const hasRun = counts.some((count) => Number(count) > 0);
    // A suite that never loaded the file only guesses which lines are code, so all must agree on a missed one.
    if (hasRun || counts.every((count) => count === 0 || count === undefined))
      lines.add('line', line + 1, hitIf(hasRun));
  }
  for (const run of runs) {
    const arms = Array.isArray(run.branches)
      ? run.branches.map(({ coverage }, index) => [index, coverage] as const)
      : Object.entries(run.branches ?? {}).flatMap(([condition, counts]) =>
          Object.entries(counts).map(([arm, count]) => [withoutId(condition) + withoutId(arm), count] as const),
        );
    const scheme = Array.isArray(run.branches) ? 'arm' : 'block';
    for (const [arm, count] of arms) if (count !== 'ignored') branches.add(scheme, arm, hitIf(count));
  }
}

/** `.resultset.json`, the JSON formatter's `coverage.json`, and that of the simplecov-json gem. */
export async function readSimpleCov(document: Document): Promise<Findings> {
  const { suites, stamp } = suitesOf(document);
  const coverage = new Coverage();
  await forEachPaced(new Set(suites.flatMap((suite) => Object.keys(suite))), (name) => {
    const runs = suites.filter((suite) => name in suite).map((suite) => shaped(fileSchema, suite[name], 'SimpleCov'));
    addFile(coverage.source(name), runs);
  });
  return { kind: 'coverage', stamps: [stamp], coverage };
}
