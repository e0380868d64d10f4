import { expect, test } from 'vitest';
import { scratch } from './scratch.ts';

const { read } = scratch();
const sarif = (...runs: object[]) => ({ version: '2.1.0', runs });
const rules = [{ id: 'R', defaultConfiguration: { level: 'error' } }];
const tool = { driver: { rules } };
const checkstyle = (...severities: string[]) =>
  `<checkstyle><file name="A.java">${severities.map((severity) => `<error line="3" message="bad" ${severity && `severity="${severity}"`}/>`).join('')}</file></checkstyle>`;

test.each([
  [
    "a result's own level wins",
    sarif({
      tool,
      results: [
        { ruleId: 'R', level: 'note' },
        { ruleId: 'R', level: 'warning' },
      ],
    }),
    0,
    1,
  ],
  ["else its rule's, by id or index", sarif({ tool, results: [{ ruleId: 'R' }, { ruleIndex: 0 }] }), 2, 0],
  [
    'a rule may be in an extension',
    sarif({ tool: { extensions: [{ rules }] }, results: [{ rule: { index: 0, toolComponent: { index: 0 } } }] }),
    1,
    0,
  ],
  [
    'an invocation may override a rule',
    sarif({
      tool,
      invocations: [
        { ruleConfigurationOverrides: [{ descriptor: { index: 0 }, configuration: { level: 'warning' } }] },
      ],
      results: [{ ruleId: 'R' }],
    }),
    0,
    1,
  ],
  ['else it is a warning, and runs add up', sarif({ results: [{}] }, { results: [{ message: 'odd' }] }), 0, 2],
  [
    'a pass, or a result that is gone, is no problem',
    sarif({ results: [{ kind: 'pass' }, { baselineState: 'absent' }] }),
    0,
    0,
  ],
  [
    'only an accepted suppression hides a result',
    sarif({ results: [[{}], [], [{ status: 'rejected' }]].map((suppressions) => ({ suppressions })) }),
    0,
    2,
  ],
  ['a run that says it succeeded may omit its results', sarif({ invocations: [{ executionSuccessful: true }] }), 0, 0],
  [
    'ESLint messages count, suppressed ones do not',
    [
      {
        filePath: 'a',
        messages: [{ severity: 2, ruleId: null }, { severity: 1 }],
        suppressedMessages: [{ severity: 2 }],
      },
    ],
    1,
    1,
  ],
  [
    'ESLint results may come with metadata',
    { results: [{ filePath: 'a', messages: [{ severity: 2 }] }], metadata: {} },
    1,
    0,
  ],
  ['Checkstyle info does not count', checkstyle('error', 'WARNING', 'info', 'ignore'), 1, 1],
  ['a missing or unknown Checkstyle severity is an error', checkstyle('', 'fatal'), 2, 0],
])('%s', async (_, content, errors, warnings) => {
  expect(await read(content)).toMatchObject({ kind: 'lint', errors, warnings });
});

test('problems are listed with their place, errors first', async () => {
  const locations = [{ physicalLocation: { artifactLocation: { uri: 'file:///src/a.py' }, region: { startLine: 7 } } }];
  const report = await read(
    checkstyle('warning'),
    sarif({ tool, results: [{ ruleId: 'R', message: { text: 'unused' }, locations }] }),
  );
  expect(report.problems).toEqual(['/src/a.py:7 unused (R)', 'A.java:3 bad']);
});
