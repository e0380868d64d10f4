import { utimesSync } from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { readReports } from '../../../shared/reports/read.ts';
import { scratch } from './scratch.ts';

const { read, write } = scratch();
const suite = (body: string, attributes = '') => `<testsuite name="s" ${attributes}>${body}</testsuite>`;
const one = (body: string) => suite(`<testcase name="t">${body}</testcase>`);

describe('counting', () => {
  test.each([
    ['headers are ignored', suite('<testcase name="a"/><testcase name="a"/>', 'tests="9" failures="4"'), [2, 0, 0]],
    ['cases count at any depth', `<testsuites><testcase/>${suite(one('<error/>'))}</testsuites>`, [1, 1, 0]],
    ['several failures fail one case', one('<failure/><failure/><error/>'), [0, 1, 0]],
    ['a failure outweighs a skip', one('<failure/><skipped/>'), [0, 1, 0]],
    ['a flaky case passed', one('<flakyFailure><stackTrace>x</stackTrace></flakyFailure>'), [1, 0, 0]],
    ['a status can skip', suite('<testcase status="notrun"/><testcase status="Disabled"/>'), [0, 0, 2]],
    ['a status can fail', suite('<testcase status="failed"/>'), [0, 1, 0]],
    ['a suite that could not load is one failure', suite('<error/><error/>'), [0, 1, 0]],
    ['a suite error is not hidden by green cases', suite('<testcase/><error/>'), [1, 1, 0]],
    ['a suite error adds nothing to a failed case', suite('<testcase><failure/></testcase><error/>'), [0, 1, 0]],
    ['markup in a log is not a result', one('<system-out><error/><![CDATA[<failure/>]]></system-out>'), [1, 0, 0]],
    ['colour codes do no harm', one('<system-out>\x1b[31m &#27; &#x0; ]]></system-out>'), [1, 0, 0]],
    [
      'a long log does no harm',
      one(`<system-out><![CDATA[${'log]\r\n'.repeat(80_000)}]]></system-out><error/>`),
      [0, 1, 0],
    ],
    ['no tests is a valid report', '<testsuites/>', [0, 0, 0]],
  ])('%s', async (_, xml, [passed, failed, skipped]) => {
    expect(await read(xml)).toMatchObject({ kind: 'tests', total: passed + failed + skipped, passed, failed, skipped });
  });

  test('files add up, and a file named twice counts once', async () => {
    const red = write(one('<failure/>'));
    expect(await readReports([red, write(one('')), red])).toMatchObject({ total: 2, passed: 1, failed: 1 });
  });
});

describe('failures', () => {
  test('a failure is named, with its message or else its text', async () => {
    const { failures } = await read(
      suite('<testcase classname="Cart" name="adds"><failure message="1 &lt; 2">trace</failure></testcase>'),
      one('<error>\n  \x1b[31mboom\x1b[0m\n<![CDATA[here]]></error><system-out>log</system-out>'),
    );
    expect(failures).toEqual(['Cart adds: 1 < 2', 't: boom here']);
  });

  test('the list is short, whatever the report holds', async () => {
    const { failed, failures } = await read(...Array(8).fill(one(`<failure message="${'x'.repeat(9000)}"/>`)));
    expect(failed).toBe(8);
    expect(failures.map((text) => text.length)).toEqual([240, 240, 240, 240, 240]);
  });
});

describe('encodings', () => {
  const xml = (encoding: string) =>
    `<?xml version="1.0" encoding="${encoding}"?>\r\n${one('<failure message="café"/>')}`;
  test.each([
    ['UTF-8 with a BOM', Buffer.from(`\ufeff${xml('UTF-8')}`)],
    ['UTF-16', Buffer.from(`\ufeff${xml('UTF-16')}`, 'utf16le')],
    ['UTF-8 that calls itself UTF-16', Buffer.from(xml('UTF-16'))],
    ['declared Latin-1', Buffer.from(xml('ISO-8859-1'), 'latin1')],
    ['blank lines before the declaration', Buffer.from(`\n\n${xml('UTF-8')}`)],
  ])('%s reads like plain UTF-8', async (_, bytes) => {
    expect((await read(bytes)).failures).toEqual(['t: café']);
  });
});

describe('when the run started', () => {
  afterEach(() => vi.unstubAllEnvs());

  async function ranAt(...stamps: string[]) {
    const path = write(`<testsuites>${stamps.map((stamp) => suite('', `timestamp="${stamp}"`)).join('')}</testsuites>`);
    const written = new Date('2025-06-01T12:00:30Z');
    utimesSync(path, written, written);
    const report: any = await readReports([path]);
    return report.ranAt && new Date(report.ranAt).toISOString();
  }

  test.each([
    ['UTC', '2025-06-01T14:00:00.250+02:00', '2025-06-01T12:00:00.250Z'],
    ['UTC', 'Sun, 01 Jun 2025 12:00:00 GMT', '2025-06-01T12:00:00.999Z'],
    ['Asia/Tokyo', '2025-06-01T12:00:00', '2025-06-01T12:00:00.999Z'],
    ['Asia/Tokyo', '2025-06-01T21:00:00.123456', '2025-06-01T12:00:00.123Z'],
    ['America/New_York', '2025-06-01T12:00:00', '2025-06-01T12:00:00.999Z'],
    ['America/New_York', '2025-06-01T08:00:00', '2025-06-01T12:00:00.999Z'],
    ['UTC', '1970-01-01T00:00:00', undefined],
    ['UTC', '2031-01-01T00:00:00Z', undefined],
    ['UTC', 'build 5', undefined],
  ])('in %s, "%s" means %s', async (zone, stamp, expected) => {
    vi.stubEnv('TZ', zone);
    expect(await ranAt(stamp)).toBe(expected);
  });

  test('a run starts with its earliest suite', async () => {
    expect(await ranAt('2025-06-01T12:00:09.5Z', '1970-01-01T00:00:00', '2025-06-01T11:00:00.5Z')).toBe(
      '2025-06-01T11:00:00.500Z',
    );
  });
});
