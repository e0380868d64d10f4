import { expect, test } from 'vitest';
import { testsIn } from '../../../daemon/integrity/syntax/outline.ts';
import { lineOf, withSourceFile } from '../../../daemon/integrity/syntax/parser.ts';
import { project } from './project.ts';

test.each([
  ['a.test.js', "describe('g', () => {\n  it('é adds', () => {\n  });\n});", 'é adds'],
  ['a.test.ts', "describe('g', () => {\n  it.each<number>([1])(`adds %i`, (n: number) => {\n  });\n});", 'adds %i'],
  ['a.test.tsx', "describe('g', () => {\n  test('shows', () => { render(<A b='c'>d</A>);\n  });\n});", 'shows'],
  ['test_a.py', 'class TestG:\n    @pytest.mark.slow\n    def test_adds(self): assert 1\n', 'test_adds'],
  ['a_test.go', 'package a\nfunc TestAdds(t *testing.T) {\n}\n', 'TestAdds'],
  ['a.rs', 'mod g {\n#[test]\nfn adds() { let a = 1; }\n}', 'adds'],
  ['ATest.java', 'class G {\n@Test\nvoid adds() {}\n}', 'adds'],
  ['ATest.kt', 'class G {\n@Test\nfun `adds up`() {}\n}\n', 'adds up'],
  ['ASuite.scala', 'class G {\ntest("adds") {\n}\n}', 'adds'],
  ['ASpec.groovy', 'class G {\ndef "adds up"() {\n}\n}\n', 'adds up'],
  ['a_spec.rb', "describe 'g' do\nit 'adds' do\nend\nend", 'adds'],
  ['ATest.php', '<?php class G {\nfunction testAdds() {\n}\n}', 'testAdds'],
  ['ATests.cs', 'class G {\n[Fact]\nvoid Adds() {}\n}', 'Adds'],
])('the tests of %s are found, with their lines', async (path, text, name) => {
  expect(await withSourceFile(path, text, testsIn)).toMatchObject([{ name, line: 2, lastLine: 3 }]);
});

test('a query gives nodes by the names of their captures', async () => {
  const calls = await withSourceFile('a.py', '# f(1)\ng(2)\n', (file) =>
    file.query('(call function: (_) @callee)').map(({ callee }) => [callee.text, lineOf(callee)]),
  );
  expect(calls).toEqual([['g', 2]]);
  expect(await withSourceFile('a.txt', '', testsIn)).toBeUndefined();
});

test('new and extended tests are listed with their lines, and moved ones are not', async () => {
  const [a, b] = ['a', 'b'].map((name) => `def test_${name}():\n    assert ${name}()\n`);
  const { take, edit, find } = project({ 'test_a.py': a + b }, 'pytest');
  await take();
  edit({ 'test_a.py': `${a}    assert more()\ndef test_c():\n    assert c()\n`, 'test_b.py': b });
  expect(await find()).toMatchObject({
    findings: [],
    newTests: [{ path: 'test_a.py', name: 'test_c', line: 4 }],
    extendedTests: [{ path: 'test_a.py', name: 'test_a', line: 1 }],
  });
});

test('syntax that the grammar does not know cannot hide the tests below it', async () => {
  const source = 'fn a() { become ?? do { [ }\n#[cfg(test)]\nmod tests {\n#[test]\nfn b() { assert_eq!(a(), 1); }\n}\n';
  const { take, edit, found } = project({ 'src/lib.rs': source }, 'cargo test');
  await take();
  edit({ 'src/lib.rs': ['(), 1', '(), 2'] });
  expect(await found()).toHaveLength(1);
});
