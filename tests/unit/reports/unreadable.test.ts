import { execFileSync } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LIMITS } from '../../../shared/reports/limits.ts';
import { readReports } from '../../../shared/reports/read.ts';
import { scratch } from './scratch.ts';

const { root, read, write } = scratch();
const refusal = (reason: string, incomplete = false) => ({
  kind: 'error',
  reason: expect.stringContaining(reason),
  incomplete,
});

test.each([
  ['is empty', ''],
  ['is empty', '\ufeff \r\n'],
  ['is cut short', '<testsuites><testsuite><testcase name="a"/>'],
  ['is cut short', '[{"filePath":"a","messages":[]}'],
])('a report that %s may still be being written', async (reason, content) => {
  expect(await read(content)).toEqual(refusal(reason, true));
});

test.each([
  ['its root element is <html>', '<!DOCTYPE html><html></html>'],
  ['no JaCoCo counters', '<report><item/></report>'],
  ['no <packages>', '<coverage version="1"><file path="a"/></coverage>'],
  ['no project metrics', '<coverage clover="3"/>'],
  ['not well-formed XML', '<testsuite><testcase></testsuite>'],
  ['only one root', '<testsuite/><testsuite><error/></testsuite>'],
  ['undefined entity', '<!DOCTYPE testsuite [<!ENTITY more "<testcase/>">]><testsuite>&more;</testsuite>'],
  ['another shape', '{"name":"a-package"}'],
  ['other than ESLint', '[1]'],
  ['not a valid ESLint report', '[{"filePath":"a"}]'],
  ['not valid JSON', '[] []'],
  ['more covered than there are', '{"total":{"lines":{"covered":5,"total":4}}}'],
  ['its tool failed', '{"version":"2.1.0","runs":[{"invocations":[{"executionSuccessful":false}],"results":[]}]}'],
  ['no list of results', '{"version":"2.1.0","runs":[{}]}'],
  ['no runs', '{"version":"2.1.0","runs":[]}'],
  ['SARIF 1.0.0', '{"version":"1.0.0","runs":[{"results":[]}]}'],
  ['not XML, JSON, TAP, lcov or a Go profile', 'All tests passed\n'],
  ['malformed line', 'SF:a\nDA:x\nend_of_record\n'],
  ['levels deep', '<testsuite>'.repeat(201)],
  ['levels deep', '['.repeat(201)],
  ['has a line over', 'x'.repeat(LIMITS.lineLength + 1)],
])('a bad report is refused with its reason: %s', async (reason, content) => {
  expect(await read(content)).toEqual(refusal(reason));
});

test('one bad file spoils the reading, and is named', async () => {
  expect(await readReports([write('<testsuite/>'), write('', 'second.xml')])).toEqual(
    refusal('second.xml is empty', true),
  );
});

test('kinds cannot be mixed', async () => {
  expect(await read('<testsuite/>', '<checkstyle/>')).toEqual(refusal('is a lint report, but'));
});

test('only a regular file is opened', async () => {
  const fifo = join(root, 'fifo');
  execFileSync('mkfifo', [fifo]);
  expect(await readReports([fifo])).toEqual(refusal('is not a regular file'));
  expect(await readReports([root])).toEqual(refusal('is a folder'));
  expect(await readReports([join(root, 'missing')])).toEqual(refusal('does not exist'));
  expect(await readReports([])).toEqual(refusal('No report file'));
});

test.each([
  ['<testsuite>', LIMITS.bytes, '512 MB'],
  ['[', LIMITS.jsonBytes, '128 MB'],
])('a file that starts with %s is refused past its size limit', async (start, limit, reason) => {
  const path = write(start);
  truncateSync(path, limit + 1);
  expect(await readReports([path])).toEqual(refusal(reason));
});

test('a damaged report gives a reason or sound figures, never a crash', () => {
  const reports = fc.constantFrom(
    '<testsuite timestamp="2025-01-01T00:00:00"><testcase name="a"><failure>x</failure></testcase></testsuite>',
    '<report><counter type="LINE" covered="12" missed="3"/></report>',
    'SF:a\nDA:1,1\nBRDA:1,0,0,1\nend_of_record\nSF:b\nLF:12\nLH:9\nend_of_record\n',
    'mode: set\na.go:1.1,2.2 3 1\n',
    '{"version":"2.1.0","runs":[{"results":[{"level":"error","ruleIndex":0}]}]}',
    '{"meta":{},"totals":{"covered_lines":9,"num_statements":12}}',
  );
  return fc.assert(
    fc.asyncProperty(reports, fc.nat(), fc.nat(6), fc.string({ maxLength: 3 }), async (whole, place, cut, junk) => {
      const at = place % whole.length;
      const report = await read(whole.slice(0, at) + junk + whole.slice(at + cut));
      expect(report.reason ?? '').not.toContain('could not be read');
      for (const value of Object.values(report)) if (typeof value === 'number') expect(value).toBeGreaterThanOrEqual(0);
      if (report.kind === 'coverage') expect(report.covered).toBeLessThanOrEqual(report.total);
    }),
    { seed: 2, numRuns: 400 },
  );
});
