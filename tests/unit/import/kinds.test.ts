import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readImport } from '../../../client/import/read.ts';
import { readTickets } from '../../../client/import/tickets.ts';
import { goalTerms } from '../../../shared/goal/terms.ts';
import { folderWith } from '../../support/folder-with.ts';

const PROJECT = { 'package.json': JSON.stringify({ scripts: { test: 'vitest', typecheck: 'tsc' } }) };

function read(files, options = {}) {
  const root = folderWith({ ...PROJECT, ...files });
  return readImport(Object.keys(files)[0], { root, cwd: root, ...options });
}
const termsOf = async (text, name = 'doc.md') => (await read({ [name]: text })).terms;
const said = ({ criteria }) => criteria.map(({ description, verify_command }) => verify_command ?? description);

async function tickets(files, paths = [Object.keys(files)[0]]) {
  const root = folderWith({ ...PROJECT, ...files });
  const all = await readTickets(paths, { root, cwd: root });
  for (const { terms } of all) goalTerms.parse(terms);
  return all;
}

describe('a bug report', () => {
  test.each([
    '# Total is wrong\n## Description\nIt is 100.\n## Steps\n1. Pay\n## Expected\nIt is 90.\n## Actual\nIt is 100.',
    '# [Bug]: Total is wrong\n### Checks\n- [ ] Searched\n### What did you expect to happen?\nIt is 90.\n### Logs\n_No response_',
    '## Total is wrong\n## Report\n**To Reproduce**\n1. Pay\n\n**Expected behaviour**\nIt is 90.\n\n**Desktop:**\n- Linux',
    'Total is wrong\n\nDescription: it is 100.\nExpected: It is 90.\nActual: It is 100.',
    'title:\tTotal is wrong\r\nstate:\tOPEN\r\nlabels:\tui, bug\r\n--\r\nSee below.\r\n### Expected result\r\n- It is 90.',
    JSON.stringify({ title: 'Total is wrong', body: '- **Expected:** It is 90.\n- **Actual:** It is 100.' }),
  ])('is to be fixed, and the expected behaviour is the criterion: %j', async (text) => {
    const terms = await termsOf(text);
    expect(terms).toMatchObject({ statement: 'Fix this bug: Total is wrong', tasks: [] });
    expect(said(terms)).toEqual(['It is 90.']);
  });

  test('is not what a request, or a list of test cases, is taken for', async () => {
    expect((await termsOf('title:\tCSV export\nlabels:\tidea\n--\n## Description\nNice.')).statement).toBe(
      'CSV export',
    );
    const cases = '**Steps to reproduce:** a\n**Expected:** b\n\n'.repeat(3);
    expect(await termsOf(`# Export\n## Cases\n${cases}`)).toMatchObject({ statement: 'Export', criteria: [] });
  });
});

describe("the project's own checks", () => {
  test.each([
    ['All existing tests pass', 'npm test'],
    ['All new and existing unit tests must still pass.', 'npm test'],
    ['Typecheck and tests pass', 'npm run typecheck && npm test'],
    ['The new tests pass', undefined],
    ['Tests for the export pass', undefined],
    ['Tests and lint pass', undefined],
    ['Tests do not pass', undefined],
  ])('%s', async (line, command) => {
    expect((await termsOf(`## Acceptance criteria\n- ${line}`)).criteria[0].verify_command).toBe(command);
  });

  test('are found among requirements, and yield to the tests that the user typed', async () => {
    const files = {
      'doc.md': '# Export\n## Requirements\n- Dates are ISO\n- All existing tests pass\n## Colours\nRed.',
    };
    const { terms, notes } = await read(files, { checks: ['ruff check', 'uv run pytest'] });
    expect(said(terms)).toEqual(['uv run pytest']);
    expect(terms.brief).toBe(files['doc.md']);
    expect(notes).toEqual([
      'Requirements: 1 check',
      'Only passed on to the agent: Colours',
      'The agent gets the whole text as the brief',
    ]);
  });
});

test("a checklist's open items become tasks, and its commands checks", async () => {
  const plan = `# Tasks: Export
**Input**: Design documents from \`/specs/001/\`
## Validation Commands
- \`make lint\`
### Task 1: Write it
**Goal**: Not the statement
- Modify: \`a.go\`
- [x] Done
  - [ ] Left over
- [ ] T002 [P] Add the writer
  - [x] header
  - [ ] rows
- [ ] run \`go test ./...\` - must pass before task 2
### Task 2: Verify acceptance criteria
- [ ] Run \`go vet ./...\` and read what it says
- [ ] run \`go test ./...\` - must fail at first
- [ ] run \`make fmt\`
## Optional
- [ ] Colours
## Summary
Five tasks.`;
  const terms = await termsOf(plan);
  expect(terms.statement).toBe('Finish the open tasks in doc.md: Export');
  expect(said(terms)).toEqual(['make lint', 'go test ./...', 'go vet ./...']);
  expect(terms.tasks).toEqual([
    'Left over',
    'T002 [P] Add the writer: rows',
    'Run `go vet ./...` and read what it says',
    'run `go test ./...` - must fail at first',
    'run `make fmt`',
  ]);
  expect((await termsOf('# Fix Plan\n## High Priority\n- One\n- Two\n## Notes\n- No')).tasks).toEqual(['One', 'Two']);
});

const CHANGE = {
  'openspec/changes/add-export/specs/csv/spec.md':
    '## ADDED Requirements\n### Requirement: A\n#### Scenario: B\n- **WHEN** a\n- **THEN** b',
  'openspec/changes/add-export/proposal.md': '## Why\nClerks retype.\n## What Changes\n- A button',
  'openspec/changes/add-export/tasks.md': '## 1. Code\n- [ ] 1.1 Write it',
};

test("an OpenSpec change's statement is in its proposal, and its folder is one ticket", async () => {
  const statement = 'Add export: Clerks retype.';
  expect((await read(CHANGE)).terms).toMatchObject({ statement, criteria: { length: 1 } });
  expect(await tickets(CHANGE, ['openspec/changes'])).toMatchObject([
    { name: 'add-export', terms: { statement, tasks: ['1.1 Write it'] } },
  ]);
});

describe('plans in JSON', () => {
  const story = (id, more = {}) => ({
    id,
    title: `Title ${id}`,
    acceptanceCriteria: [`Shows ${id}`, 'Typecheck passes'],
    ...more,
  });
  const RALPH = {
    description: 'Export',
    userStories: [
      story('A', { priority: 3, notes: 'Mind the BOM' }),
      story('B', { priority: 2 }),
      story('C', { priority: 1, passes: true }),
    ],
  };
  const task = (id, dependencies, status = 'pending') => ({
    id,
    title: `T${id}`,
    dependencies,
    status,
    testStrategy: 'Look. `npm test` passes.',
  });

  test("Ralph's open stories make one goal, or tickets that build on each other", async () => {
    const files = { 'prd.json': JSON.stringify(RALPH) };
    const { terms } = await read(files);
    expect(terms).toMatchObject({ statement: 'Export', tasks: ['B: Title B', 'A: Title A'] });
    expect(said(terms)).toEqual(['Shows B', 'npm run typecheck', 'Shows A', 'npm run typecheck']);
    expect(await tickets(files)).toMatchObject([
      { name: 'B Title B', after: [] },
      { name: 'A Title A', after: ['B Title B'], terms: { brief: expect.stringContaining('Mind the BOM') } },
    ]);
  });

  test("a plain list's steps are its ticket's tasks", async () => {
    const list = [
      { description: 'Old', passes: true },
      { description: 'It exports', steps: ['Click', 'Open'], passes: false },
    ];
    expect(await tickets({ 'prd.json': JSON.stringify(list) })).toMatchObject([
      { name: '2 It exports', terms: { criteria: [{ description: 'It exports' }], tasks: ['Click', 'Open'] } },
    ]);
  });

  test("Task Master's tag in use gives tickets after their dependencies", async () => {
    const subtasks = [
      { title: 'Old', status: 'done' },
      { title: 'New', status: 'pending' },
    ];
    const tasks = [
      task(1, [], 'done'),
      task(2, ['3.1', 1, 5]),
      { ...task(3, [1]), subtasks },
      task(4, []),
      task(5, [], 'deferred'),
    ];
    const all = await tickets({
      '.taskmaster/tasks/tasks.json': JSON.stringify({ master: { tasks: [task(9, [])] }, next: { tasks } }),
      '.taskmaster/state.json': '{"currentTag": "next"}',
    });
    expect(all).toMatchObject([
      { name: '3 T3', after: [], terms: { tasks: ['New'] } },
      { name: '2 T2', after: ['3 T3'], notes: expect.arrayContaining(['It does not wait for 5, which is deferred']) },
      { name: '4 T4', after: [] },
    ]);
    expect(said(all[0].terms)).toEqual(['Look. `npm test` passes.', 'npm test']);
  });

  test('a long plan still fits a goal', async () => {
    const userStories = Array.from({ length: 20 }, (_, id) =>
      story(id, { acceptanceCriteria: [`a${id}`, `b${id}`, `c${id}`] }),
    );
    const { criteria } = await termsOf(JSON.stringify({ userStories }), 'prd.json');
    expect([criteria.length, criteria[1].description]).toEqual([20, 'Story 1: a1; b1; c1']);
    const list = Array.from({ length: 90 }, (_, id) => ({ description: `Case ${id}` }));
    expect((await termsOf(JSON.stringify(list), 'prd.json')).criteria).toHaveLength(45);
  });

  test.each([
    [{ tasks: [task(1, [2]), task(2, [1])] }, /1 → 2 → 1/],
    [{ name: 'a package' }, /no list of stories/],
    [{ statement: 'x', criterion: [] }, /criterion/],
  ])('%j is refused', async (data, message) => {
    await expect(tickets({ 'a.json': JSON.stringify(data) })).rejects.toThrow(message);
  });
});

test('each file is one ticket with a name of its own', async () => {
  const files = { 't/a.md': 'One.', 't/a.txt': 'Two.', 't/b.json': '{"statement": "Three"}' };
  expect(await tickets(files, ['t', 't/a.md'])).toMatchObject([
    { name: 'a', terms: { statement: 'One.', brief: 'One.' } },
    { name: 'a (2)' },
    { name: 'b', terms: { statement: 'Three' } },
  ]);
});

test('a text too long for a brief is to be read from its file, and refused from a pipe', async () => {
  const text = `# Export\n## Notes\n${'word '.repeat(4000)}`;
  expect((await termsOf(text)).brief).toMatch(/read all of \/.*\/doc\.md/);
  await expect(read({ '-': '' }, { readStdin: () => Buffer.from(text) })).rejects.toThrow(/Save it as a file/);
});

test('the user may name a file outside the project, which a link in it may not', async () => {
  const [root, outside] = [folderWith({}), join(folderWith({ 'a.md': 'Do it.' }), 'a.md')];
  const place = { root, cwd: root, mayLeaveProject: true };
  symlinkSync(outside, join(root, 'link.md'));
  expect((await readImport(outside, place)).terms.statement).toBe('Do it.');
  await expect(readImport('link.md', place)).rejects.toThrow(/symlink/);
});
