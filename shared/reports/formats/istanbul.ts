import * as z from 'zod';
import { forEachPaced } from '../../pace.ts';
import { isObject } from '../../project/json-file.ts';
import { Coverage, hitIf, NOTHING, ratioOf, type Totals } from '../coverage.ts';
import type { Findings } from '../findings.ts';
import { shaped } from './json-shape.ts';

const ratio = z.object({ covered: z.number(), total: z.number() });
const summarySchema = z.object({ lines: ratio, branches: ratio.default(NOTHING) });
const hits = z.number().nullable();
const fileSchema = z.object({
  statementMap: z.record(z.string(), z.object({ start: z.object({ line: z.number() }) })),
  s: z.record(z.string(), hits),
  b: z.record(z.string(), z.array(hits)).default({}),
});

function totalsOf(summary: unknown): Totals {
  const { lines, branches } = shaped(summarySchema, summary, 'Istanbul');
  return {
    lines: ratioOf(lines.covered, lines.total, 'lines'),
    branches: ratioOf(branches.covered, branches.total, 'branches'),
  };
}

/** coverage-summary.json */
export async function readIstanbulSummary({ total, ...files }: Record<string, unknown>): Promise<Findings> {
  const coverage = new Coverage();
  coverage.stated = totalsOf(total);
  await forEachPaced(Object.entries(files), ([name, summary]) => {
    const { lines, branches } = totalsOf(summary);
    coverage.source(name).lines.add('file', '', lines);
    coverage.source(name).branches.add('file', '', branches);
  });
  return { kind: 'coverage', stamps: [], coverage };
}

/** coverage-final.json. As in Istanbul, a line is covered when any statement that starts on it ran. */
export async function readIstanbul(files: Record<string, unknown>): Promise<Findings> {
  const coverage = new Coverage();
  await forEachPaced(Object.entries(files), ([name, file]) => {
    const { statementMap, s, b } = shaped(fileSchema, (isObject(file) && file.data) || file, 'Istanbul');
    const { lines, branches } = coverage.source(name);
    for (const [id, { start }] of Object.entries(statementMap)) lines.add('line', start.line, hitIf(s[id]));
    for (const [id, arms] of Object.entries(b)) {
      for (const [arm, count] of arms.entries()) branches.add('arm', `${id},${arm}`, hitIf(count));
    }
  });
  return { kind: 'coverage', stamps: [], coverage };
}
