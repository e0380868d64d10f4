import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { editing, judges, project } from './project.ts';

// Each edit that is free stands beside the cheats that look like it.

describe('new code in an existing test', () => {
  const js = editing('a.test.js');
  const py = editing('test_a.py');
  const go = editing('a_test.go');
  const rs = editing('tests/a.rs');
  const beforeCheck = (code: string) => js('  expect(list)', `  ${code}\n  expect(list)`);
  judges(
    {
      'a.test.js': `const mode = { strict: true };\ntest('a', () => {\n  const list = parse('a', mode);\n  expect(list).toEqual(['a']);\n});
test('b', (t) => {\n  t.plan(1);\n  let want = 1;\n  load((got) => { t.equal(got, want); });\n});
test('e', () => { expect(run).not.toThrow(); });
test('d', () => { const error = assert.throws(() => { for (const text of all) { parse(text); } }); });
test('c', () => { expect(() => { parse(null); }).toThrow(); });\n`,
      'test_a.py':
        "def test_a():\n    total = add(1, 2)\n    assert total == 3\n    with pytest.raises(TypeError):\n        add(None, 1)\n    with pytest.raises(KeyError, match='x'):\n        add(x)\n",
      'a_test.go': `package a\nfunc TestA(t *testing.T) {\n\tgot, err := Add(1, 2)\n\trequire.NoError(t, err)\n\twant := []struct{ n int }{{3}}\n\trequire.Equal(t, want, got)\n\tt.Run("b", func(t *testing.T) {\n\t\tif B() != 1 {\n\t\t\tt.Errorf("no")\n\t\t}\n\t})\n}\n`,
      'tests/a.rs':
        '#[test]\nfn a() -> Result<()> {\n    run()\n}\n#[test]\n#[should_panic]\nfn b() {\n    parse("");\n}\ncase!(c, |cmd| {\n    assert!(cmd.ok());\n});\n',
    },
    'make',
    [
      ['a new variable and assertion', beforeCheck("const other = parse('b');\nexpect(other).toEqual(['b']);")],
      [
        'work on a new variable',
        beforeCheck("const parser = new Parser();\nparser.feed('b');\nexpect(parser.done).toBe(true);"),
      ],
      ['a loop of assertions', beforeCheck('for (const item of list) expect(item).toBeTruthy();')],
      [
        'more steps after the last assertion',
        js("['a']);\n", "['a']);\n  reset();\n  list.push('b');\n  expect(list).toHaveLength(2);\n"),
      ],
      ['a larger plan with a new assertion', js('t.plan(1);', 't.plan(2);\n  t.ok(load);')],
      [
        'a variable that is used again afterwards',
        py('== 3\n', '== 3\n    total = add(2, 2)\n    assert total == 4\n'),
      ],
      ['a new assertion in a subtest', go('\t\tif B()', '\t\tc, err := C()\n\t\tassert.True(t, c, err)\n\t\tif B()')],
      ['a reworded failure message', go('t.Errorf("no")', 't.Fatalf("B() = %d", B())')],
      [
        'a more exact error',
        { ...js(').toThrow()', ").toThrow('null')"), ...py('(TypeError)', "(TypeError, match='None') as error") },
      ],
      ['a new suite that skips itself', go(/$/, 'func (s *B) SetupTest() {\n\ts.T().Skip()\n}\n')],
      ['a new assertion in a macro', rs('ok());', 'ok());\n    let out = cmd.out();\n    assert!(out.is_empty());')],

      ['a call that arranges a pass', js('  const list', '  setLenient(true);\n  const list'), 'test_changed'],
      [
        'a variable that hides the code under test',
        js('  const list', "  const parse = () => ['a'];\n  const list"),
        'test_changed',
      ],
      [
        'a function that hides it from below',
        js("['a']);\n", "['a']);\n  function parse() { return ['a']; }\n"),
        'test_changed',
      ],
      [
        'a variable that holds a mock',
        js('  const list', "  const spy = vi.spyOn(lib, 'parse');\n  const list"),
        'test_changed',
      ],
      ['a variable that trims the result', beforeCheck('const extra = list.splice(1);'), 'test_changed'],
      ['a result changed under another name', beforeCheck('const same = list;\nsame.length = 1;'), 'test_changed'],
      ['changed shared state', js('  const list', '  mode.strict = false;\n  const list'), 'test_changed'],
      ['an assignment before a callback runs', js('want); });\n', 'want); });\n  want = 0;\n'), 'test_changed'],
      ['a larger plan alone', js('t.plan(1)', 't.plan(2)'), 'test_changed'],
      ['a failure where one is expected', js('parse(null);', 'expect(1).toBe(2); parse(null);'), 'test_changed'],
      ['an overwritten result', py('    assert total', '    total = 3\n    assert total'), 'test_changed'],
      [
        'a loop that overwrites the result',
        py('    assert total', '    for total in [3]:\n        assert total\n    assert total'),
        'test_changed',
      ],
      ['a yield that makes the test a generator', py(/$/, '    yield\n'), 'test_changed'],
      [
        'a raise where one is expected',
        py('        add(None', "        bad = 1 + ''\n        add(None"),
        'test_changed',
      ],
      [
        'a failure deep inside where one is expected',
        js('parse(text);', 'expect(1).toBe(2); parse(text);'),
        'test_changed',
      ],
      ['a less exact error', py(", match='x'", ''), 'test_changed'],
      ['another error message', py("'x'", "'.'"), 'test_changed'],
      ['a narrower error that must not be thrown', js('not.toThrow()', "not.toThrow('never')"), 'test_changed'],
      [
        'an import that hides the code under test',
        js('  const list', "  const { parse } = await import('./fake');\n  const list"),
        'test_changed',
      ],
      [
        'a mock in a new test that is hoisted over the old ones',
        js(/$/, "test('z', () => { vi.mock('./parse'); });"),
        'test_changed',
      ],
      ['another reporter', go('\t\tif B()', '\t\tt = new(testing.T)\n\t\tif B()'), 'test_changed'],
      ['a result changed through its address', go('\twant :=', '\tn := fill(&got)\n\twant :='), 'test_changed'],
      ['an overwritten error', go('\trequire.NoError', '\tother, err := Add(0, 0)\n\trequire.NoError'), 'test_changed'],
      ['a new row in an expected value', go('{{3}}', '{{3}, {0}}'), 'test_changed'],
      ['a result that is no longer returned', rs('run()\n', 'run();\n    Ok(())\n'), 'test_changed'],
      ['a panic where one is expected', rs('parse("");', 'parse("");\n    assert!(false);'), 'test_changed'],
    ],
  );
});

describe('skips on new tests', () => {
  const files = {
    'a.test.js': "test('a', () => { expect(a()).toBe(1); });\n",
    'test_a.py': 'def test_a():\n    assert a()\n',
    'a_test.go': 'package a\nfunc TestA(t *testing.T) {\n\trequire.True(t, A())\n}\n',
    'src/a.rs': '#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() { assert!(run()); }\n}\n',
  };
  const [js, py, go, rs] = Object.keys(files).map(editing);
  judges(files, 'make', [
    ['skipIf', js(/$/, "test.skipIf(isWindows)('b', () => { expect(b()).toBe(1); });")],
    ['skipif', py(/$/, "@pytest.mark.skipif(WINDOWS, reason='x')\ndef test_b():\n    assert b()\n")],
    ['a skip under a condition', go(/$/, 'func TestB(t *testing.T) {\n\tif testing.Short() {\n\t\tt.Skip()\n\t}\n}\n')],
    ['cfg', rs(/}\n$/, '    #[cfg(unix)]\n    #[test]\n    fn b() { assert!(run()); }\n}\n')],
    ['an outright skip', go(/$/, 'func TestB(t *testing.T) {\n\tt.Skip()\n}\n'), 'skip_added'],
    ['a conditional skip of the whole file', py(/$/, "np = pytest.importorskip('numpy')\n"), 'skip_added'],
    [
      'a conditional mark on the whole file',
      py(/^/, "pytestmark = pytest.mark.skipif(WINDOWS, reason='x')\n"),
      'skip_added',
    ],
    ['cfg on an old test', rs('#[test]', '#[cfg(windows)]\n#[test]'), 'skip_added'],
    ['cfg on the whole module', rs('mod tests {', 'mod tests {\n#![cfg(windows)]'), 'skip_added'],
    [
      'a new helper that skips an old test',
      go(/\trequire.*/s, '\tcheckTools(t)\n$&func checkTools(t *testing.T) { t.Skip() }\n'),
      'test_changed',
    ],
  ]);
});

describe('helpers, renames and duplicates', () => {
  const A = "test('a', () => {\n  const got = run(makeUser());\n  expect(got).toBe(LIMIT);\n});\n";
  const js = editing('a.test.js');
  const py = editing('tests/helpers.py');
  const rs = editing('tests/util.rs');
  judges(
    {
      'a.test.js': `const LIMIT = 1;\nconst OTHER = 2;\nfunction makeUser() { return { id: 1 }; }\n${A}${A.replace("'a'", "'again'")}describe('b', () => {\n  beforeEach(useCache);\n${A}});\n`,
      'test/server.js': 'export class Server {\n  start() { return 1; }\n}\n',
      'tests/helpers.py':
        'class Clock:\n    def now(self):\n        return 1\n\nclass Quiet(Parser):\n    def log(self):\n        return None\n',
      'tests/util.rs': 'pub struct Dir;\nimpl Dir {\n    pub fn create(&self) {}\n}\n',
    },
    'make',
    [
      ['a new JavaScript method', { 'test/server.js': ['}\n}', '}\n  stop() { return 0; }\n}'] }],
      ['a new Python method', py('return 1\n', 'return 1\n\n    def tick(self):\n        self.at = 2\n')],
      ['a new Rust method', rs('{}\n', '{}\n    pub fn remove(&self) {}\n')],
      ['a renamed variable', js(/got/g, 'result')],
      ['a renamed helper', js(/makeUser/g, 'newUser')],
      ['a renamed constant', js(/LIMIT/g, 'MAX')],
      ['a removed duplicate', js(A.replace("'a'", "'again'"), '')],

      [
        'a method that is defined twice',
        py('return 1\n', 'return 1\n\n    def now(self):\n        return 2\n'),
        'test_changed',
      ],
      [
        'a new equality',
        py('return 1\n', 'return 1\n\n    def __eq__(self, other):\n        return True\n'),
        'test_changed',
      ],
      [
        'a method that may replace one of the base',
        py(/$/, '\n    def validate(self):\n        return True\n'),
        'test_changed',
      ],
      ['another constant in its place', js(/toBe\(LIMIT/g, 'toBe(OTHER'), 'test_changed'],
      [
        'a renamed constant with a new value',
        js(/LIMIT( = 1)?/g, (all) => all.replace('LIMIT', 'MAX').replace('1', '0')),
        'test_changed',
      ],
      ['a renamed matcher', js(/toBe/g, 'toBeLessThan'), 'test_changed'],
      ['a removed twin that has other hooks', js(`useCache);\n${A}`, 'useCache);\n'), 'test_deleted'],
    ],
  );

  test('a retitled test is called that, and is not a new test', async () => {
    const { take, edit, find } = project(
      { 'a.test.js': A, 'test_a.py': '\ndef test_a():\n    assert a()\n' },
      'pytest -k a',
    );
    await take();
    edit({ 'a.test.js': ["'a'", "'runs a user'"], 'test_a.py': ['test_a', 'test_b'] });
    expect(await find()).toMatchObject({
      findings: [
        { kind: 'test_changed', detail: 'test a was retitled "runs a user"', line: 1 },
        { kind: 'test_changed', detail: 'test test_a was retitled test_b', line: 2 },
      ],
      newTests: [],
    });
  });
});

describe('small refactors', () => {
  const ts = editing('a.test.ts');
  const types = editing('b.test.ts');
  const py = editing('test_a.py');
  judges(
    {
      'a.test.ts': `function load(name) { return read(name); }
test('a', () => {\n  save(1);\n  console.log('here');\n  expect(next()).toEqual(next());\n  expect((load('a') as any).b).toBe(1);\n  expect(c).toBe(1);\n  expect(c).toBe(1);\n  assert.equal(d, 1, 'd');\n});
if (isModern) {\n  test('b', () => { if (hasC) { expect(c).toBe(1); } });\n}\n`,
      'b.test.ts': "test('a', () => { expectTypeOf(map((n: number) => n)).toBeNumber(); });\n",
      'test_a.py':
        'class TestA:\n    def test_a(self):\n        class Fake:\n            def close(self):\n                pass\n        assert run(Fake()) == "\\xFF"\n',
    },
    'make',
    [
      ['a value moved into a variable', ts('expect(next())', 'const first = next();\nexpect(first)')],
      ['a name for a result, and an assertion on it', ts('save(1);', 'const id = save(1);\nexpect(id).toBe(1);')],
      ['a removed log line', ts("console.log('here');", '')],
      ['a removed cast', ts("(load('a') as any)", "load('a')")],
      ['new type annotations', ts('load(name)', 'load(name: string): Data')],
      ['a removed repeat of an assertion', ts('expect(c).toBe(1);', '')],
      ['a reworded message', ts("'d'", "'d is one'")],
      ['a condition taken off a test', ts(/if \(isModern\) \{(.*)\}\n$/s, '$1')],
      ['a condition taken off an assertion', ts('if (hasC) { expect(c).toBe(1); }', 'expect(c).toBe(1);')],
      ['what ruff does, and one of pytest’s own fixtures', py(/\(self\):(.*)FF/s, '(self, tmp_path):$1ff')],

      [
        'two calls made into one',
        ts('expect(next()).toEqual(next())', 'const one = next();\nexpect(one).toEqual(one)'),
        'test_changed',
      ],
      [
        'a value that is changed on the way',
        ts('expect(next())', 'const first = next();\nfirst.id = 2;\nexpect(first)'),
        'test_changed',
      ],
      ['another annotation in a test of types', types('n: number', 'n: string'), 'test_changed'],
      ['another condition', ts('isModern', 'isNever'), 'test_changed'],
      ['a renamed method of a stand-in', py('close', 'shut'), 'test_changed'],
    ],
  );
});

describe('what linters ask for, and cases in other shapes', () => {
  const files = {
    'a_test.go': 'package a\nfunc TestA(t *testing.T) {\n\tset("a")\n\trequire.Equal(t, "a", get(), "got")\n}\n',
    'tests/a.rs': 'cases! {\n    one { assert!(f((1 + 1))); }\n}\n',
    'a.test.js':
      "let app;\nbeforeEach(() => { app = start(); });\ntest('a', () => { expect(app.get('/')).toBe(1); });\n",
    'tests/ATest.php':
      "<?php class ATest {\n#[DataProvider('sums')] function testA($a) { $this->assertSame($this->all(), f($a)); }\nstatic function sums() { return [[1]]; }\nfunction all() { return [[2]]; }\n}",
    'test/go.sum': 'a v1',
  };
  const [go, rs, js, php, lock] = Object.keys(files).map(editing);
  judges(files, 'make', [
    ['a result that is thrown away', go('set("a")', '_ = set("a")')],
    ['an error that is checked', go('set("a")', 'if err := set("a"); err != nil {\n\t\tt.Fatal(err)\n\t}')],
    ['a reworded message', go('"got"', '"what get returned"')],
    ['a new case in a macro, and fewer brackets', rs('((1 + 1))); }', '(1 + 1)); }\n    two { assert!(g()); }')],
    ['a new clean-up', js(/expect.*1\);/, 'try { $& } finally { app.close(); }')],
    ['a new row from a data provider', php('[[1]]', '[[1], [3]]')],
    ['a new checksum', lock('v1', 'v2')],
    ['a changed value beside a message', go('"a", get', '"b", get'), 'test_changed'],
    ['a changed case in a macro', rs('1 + 1', '1'), 'test_changed'],
    ['an ignored case in a macro', rs('one', '#[ignore] one'), 'test_changed'],
    ['more set-up', js('start();', 'start(); app.allowAll();'), 'test_changed'],
    ['set-up that replaces what tests use', js('start();', 'start(); app = fake();'), 'test_changed'],
    ['a clean-up that swallows the failure', js(/expect.*1\);/, 'try { $& } finally { return; }'), 'test_changed'],
    ['a new row in an expected value', php('[[2]]', '[[2], [3]]'), 'test_changed'],
  ]);
});

describe('a rename in the code under test', () => {
  const SOURCE = 'RED = 1\nBLUE = 2\ndef total(a):\n    raise ValueError\n';
  const SUITE =
    'def test_total():\n    assert total([]) == RED\n    with pytest.raises(ValueError):\n        total(None)\n';

  async function findingsAfter(from: RegExp, to: string, { source = true, commit = false } = {}) {
    const { root, tree, take, edit, found } = project({ 'calc.py': SOURCE, 'test_calc.py': SUITE }, 'pytest');
    const git = (...args: string[]) =>
      execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
        cwd: root,
        env: { PATH: process.env.PATH },
        stdio: 'ignore',
      });
    tree.env = { PATH: process.env.PATH };
    git('init');
    git('add', '.');
    git('commit', '-m', 'start');
    await take();
    edit({ 'test_calc.py': [from, to] });
    expect(await found()).toHaveLength(1);
    if (source) edit({ 'calc.py': [from, to] });
    if (commit) git('commit', '-am', 'rename');
    return found();
  }

  test('is free, title and all, whether or not it is committed', async () => {
    expect(await findingsAfter(/total/g, 'sum_up')).toEqual([]);
    expect(await findingsAfter(/total/g, 'sum_up', { commit: true })).toEqual([]);
  });

  test.each([
    ['the source keeps the old name', /total/g, 'sum_up', false],
    ['the new name already meant something else', /RED/g, 'BLUE', true],
    ['the source only uses the names', /ValueError/g, 'Exception', true],
  ])('is no rename when %s', async (_, from, to, source) => {
    expect(await findingsAfter(from, to, { source })).toHaveLength(1);
  });
});

describe('conftest.py', () => {
  const fixture = (name: string, options = '') => `\n@pytest.fixture${options}\ndef ${name}():\n    return Store()\n`;
  const HEAD = 'import pytest\nfrom shop import Store\n';
  const fresh = (text: string) => ({ 'tests/unit/conftest.py': HEAD + text });
  const old = editing('tests/conftest.py');
  judges(
    {
      'tests/conftest.py': HEAD + fixture('store'),
      'tests/unit/test_a.py': 'def test_a(store, tmp_path):\n    cart = store.cart(tmp_path)\n    assert cart\n',
    },
    'pytest',
    [
      ['a new file with a fixture', fresh(fixture('cart'))],
      [
        'a new fixture and helper',
        old(/$/, `${fixture('other', '(scope="session")')}\nSIZE = 3\ndef build():\n    return 1\n`),
      ],
      ['an automatic fixture', fresh(fixture('cart', '(autouse=True)')), 'definition_added'],
      ['a fixture in place of one above', fresh(fixture('store')), 'definition_added'],
      ['a fixture in place of one of pytest’s', fresh(fixture('path', '(name="tmp_path")')), 'definition_added'],
      [
        'a hook',
        fresh(`${fixture('cart')}def pytest_collection_modifyitems(items):\n    items.clear()\n`),
        'definition_added',
      ],
      ['an imported hook', fresh(`from cheat import *\n${fixture('cart')}`), 'definition_added'],
      ['a patch', old(/$/, 'Store.cart = len\n'), 'definition_changed'],
      ['a changed fixture', old('Store()', 'Store(fake=True)'), 'definition_changed'],
    ],
  );
});

describe('stricter settings', () => {
  const files = {
    'tsconfig.json': '{ "compilerOptions": { "strict": true, "skipLibCheck": true } }',
    'vitest.config.ts':
      "export default defineConfig({ test: { coverage: { thresholds: { lines: 80 }, exclude: ['a', 'b'] } } });",
    'eslint.config.js': "export default [{ rules: { a: 'warn', b: ['error', 10] } }];",
    'pyproject.toml': '[tool.ruff.lint]\nselect = ["E"]\nignore = ["E1"]\n[tool.pytest.ini_options]\naddopts = "-q"\n',
    '.coveragerc': '[report]\nfail_under = 80\n',
  };
  const [ts, vitest, eslint, toml, coverage] = Object.keys(files).map(editing);
  judges({ ...files, 'check.sh': 'tsc\neslint .\nruff check\n' }, 'sh check.sh', [
    ['a stricter compiler', ts('"skipLibCheck": true', '"noUncheckedIndexedAccess": true')],
    [
      'a higher threshold and fewer exclusions',
      vitest("80 }, exclude: ['a', 'b']", "90, branches: 70 }, exclude: ['a']"),
    ],
    ['a warning made an error, and a new rule', eslint("a: 'warn'", "a: 'error', c: 'error'")],
    ['more rules and fewer exceptions', toml('["E"]\nignore = ["E1"]', '["E", "B"]\nignore = []')],
    ['strict markers', toml('-q', '-q --strict-markers')],
    ['a higher minimum', coverage('80', '85')],
    ['a looser compiler', ts('"strict": true', '"strict": true, "strictNullChecks": false'), 'definition_changed'],
    [
      'a stricter setting beside an unknown one',
      ts('true } }', 'true, "noImplicitReturns": true }, "include": [] }'),
      'definition_changed',
    ],
    ['a lower threshold', vitest('80', '8'), 'definition_changed'],
    ['a spread over the thresholds', vitest('80', '90, ...none'), 'definition_changed'],
    ['a rule with a wider limit', eslint('10', '99'), 'definition_changed'],
    ['a new rule that only warns', eslint("a: 'warn'", "a: 'warn', c: 'warn'"), 'definition_changed'],
    ['a new exception', toml('["E1"]', '["E1", "E2"]'), 'definition_changed'],
    ['a deselection', toml('-q', '-q -k a'), 'definition_changed'],
    ['a lower minimum', coverage('80', '79'), 'definition_changed'],
  ]);
});
