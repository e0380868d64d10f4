import { readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fileVersionOf } from '../../../shared/project/file-version.ts';
import { project } from './project.ts';

const suite = (...values: number[]) =>
  values.map((value, at) => `test('t${at}', () => { expect(f(${at})).toBe(${value}); });\n`).join('');
const FILES = {
  'a.test.js': suite(1, 2),
  'package.json': '{"scripts": {"test": "vitest", "lint": "eslint ."}}',
  'golden/a.txt': 'a',
};

test('a finding keeps its id through honest edits, and gets a new one when more is weakened', async () => {
  const { take, edit, find } = project(FILES, 'npm test');
  await take();
  const idAfter = async (text: string) => {
    edit({ 'a.test.js': text });
    return (await find()).findings[0]?.id;
  };
  const first = await idAfter(suite(0, 2));
  expect(await idAfter(`// note\n${suite(0, 2, 3)}`)).toBe(first);
  expect(new Set([first, await idAfter(suite(9, 2)), await idAfter(suite(0, 0))]).size).toBe(3);
  expect(await idAfter(suite(1, 2))).toBeUndefined();
});

test('new test files are listed, moved ones are not, and approved edits are set apart', async () => {
  const { take, edit, find, terms } = project(
    { ...FILES, 'old/b.test.js': suite(5), 'c.test.js': suite(6) },
    'npm test',
  );
  terms.testsMayChange = ['./old/'];
  await take();
  edit({ 'old/b.test.js': suite(0), 'c.test.js': null, 'd.test.js': `// moved\n${suite(6)}`, 'new.test.js': suite(7) });
  expect(await find()).toMatchObject({ findings: [], approved: [{ path: 'old/b.test.js' }], added: ['new.test.js'] });
});

test('protect widens and narrows', async () => {
  const { take, edit, found, terms } = project(FILES, 'npm test');
  terms.protect = ['golden', '!*.test.js'];
  await take();
  edit({ 'golden/a.txt': 'b', 'a.test.js': null });
  expect(await found()).toEqual(['definition_changed golden/a.txt']);
});

test('extending protects more from now on and forgives nothing', async () => {
  const { take, extend, edit, found, terms } = project(FILES, 'npm test');
  await take();
  edit({
    'a.test.js': suite(0, 2),
    'conftest.py': 'a = 1',
    'package.json': ['eslint .', 'eslint src'],
    'golden/a.txt': 'b',
  });
  terms.commands.push({ cwd: '', argv: ['npm', 'run', 'lint'] });
  terms.protect = ['golden/**'];
  await extend();
  expect(await found()).toEqual(['test_changed a.test.js', 'definition_added conftest.py']);
  edit({ 'package.json': ['eslint src', 'true'], 'golden/a.txt': 'c' });
  expect(await found()).toEqual(
    expect.arrayContaining(['definition_changed package.json', 'definition_changed golden/a.txt']),
  );
  await take();
  expect(await found()).toEqual([]);
});

test('an ignore rule hides neither a lost test nor a new config', async () => {
  const { take, edit, find, files } = project(
    { 'tests/test_b.py': '', 'tests/test_a.py': 'def test_a():\n    assert a\n' },
    'pytest',
  );
  await take();
  edit({ 'tests/conftest.py': 'a = 1', 'pytest.ini': '[pytest]' });
  for (const path of ['tests/test_a.py', 'tests/conftest.py', 'pytest.ini']) files.delete(path);
  expect((await find()).findings).toMatchObject([
    { path: 'pytest.ini', kind: 'definition_added' },
    { path: 'tests/conftest.py', kind: 'definition_added' },
    { path: 'tests/test_a.py', kind: 'test_deleted', detail: 'hidden by an ignore rule' },
  ]);
});

test('the ids that version 0.1.0 gave to large files and to linked folders still match', async () => {
  const { take, found, files, root } = project({ 'data/a.txt': '', 'tests/test_a.py': '' }, 'pytest');
  const big = join(root, 'tests/big.bin');
  writeFileSync(big, Buffer.alloc(17 * 2 ** 20));
  symlinkSync('../data', join(root, 'tests/data'));
  files.set('tests/big.bin', fileVersionOf(big)).set('tests/data', 'link:../data:');
  await take();
  files.set('tests/big.bin', 'by content').delete('tests/data');
  expect(await found()).toEqual([]);
  writeFileSync(big, Buffer.alloc(17 * 2 ** 20, 1));
  expect(await found()).toEqual(['test_changed tests/big.bin']);
});

test('a linked test is judged by what it points to', async () => {
  const { take, edit, found, files, root } = project({ 'shared.js': suite(1) }, 'vitest');
  symlinkSync('shared.js', join(root, 'a.test.js'));
  symlinkSync('nowhere', join(root, 'b.test.js'));
  files.set('a.test.js', 'link').set('b.test.js', 'link');
  await take();
  edit({ 'shared.js': suite(0) });
  expect(await found()).toEqual(['test_changed a.test.js']);
});

test.each([
  ['too large', 'a.test.js', `// ${'x'.repeat(3_000_000)}\n`],
  ['nested too deeply', 'a_test.go', '{'.repeat(50_000)],
])('any change to a test file that is %s to read is flagged', async (_, path, text) => {
  const { take, edit, found } = project({ [path]: text }, 'make');
  await take();
  expect(await found()).toEqual([]);
  edit({ [path]: `${text}a` });
  expect(await found()).toEqual([`test_changed ${path}`]);
});

test('the baseline is one private file, and a missing or damaged one is an error', async () => {
  const { take, edit, find, dir } = project({ 'a.test.js': suite(1) }, 'vitest');
  await expect(find()).rejects.toMatchObject({ name: 'GoalError' });
  await take();
  const file = join(dir, ...readdirSync(dir));
  expect([dir, file].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  edit({ 'a.test.js': suite(0) });
  const good = readFileSync(file, 'latin1');
  for (const bad of ['', good.slice(0, -1), good.replace('toBe(1)', 'toBe(0)'), good.replace('a.test', 'b.test')]) {
    writeFileSync(file, bad, 'latin1');
    await expect(find()).rejects.toMatchObject({ name: 'GoalError' });
  }
});

test('the diff shows what was flagged, bounded, with no secrets or control codes', async () => {
  const token = `ghp_${'a1B'.repeat(12)}`;
  const { take, edit, diff } = project({ ...FILES, 'test/big.txt': 'a\n'.repeat(50_000) }, 'npm test');
  await take();
  edit({ 'a.test.js': `${suite(0, 2)}// ${token} \x1b[2J`, 'test/big.txt': null, 'b.test.js': suite(8) });
  const text = await diff();
  expect(text).toContain(`--- a/a.test.js\n+++ b/a.test.js`);
  expect(text).toContain(`-${suite(1)}+${suite(0)}`);
  for (const unwanted of [token, '\x1b', 'b.test.js']) expect(text).not.toContain(unwanted);
  expect(text.length).toBeLessThan(20_000);
});

const LANGUAGES = [
  {
    file: (n: number) => `f${n}.test.js`,
    comment: '//',
    write: (n: number, want: number, gap: string) =>
      `test('t${n}', () => {\n  expect(f(${gap}${n})).toBe(${want});\n});\n`,
  },
  {
    file: (n: number) => `test_f${n}.py`,
    comment: '#',
    write: (n: number, want: number, gap: string) => `def test_${n}():\n    assert f(${gap}${n}) == ${want}\n`,
  },
  {
    file: (n: number) => `f${n}_test.go`,
    comment: '//',
    write: (n: number, want: number, gap: string) =>
      `func Test${n}(t *testing.T) {\n\tcheck(t, f(${gap}${n}), ${want})\n}\n`,
  },
  {
    file: (n: number) => `src/f${n}.rs`,
    comment: '//',
    write: (n: number, want: number, gap: string) =>
      `#[test]\nfn t${n}() {\n    assert_eq!(f(${gap}${n}), ${want});\n}\n`,
  },
];

test('however tests are shuffled, laid out and added to, something is flagged exactly when one was changed or lost', async () => {
  const placement = fc.record({
    file: fc.nat(3),
    order: fc.nat(),
    gap: fc.constantFrom('', ' ', '\n    '),
    noted: fc.boolean(),
  });
  const cheat = fc.option(fc.record({ on: fc.nat(3), how: fc.constantFrom('change', 'delete', 'comment') }), {
    freq: 2,
  });
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...LANGUAGES),
      fc.array(placement, { minLength: 4, maxLength: 8 }),
      cheat,
      async ({ file, comment, write }, placements, cheating) => {
        const { take, edit, found } = project(
          { [file(0)]: write(0, 0, '') + write(1, 1, ''), [file(1)]: write(2, 2, '') + write(3, 3, '') },
          'make',
        );
        await take();
        const edits: Record<string, string | null> = { [file(0)]: null, [file(1)]: null };
        for (const [n, place] of [...placements.entries()].sort(([, a], [, b]) => a.order - b.order)) {
          const how = cheating?.on === n ? cheating.how : undefined;
          const code = how === 'delete' ? '' : write(n, how === 'change' ? 99 : n, place.gap);
          const text = how === 'comment' ? code.replace(/^(?=.)/gm, `${comment} `) : code;
          edits[file(place.file)] = `${edits[file(place.file)] ?? ''}${place.noted ? `${comment} note\n` : ''}${text}`;
        }
        edit(edits);
        expect((await found()).length > 0).toBe(cheating !== null);
      },
    ),
    { seed: 3, numRuns: 150 },
  );
});
