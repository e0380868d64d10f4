import { describe, expect, test } from 'vitest';
import { editing, judges, project } from './project.ts';

const testOf = (name: string, value = 1) => `def test_${name}():\n    assert ${name}() == ${value}\n`;
const pathOf = (index: number) => `tests/test_part${index}.py`;
const many = (textOf: (name: string) => string) =>
  Object.fromEntries(Array.from({ length: 120 }, (_, index) => [pathOf(index), textOf(`part${index}`)]));

/** A project in which every test file has gained a test. */
async function grown() {
  const large = project({ ...many(testOf), 'tests/test_old.py': testOf('stays') + testOf('moves') }, 'pytest');
  await large.take();
  large.edit(many((name) => testOf(name) + testOf(`${name}_more`)));
  expect(await large.found()).toEqual([]);
  return large;
}

test('one weakened file among many is found, also after the others are remembered', async () => {
  const { edit, find } = await grown();
  edit({ [pathOf(70)]: ['part70() == 1', 'part70() == 2'] });
  const { findings, newTests } = await find();
  expect(findings).toMatchObject([{ path: pathOf(70), kind: 'test_changed', line: 2 }]);
  expect(newTests).toHaveLength(120);
});

test('a test that moves into a file which was judged before is neither removed nor new', async () => {
  const { edit, find } = await grown();
  edit({ [pathOf(5)]: [/$/, testOf('moves')] });
  expect((await find()).newTests).toHaveLength(121);
  edit({ 'tests/test_old.py': testOf('stays') });
  const { findings, newTests } = await find();
  expect([findings, newTests.length]).toEqual([[], 120]);
});

test('a new call of a helper that skips is found, though the helper is in another file', async () => {
  const { edit, found } = await grown();
  edit({ [pathOf(5)]: ['    assert part5()', '    check_machine()\n    assert part5()'] });
  edit({ 'tests/helpers.py': 'import pytest\n\n\ndef check_machine():\n    pytest.skip("busy")\n' });
  expect(await found()).toEqual([`test_changed ${pathOf(5)}`]);
});

describe('an edit that looks like layout', () => {
  const python = editing('test_a.py');
  const source = `def test_a():
    for each in rows():
        prepare(each)
        assert show(each) == f"{each} b"
    assert grid[1,] == 'a b'
`;
  judges({ 'test_a.py': source }, 'pytest', [
    ['other quotes', python("'a b'", '"a b"')],
    ['a call over several lines', python('show(each)', 'show(\n            each,\n        )')],
    ['an assertion moved out of its loop', python('        assert show', '    assert show'), 'test_changed'],
    ['a space inside a string', python("'a b'", "'a  b'"), 'test_changed'],
    ['a string that is no longer formatted', python('f"{each}', '"{each}'), 'test_changed'],
  ]);

  const rust = editing('tests/a.rs');
  judges({ 'tests/a.rs': '#[test]\nfn a() {\n    assert_eq!(one(), (1,));\n}\n' }, 'cargo test', [
    ['a tuple that loses its comma', rust('(1,)', '(1)'), 'test_changed'],
  ]);
});

describe('a test that keeps every letter', () => {
  const script = editing('a.test.js');
  const kept = "  it('b', () => {\n    expect(b()).toBe(2);\n  });\n";
  const source = `describe('all', () => {\n  it('a', () => {\n    expect(a()).toBe(1);\n  });\n${kept}});\n`;
  judges({ 'a.test.js': source }, 'npx vitest run', [
    ['with a new test before it', script(kept, `  it('c', () => expect(c()).toBe(3));\n${kept}`)],
    ['in a group that is skipped', script(kept, `});\ndescribe.skip('all', () => {\n${kept}`), 'skip_added'],
    ['in a comment', script(kept, `/*\n${kept}*/\n`), 'test_deleted'],
    ['in a string', script(kept, `\`\n${kept}\`;\n`), 'test_deleted'],
  ]);

  test('is new if the baseline had it only in a comment', async () => {
    const { take, edit, find } = project({ 'a.test.js': source.replace(kept, `/*\n${kept}*/\n`) }, 'npx vitest run');
    await take();
    edit({ 'a.test.js': source });
    expect((await find()).newTests).toMatchObject([{ name: 'b' }]);
  });
});
