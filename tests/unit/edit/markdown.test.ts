import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseGoal, renderGoal } from '../../../client/edit/markdown.ts';

const GOAL = {
  statement: 'Ship the *new* parser',
  brief: 'Two paragraphs.\n\n- with\n- a list',
  criteria: [
    { id: 'c1', description: '`npm test` passes', verify_command: 'npm test', timeout: '20m', parallel: true },
    {
      id: 'c2',
      description: 'Coverage',
      verify_pattern: '(\\d+)%',
      verify_expect: '>= 90',
      inputs: ['src/**', '*.{a,b}'],
    },
    { description: 'Reads well' },
  ],
  constraints: ['> 3 retries is too many'],
  risks: [],
  open_questions: ['Why?'],
  sources: [{ path: 'docs/prd.md', brief: 'The plan' }],
  tests_may_change: ['**/old/**'],
  limits: { stops: 100, time: '2h' },
};
const TEXT = renderGoal(GOAL);

test('a goal reads as plain Markdown', () => {
  expect(TEXT.slice(TEXT.indexOf('# Goal'))).toMatchInlineSnapshot(`
    "# Goal

    Ship the *new* parser

    ## Brief

    Two paragraphs.

    - with
    - a list

    ## Criteria

    - [c1] \`npm test\` passes
      - check: \`npm test\`
      - timeout: 20m
      - parallel: yes
    - [c2] Coverage
      - match: \`(\\d+)%\`
      - expect: \`>= 90\`
      - inputs: \`src/**\`
      - inputs: \`*.{a,b}\`
    - Reads well

    ## Constraints

    - > 3 retries is too many

    ## Risks

    ## Open questions

    - Why?

    ## Sources

    - \`docs/prd.md\`
      - brief: The plan

    ## Tests may change

    - \`**/old/**\`

    ## Tests may fail

    ## Limits

    - stops: 100
    - time: 2h
    - tokens:
    "
  `);
});

test('any goal comes back exactly', () => {
  const pieces = [
    '`',
    '```',
    '~~~',
    '*',
    '**',
    '#',
    '## Risks',
    '- ',
    '1. ',
    '\n',
    '\n\n',
    '\r',
    '\t',
    ' ',
    '    ',
    '\\',
    '[c1]',
    '[ ]',
    '[x]: y',
    'check:',
    '<!--',
    '-->',
    '>',
    '---',
    '&amp;',
    '"',
    'a',
    'escaped',
    '\0',
    '\u00A0',
    '\uFEFF',
    '\uD800',
    '\u2028',
    '•',
    ', ',
    '+',
  ];
  const text = fc.oneof(
    { weight: 4, arbitrary: fc.string({ unit: fc.constantFrom(...pieces), maxLength: 6 }) },
    fc.string(),
    fc.string({ unit: 'binary' }),
  );
  const list = (item, minLength = 0) => fc.array(item, { minLength, maxLength: 2 });
  const record = (required, optional = {}) =>
    fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required), noNullPrototype: true });
  const criterion = record(
    { description: text },
    {
      ...Object.fromEntries(
        ['verify_command', 'verify_pattern', 'verify_report', 'verify_expect', 'timeout', 'cwd'].map((key) => [
          key,
          text,
        ]),
      ),
      id: fc.oneof(
        fc.nat().map((n) => `c${n}`),
        text,
      ),
      inputs: list(text, 1),
      parallel: fc.boolean(),
    },
  );
  const goal = record(
    {
      statement: text,
      criteria: fc.uniqueArray(criterion, { maxLength: 2, selector: (each: any) => each.id }),
      constraints: list(text),
      risks: list(text),
      open_questions: list(text),
      sources: list(record({ path: text, brief: text })),
      tests_may_change: list(text),
      limits: record({}, { stops: fc.nat(), time: text, tokens: fc.nat() }),
    },
    { brief: text },
  );
  fc.assert(
    fc.property(goal, (terms: any) => {
      expect(parseGoal(Buffer.from(renderGoal(terms)).toString())).toStrictEqual(terms);
    }),
    { numRuns: 200 },
  );
});

test.each([
  ['CRLF and a byte order mark', `\uFEFF${TEXT.replaceAll('\n', '\r\n')}`],
  ['other letter case', TEXT.replace(/^#.*|- \w+:|\[c1\]/gm, (text) => text.toUpperCase())],
  ['other bullets', TEXT.replace(/^ {2}- /gm, '\t* ').replace(/^- \[/gm, '1. [')],
  ['blank lines and trailing spaces', TEXT.replace(/\n {2}-/g, '  \n\n  -')],
  ['no backticks', TEXT.replace(/: `(.*)`/g, ': $1')],
  ['checkboxes and empty bullets', TEXT.replace('- [c1]', '- [x] [c1]').replace('## Risks', '## Risks\n-')],
  ['no help and no empty sections', TEXT.slice(TEXT.indexOf('# Goal')).replace('## Risks', '')],
  ['no space in a heading', TEXT.replace('## Criteria\n', '##Criteria')],
  ['globs on one line', TEXT.replace('`src/**`\n  - inputs:', '`src/**`,')],
])('an edit with %s reads the same', (_name, text) => {
  expect(parseGoal(text)).toEqual(GOAL);
});

test.each([
  ['## Critera', /^Line 3: "## Critera" is not a section/],
  ['## Risks\n## Risks', /^Line 4: "Risks" appears twice/],
  ['## Risks\nSlow', /^Line 4: .*Start it with "- "/],
  ['## Risks\n- a\n  - b', /^Line 5: nothing can be nested/],
  ['## Brief\n```\n## Criteria\n- a', /^Line 4: this block is never closed/],
  ['## Brief\n```escaped\nnot JSON\n```', /^Line 4: .*JSON string/],
  ['## Criteria\n- a\n  - chek: b', /^Line 5: "chek" is not a field/],
  ['## Criteria\n- a\n  check: b', /^Line 5: .*Start it with "- "/],
  ['## Criteria\n- a\n- check: b', /^Line 5: .*Indent it/],
  ['## Criteria\n- a\n  - check: b\n  - check: c', /^Line 6: "check" is given twice/],
  ['## Criteria\n- a\n  - check: b\n    c', /^Line 5: .*one line/],
  ['## Criteria\n- a\n  - inputs: b, c', /^Line 5: put each glob/],
  ['## Criteria\n- a\n  - parallel: maybe', /^Line 5: .*yes or no/],
  ['## Criteria\n- [c1] a\n- [c1] b', /^Line 5: two criteria have the id c1/],
  ['## Criteria\n- [c1]', /^Line 4: this item has no text/],
  ['## Limits\n- stops: many', /^Line 4: .*whole number/],
])('a mistake names its line and the fix: %j', (body, message) => {
  expect(() => parseGoal(`# Goal\nShip\n${body}`)).toThrow(message);
});

test('a goal needs a statement, under its heading', () => {
  expect(() => parseGoal('')).toThrow(/no statement/);
  expect(() => parseGoal('<!--\n-->\nShip')).toThrow(/^Line 3: this text is in no section/);
});
