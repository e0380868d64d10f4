import * as z from 'zod';
import { forEachPaced } from '../../pace.ts';
import type { Findings } from '../findings.ts';
import { nameOf } from '../names/reading.ts';
import { addRunFailure, addTest, noTestCases, WHOLE_RUN } from '../test-cases.ts';
import { longList, shaped, shown } from './json-shape.ts';

const resultsSchema = z.object({
  summary: z.object({ failed: z.number().default(0), start: shown(z.number()) }).optional(),
  tests: longList,
});
const testSchema = z.object({
  name: z.string(),
  status: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['passed', 'failed', 'skipped', 'pending', 'other'])),
  suite: shown(z.union([z.string(), z.array(z.string())])),
  filePath: shown(z.string()),
  message: shown(z.string()),
  trace: shown(z.string()),
});

/** The Common Test Report Format. A test that was retried is listed once, with its last status. */
export async function readCtrf(results: unknown): Promise<Findings> {
  const { summary, tests } = shaped(resultsSchema, results, 'CTRF');
  const found = noTestCases();
  if (summary?.start) found.stamps.push(String(Math.trunc(summary.start)));
  await forEachPaced(tests, (entry) => {
    const { name, status, suite, filePath, message, trace } = shaped(testSchema, entry, 'CTRF');
    const place = suite?.length ? [suite].flat() : [filePath];
    const outcome = status === 'passed' || status === 'failed' ? status : 'skipped';
    addTest(found, outcome, () => ({ name: nameOf(...place, name), message: message || trace }));
  });
  if (summary && summary.failed > found.failed) {
    const message = `its summary counts ${summary.failed} as failed, and its list ${found.failed}`;
    addRunFailure(found, { name: WHOLE_RUN, message });
  }
  return found;
}
