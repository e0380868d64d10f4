import * as z from 'zod';
import { forEachPaced } from '../../pace.ts';
import { isObject } from '../../project/json-file.ts';
import { Coverage, HIT, MISSED, ratioOf } from '../coverage.ts';
import type { Findings } from '../findings.ts';
import { shaped } from './json-shape.ts';

const summary = z.object({
  covered_lines: z.number(),
  num_statements: z.number(),
  covered_branches: z.number().default(0),
  num_branches: z.number().default(0),
});
const reportSchema = z.object({ meta: z.object({ timestamp: z.string().default('') }), totals: summary });
const arcs = z.array(z.array(z.number())).optional();
const fileSchema = z.object({
  summary,
  executed_lines: z.array(z.number()).default([]),
  missing_lines: z.array(z.number()).default([]),
  executed_branches: arcs,
  missing_branches: arcs,
});

type Summary = z.infer<typeof summary>;

const linesOf = (counts: Summary) => ratioOf(counts.covered_lines, counts.num_statements, 'covered_lines');
const branchesOf = (counts: Summary) => ratioOf(counts.covered_branches, counts.num_branches, 'covered_branches');

export async function readCoveragePy(document: Record<string, unknown>): Promise<Findings> {
  const { meta, totals } = shaped(reportSchema, document, 'coverage.py');
  const coverage = new Coverage();
  coverage.stated = { lines: linesOf(totals), branches: branchesOf(totals) };
  await forEachPaced(Object.entries(isObject(document.files) ? document.files : {}), ([name, entry]) => {
    const file = shaped(fileSchema, entry, 'coverage.py');
    const { lines, branches } = coverage.source(name);
    // Some versions list docstrings and excluded lines as executed, though they are not statements.
    if (file.executed_lines.length + file.missing_lines.length === file.summary.num_statements) {
      for (const line of file.executed_lines) lines.add('line', line, HIT);
      for (const line of file.missing_lines) lines.add('line', line, MISSED);
    } else lines.add('file', '', linesOf(file.summary));
    for (const arc of file.executed_branches ?? []) branches.add('arm', String(arc), HIT);
    for (const arc of file.missing_branches ?? []) branches.add('arm', String(arc), MISSED);
    if (!file.executed_branches) branches.add('file', '', branchesOf(file.summary));
  });
  return { kind: 'coverage', stamps: [meta.timestamp], coverage };
}
