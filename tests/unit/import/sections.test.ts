import { describe, expect, test } from 'vitest';
import { commandOf } from '../../../client/import/command.ts';
import { readDocument } from '../../../client/import/document.ts';

function readPrd(text) {
  const { objective, entries } = readDocument(text);
  const of = (role) => entries.filter((entry) => entry.role === role).map((entry) => entry.text);
  return {
    objective,
    criteria: of('criterion'),
    constraints: of('constraint'),
    risks: of('risk'),
    open_questions: of('question'),
  };
}

describe('every usual way to title a section reads alike', () => {
  const sections = [
    ['Objective', 'Export invoices as CSV.'],
    ['Acceptance Criteria', '- Totals match\n- Dates are ISO'],
    ['Constraints', '- Keep the API'],
    ['Risks', '- Large exports'],
    ['Open Questions', '- Which delimiter?'],
  ];
  const written = (style, gap = '\n\n') =>
    sections.map(([title, body], index) => style(title, body, index + 1)).join(gap);
  const headings = written((title, body) => `## ${title}\n\n${body}`);

  test.each([
    ['headings', headings],
    ['CRLF', headings.replaceAll('\n', '\r\n')],
    ['colour codes', headings.replace('Totals', '\x1B[32mTotals\x1B[0m')],
    ['CR', headings.replaceAll('\n', '\r')],
    ['no space after the marks', headings.replaceAll('## ', '##')],
    ['word-processor bullets', headings.replaceAll('- ', '•\u00A0')],
    ['checkboxes with no bullets', headings.replaceAll('- ', '[ ] ')],
    ['indented lists', headings.replaceAll('- ', '      * ')],
    ['no bullets', headings.replaceAll('- ', '')],
    [
      'numbers, emoji and case',
      written((title, body, n) => `### ${n}.1 🎯 **${title.toUpperCase()}** *(required)*:\n${body}`),
    ],
    ['underlined headings', written((title, body) => `${title}\n-----\n${body}`)],
    ['bold labels with no blank lines', written((title, body) => `**${title}:**\n${body}`, '\n')],
    ['plain labels with no blank lines', written((title, body) => `${title}:\n${body}`, '\n')],
    ['bare capitals', written((title, body) => `${title.toUpperCase()}\n${body}`)],
    ['numbered plain titles', written((title, body, n) => `${n}. ${title}\n${body}`)],
    ['labels as list items', written((title, body) => `- **${title}:**\n${body.replace(/^/gm, '  ')}`, '\n')],
    ['tags', written((title, body) => `<${title.replace(' ', '_')}>\n${body}\n</${title.replace(' ', '_')}>`, '\n')],
    ['HTML headings', written((title, body) => `<h2>${title}</h2>\n${body}`)],
    [
      'front matter',
      `---\n${written((title, body) => `${title.replace(' ', '_')}:\n${body.replace(/^/gm, '  ')}`, '\n')}\n---\n`,
    ],
    ['a rule on the first line', `---\n${headings}\n\n---\n`],
    [
      'German',
      headings
        .replace('Objective', 'Ziel')
        .replace('Acceptance Criteria', 'Akzeptanzkriterien')
        .replace('Constraints', 'Einschränkungen'),
    ],
    ['Chinese', headings.replace('Objective', '一、目标').replace('Acceptance Criteria', '二、验收标准')],
  ])('%s', (_name, text) => {
    expect(readPrd(text)).toMatchObject({
      objective: 'Export invoices as CSV.',
      criteria: ['Totals match', 'Dates are ISO'],
      constraints: ['Keep the API'],
      risks: ['Large exports'],
      open_questions: ['Which delimiter?'],
    });
  });
});

describe('criteria', () => {
  test.each([
    [
      'lose checkboxes, indexes and comments',
      '<!-- a -->\n- [x] #1 One <!-- b -->\n- [ ] #2 Two\n<!-- c -->',
      ['One', 'Two'],
    ],
    ['keep their nested items', '1. **Login**\n   - works\n   - is fast\n2. Two', ['Login: works; is fast', 'Two']],
    [
      'keep globs and underscores',
      '- src/**/*.ts and lib/**/*.js load __init__.py',
      ['src/**/*.ts and lib/**/*.js load __init__.py'],
    ],
    ['keep bullets that are barely indented', '1. One\n  - a\n  - b\n2. Two\n- c', ['One: a; b', 'Two: c']],
    ['join wrapped lines', '- One\n  more', ['One more']],
    ['leave out the lead-in', 'Done when:\n\n- One\n\nSee the wiki.', ['One']],
    ['run through subheadings', '### API\n- One\n### UI\n- Two\n## Plan\n- No', ['One', 'Two']],
    ['stop at notes', '- One\n### Notes\n- No', ['One']],
    ['go on after a remark', '- One\n\n**Note:** slow\n\n- Two', ['One', 'Two']],
    ['may be named like a section', '1. Summary\n2. Two', ['Summary', 'Two']],
    [
      'group steps in paragraphs',
      '**Given** a\n**When** b\n\n**Then** c\n**Given** d\n**Then** e',
      ['Given a When b Then c', 'Given d Then e'],
    ],
    [
      'group steps in items',
      '- Given a\n- When b\n- Then c\n- And d\n- Given e, then f',
      ['Given a When b Then c And d', 'Given e, then f'],
    ],
    [
      'keep whole WHEN rules apart',
      '1. WHEN a THEN b\n2. WHEN c the app SHALL d\n3. WHEN e THEN f',
      ['WHEN a THEN b', 'WHEN c the app SHALL d', 'WHEN e THEN f'],
    ],
    ['group wrapped steps', 'Given a long\nline\nWhen b\nThen c', ['Given a long line When b Then c']],
    [
      'may be Gherkin',
      '```gherkin\nFeature: F\nScenario: A\n  Given a\n  Then b\n\nScenario: B\n  When c\n  Then d\n```',
      ['Scenario: A Given a Then b', 'Scenario: B When c Then d'],
    ],
    [
      'may be subheadings',
      '### AC1: Lock\n- **Given** a\n- **Then** b\n### AC2: Unlock',
      ['AC1: Lock: Given a Then b', 'AC2: Unlock'],
    ],
    [
      'may be bold subtitles',
      '**AC1: Lock**\nGiven a\nThen b\n\n**AC2:** Opens',
      ['AC1: Lock: Given a Then b', 'AC2: Opens'],
    ],
    [
      'may be table rows',
      '| # | Criterion | Check |\n|-|-|-|\n| 1 | One | `npm test` |\n| 2 | Two | |',
      ['One; Check: `npm test`', 'Two'],
    ],
  ])('%s', (_name, body, criteria) => {
    expect(readPrd(`## Acceptance criteria\n${body}`).criteria).toEqual(criteria);
  });

  test.each([
    ['a label ends at the next label', '**Acceptance Criteria:**\n- One\n\n**Design:**\n- No', ['One']],
    ['a label ends at the next inline label', '**Acceptance Criteria:**\n- One\n\n**Owner:** me\n- No', ['One']],
    ['a label may have groups', '**Acceptance Criteria**\n\n**API**\n- One\n\n**UI**\n- Two', ['One', 'Two']],
    [
      'a label may be inside a story',
      '1. Story\n   - Acceptance criteria:\n     - One\n2. Other\n   - **Acceptance:** Two',
      ['One', 'Two'],
    ],
    ['a label may have text and a list', '**Acceptance criteria:** all of these:\n- One\n- Two', ['One', 'Two']],
    ['a bare title ends a list', 'Acceptance criteria\n- One\n\nTimeline\n- No', ['One']],
    ['a numbered title ends a list', '1. Acceptance criteria\n- One\n\n2. Timeline\n- No', ['One']],
    [
      'a label holds numbered paragraphs',
      '**Acceptance criteria**\n\n**AC1:** One\n\n**AC2:** Two',
      ['AC1: One', 'AC2: Two'],
    ],
    [
      'a column may hold them',
      '## Stories\n| Story | Acceptance Criteria |\n|-|-|\n| A | One<br>Two |',
      ['One', 'Two'],
    ],
    [
      'scenario headings stand in for missing ones',
      '### Requirement: A\n#### Scenario: One\n- **WHEN** a\n- **THEN** b\n### Other\n- No',
      ['Scenario: One: WHEN a THEN b'],
    ],
    [
      'a numbered item after a lead-in is no title',
      '## Acceptance criteria\nAll of:\n\n1. Risks\n2. Two',
      ['Risks', 'Two'],
    ],
    ['a table of contents holds none', '1. Goals\n2. Acceptance criteria\n3. Timeline\n\n## Plan', []],
    [
      'numbered items follow a numbered title',
      '2. Acceptance criteria\n1. One\n2. Two\n3. Three',
      ['One', 'Two', 'Three'],
    ],
    ['an example in a fence is not a section', '```md\n## Acceptance criteria\n- No\n```', []],
    ['requirements and metrics are not criteria', '## Requirements\n- [ ] No\n## Success metrics\n- No', []],
    ['success criteria stand in for missing ones', '## Success criteria\n- One', ['One']],
    ['success criteria yield to them', '## Success criteria\n- No\n## Acceptance criteria\n- One', ['One']],
    ['a longer heading may name them', '## MVP acceptance criteria for the export\n- One', ['One']],
    ["a plan's step about them is not their section", '## Task 5: Verify acceptance criteria\n- [ ] No', []],
    [
      "a story's bare scenarios beat the metrics",
      '### US-1: Browse\n**As** a clerk\n\n**Given** a,\n**When** b,\n**Then** c\n\n### Story 2\n1. Given d, then e\n## Success criteria\n- No',
      ['Given a, When b, Then c', 'Given d, then e'],
    ],
    ['a title about them is not their section', '# Edit acceptance criteria in the board\n## Plan\n- No', []],
  ])('%s', (_name, text, criteria) => {
    expect(readPrd(text).criteria).toEqual(criteria);
  });
});

test.each([
  ['an objective before a summary', '## Summary\nNo.\n## Objective\nYes.', 'Yes.'],
  [
    "a summary before each story's objective",
    '## Introduction\nYes.\n### A\n**Objective:** a\n### B\n**Objective:** b',
    'Yes.',
  ],
  ['a heading that holds it', '# Goal: Ship it\n## Plan\nNo.', 'Ship it'],
  [
    'an inline label, without its neighbours',
    '**Status**: Draft\n**Input**: User description: "Ship it"\n**Owner**: me',
    'Ship it',
  ],
  ['a list of goals', '## Goals\nWe want to:\n- export\n- import', 'We want to: export; import'],
  [
    'a story in bullets',
    '## Story\n- As a clerk\n- I want CSV\n- so that I can sort',
    'As a clerk I want CSV so that I can sort',
  ],
  ['the front matter title', '---\ntitle: Ship it\n---\n## Acceptance criteria\n- One', 'Ship it'],
  ['the title and its paragraph', '# Export\n\nAs CSV.\n\n## Plan\nNo.', 'Export: As CSV.'],
  ['a title, less its template', '# Feature Specification: Export\n> Status: Draft\n## Plan\nNo.', 'Export'],
  ['nothing that a template wrote', '# Requirements Document\n**Input**: Design documents from `/specs/1/`', ''],
  ["no part's own goal", '# Export\n## Phase 1\n**Goal**: No.', 'Export'],
  ['plain text', 'Make the export\nfaster.', 'Make the export faster.'],
])('the objective can be %s', (_name, text, objective) => {
  expect(readPrd(text).objective).toBe(objective);
});

test('a non-goal never reads as a thing to do', () => {
  expect(readPrd('## Non-Goals\n- Dark mode\n- No PDF').constraints).toEqual(['Out of scope: Dark mode', 'No PDF']);
});

test('placeholders are not items, and questions among risks are questions', () => {
  const text = '**Risk:** HIGH\n## Constraints\nNone.\n## Risks & open questions\n- Slow\n- Who pays?';
  expect(readPrd(text)).toMatchObject({ constraints: [], risks: ['Slow'], open_questions: ['Who pays?'] });
});

test.each([
  '- Slow\n- Mitigation: cache\n- Big',
  'Slow\n- Mitigation: cache\n\nBig\n- Impact: high',
  '### Slow\n- **Impact**: high\n- **Mitigation**: cache\n### Big\n- **Impact**: low',
  '- Slow\n\n**Mitigation:**\n- cache\n- stream\n### Others\n- Big',
])('details are no risks of their own: %j', (body) => {
  const { risks } = readPrd(`## Risks to watch\n${body}`);
  expect(risks).toEqual([expect.stringMatching(/^Slow.*cache/), expect.stringMatching(/^Big/)]);
});

test('a risk keeps its mitigation', () => {
  const text =
    '## Risks\n### Risk 1: Slow\n**Impact:** High\n**Mitigation:** Cache\n### Other\n- Big\n  - Mitigation: stream';
  expect(readPrd(text).risks).toEqual(['Risk 1: Slow: Impact: High Mitigation: Cache', 'Big: Mitigation: stream']);
});

describe('a command in backticks', () => {
  test.each([
    ['`npm test` passes', 'npm test'],
    ['`pytest -q`', 'pytest -q'],
    ['`./ci/x.sh` exits 0', './ci/x.sh'],
    ['`go test ./...` exits with code `0`', 'go test ./...'],
    ['Types are right: `npx tsc --noEmit`', 'npx tsc --noEmit'],
    ['`cargo clippy -- -D warnings` reports no warnings', 'cargo clippy -- -D warnings'],
    ['`npm test` runs with no errors or warnings', 'npm test'],
    ['`npm test` and `npm run lint` pass', 'npm test && npm run lint'],
    ['Tests pass: run `uv run pytest` from `api/`', 'cd api/ && uv run pytest'],
    ['`pytest tests/test_init.py -k seed` passes', 'pytest tests/test_init.py -k seed'],
    ['`npm test` pasa', 'npm test'],
    ['bun run typecheck passes', 'bun run typecheck'],
    ['`timeout 60 uv run ty check` passes', 'timeout 60 uv run ty check'],
    ['Given the parser is done, when I run `make test`, then it passes', 'make test'],
  ])('is the check of: %s', (criterion, command) => {
    expect(commandOf(criterion)).toBe(command);
  });

  test.each([
    '`userId` passes validation',
    '`src/a.test.ts` passes',
    '`./config.json` loads successfully',
    '`./ci/x.sh` exists',
    '`npm test` fails on a bad file',
    '`npm test` exits 1',
    '`npm test` passes --coverage to the runner',
    '`npm run dev` starts successfully',
    '`npm install` succeeds',
    '`./deploy.sh` succeeds',
    '`rm -rf build` succeeds',
    '`pytest <file>` passes',
    'The README shows `npm test` passing',
    'Given a broken file, `npm run lint` succeeds',
    '`grep -r oldApi src` returns 0 matches',
  ])('is no check of: %s', (criterion) => {
    expect(commandOf(criterion)).toBeUndefined();
  });
});
