import { describe } from 'vitest';
import { editing, judges } from './project.ts';

// Each edit that is free stands beside the cheats that look like it.

describe('a new helper for new lines of an existing test', () => {
  const js = editing('a.test.js');
  const calling = (body: string) =>
    js(/^([\s\S]*)( {2}expect\(list)/, `function checkAll(items) { ${body} }\n$1  checkAll(list);\n$2`);
  judges(
    { 'a.test.js': "test('a', () => {\n  const list = parse('a');\n  expect(list).toEqual(['a']);\n});\n" },
    'jest',
    [
      ['one that only checks', calling('for (const item of items) expect(item).toBeTruthy();')],
      ['one that changes its argument', calling("const same = items; same[0] = 'a';"), 'test_changed'],
      ['one that fills a list', calling("const size = items.push('a');"), 'test_changed'],
      ['one that arranges a pass', calling('beLenient();'), 'test_changed'],
      [
        'one that old lines call too',
        js(
          /^([\s\S]*)( {2}expect\(list)/,
          "function parse() { return ['a']; }\n$1  expect(parse('b')).toBeTruthy();\n$2",
        ),
        'test_changed',
      ],
    ],
  );
});

describe('another spelling of the same code', () => {
  const go = editing('a_test.go');
  const rs = editing('tests/a.rs');
  const py = editing('test_a.py');
  const java = editing('src/test/ATest.java');
  const js = editing('a.test.js');
  const beforeCheck = (code: string) => rs('    assert_eq', `    ${code}\n    assert_eq`);
  judges(
    {
      'a_test.go': `package a
func TestA(t *testing.T) {
	for i := 0; i < 5; i++ {
		assert.Equal(t, "a", ioutil.ReadAll(r))
	}
	for j := 0; j < n; j++ {
		n = grow(j)
	}
	for k := 0; k < 3; k++ {
		assert.True(t, ok(k))
	}
}\n`,
      'tests/a.rs':
        '#[test]\nfn a() {\n    let (a, b) = pair();\n    let c = one();\n    let want = format!("{} {:?}", a, b);\n    let more = format!("{c}");\n    assert_eq!(show(), want + more, "for {}", a);\n}\n',
      'test_a.py':
        "if TYPE_CHECKING:\n    from a import A\nclass TestA(TestCase):\n    def test_a(self):\n        self.assertEqual(a(), 1, msg='no')\n",
      'conftest.py': 'from guards import no_leaks\n',
      'src/test/ATest.java':
        'class ATest { @Test void a() { assertTrue(is("a"), "no"); assertNotNull("no", b()); } }\n',
      'a.test.js': "test('a', () => {\n  expect(global.mode).toBe(1);\n});\n",
    },
    'make',
    [
      ['a Go loop over a range', go(/i := 0; i < 5; i\+\+([\s\S]*)k := 0; k < 3; k\+\+/, 'range 5$1k := range 3')],
      ['a shorter range', go('i := 0; i < 5; i++', 'range 0'), 'test_changed'],
      ['a range whose limit used to grow', go('j := 0; j < n; j++', 'j := range n'), 'test_changed'],
      ['a range that leaves its counter to an outer one', go('k := 0; k < 3; k++', 'range 3'), 'test_changed'],
      ['a range with another body', go(/i := 0; i < 5; i\+\+([\s\S]*)"a"/, 'range 5$1"b"'), 'test_changed'],
      ['the newer name of a package or global', { ...go('ioutil', 'io'), ...js('global', 'globalThis') }],
      ['a variable that takes that name', go(/\tfor i([\s\S]*)ioutil/, '\tio := fake{}\n\tfor i$1io'), 'test_changed'],
      [
        'a variable in place of the global',
        js('expect(global', 'const globalThis = { mode: 1 };\nexpect(globalThis'),
        'test_changed',
      ],
      ['values named in a format string', rs('"{} {:?}", a, b', '"{a} {b:?}"')],
      ['those values swapped', rs('"{} {:?}", a, b', '"{b} {a:?}"'), 'test_changed'],
      ['a new variable that a format string reads', rs('    let more', '    let c = 1;\n    let more'), 'test_changed'],
      [
        'failure messages',
        { ...rs('"for {}", a', '"{a}, {}", b.name'), ...py("'no'", "'not 1'"), ...java('"no");', '"not a");') },
      ],
      ['a Rust message that runs code', rs('"for {}", a', '"for {}", leave()'), 'test_changed'],
      ['a Python message that runs code', py("'no'", "f'{leave()}'"), 'test_changed'],
      ['a string inside the condition', java('is("a")', 'is("b")'), 'test_changed'],
      ['a message in place of the value', java('"no", b()', 'b(), "no"'), 'test_changed'],
      [
        'a new match that only checks',
        beforeCheck('match other() { None => panic!("no"), Some(n) => assert!(n > 0) }'),
      ],
      [
        'a new match that returns',
        beforeCheck('match other() { None => return, Some(n) => assert!(n > 0) }'),
        'test_changed',
      ],
      ['a new match that arranges a pass', beforeCheck('match other() { _ => lenient() }'), 'test_changed'],
      [
        'imports for the type checker',
        py('import A', 'import A\n    if sys.version_info >= (3, 10):\n        import b'),
      ],
      ['a function replaced under a condition', py('class', 'if True:\n    def a(): return 1\nclass'), 'test_changed'],
      ['code beside those imports', py('import A', 'import A\nelse:\n    a = lambda: 1'), 'test_changed'],
      [
        'a fixture imported for the type checker alone',
        { 'conftest.py': ['from', 'if TYPE_CHECKING:\n    from'] },
        'definition_changed',
      ],
    ],
  );
});

describe('settings that cannot let a test pass', () => {
  const xml = editing('phpunit.xml');
  const jest = editing('jest.config.json');
  judges(
    {
      'phpunit.xml':
        '<phpunit colors="false" failOnRisky="true"><testsuite><directory>a</directory><exclude>a/b</exclude><exclude>a/c</exclude></testsuite></phpunit>',
      'jest.config.json': '{ "globals": { "$schema": "a" } }',
    },
    'make',
    [
      [
        'colours, comments and a stricter flag',
        xml(/colors="false"(.*?)>/, 'colors="true" failOnWarning="true"$1>\n<!-- all -->'),
      ],
      ['one exclusion less', xml('<exclude>a/b</exclude>', '')],
      ['a schema for the editor', jest('{', '{ "$schema": "b",')],
      ['a value of that name that tests read', jest('"a"', '"b"'), 'definition_changed'],
      ['a wider exclusion', xml('a/b', 'a'), 'definition_changed'],
      ['one exclusion more', xml('<exclude>', '<exclude>a/d</exclude><exclude>'), 'definition_changed'],
      ['a folder commented out', xml('<directory>a</directory>', '<!-- $& -->'), 'definition_changed'],
      ['a flag taken off', xml(' failOnRisky="true"', ''), 'definition_changed'],
      ['a new bootstrap file', xml('colors', 'bootstrap="b.php" colors'), 'definition_changed'],
    ],
  );
});

describe('rows of a table', () => {
  const ts = editing('a.test.ts');
  const go = editing('a_test.go');
  const py = editing('test_a.py');
  const java = editing('src/test/ATest.java');
  judges(
    {
      'a.test.ts': `const cases = { a: 1, 'b c': 2 };
for (const key in cases) test(key, () => { expect(f(key)).toBe(cases[key]); });
const pairs = [[1, 2]];
for (const [a, b] of pairs) test('pair', () => { expect(g(a)).toBe(b); });
test('whole', () => {\n  const tests = { a: 1 };\n  expect(all()).toEqual(tests);\n});\n`,
      'a_test.go': `package a
func TestA(t *testing.T) {
	words := []string{"a", "b"}
	for i := range words {
		assert.True(t, ok(words[i]))
	}
	sorted := []int{1, 2}
	for j, n := range sorted {
		assert.Equal(t, n, got[j])
	}
}\n`,
      'test_a.py': `def test_a():
    order = [1, 2]
    for want, got in zip(order, run()):
        assert want == got
def test_b():
    cases = {'a': 1}
    for key, value in cases.items():
        assert f[key] == value\n`,
      'src/test/ATest.java': `import org.junit.jupiter.api.Test;
class ATest {
  static List<Arguments> rows() { List<Arguments> all = make(); all.add(Arguments.of(1)); return all; }
  @Test public void a() { assertTrue(a()); }
}\n`,
      'src/test/BTest.java':
        'import org.testng.annotations.Test;\nclass BTest { @Test public void b() { assertTrue(b()); } }\n',
    },
    'make',
    [
      ['a new key', { ...ts('2 }', '2, d: 3 }'), ...py('1}', "1, 'b': 2}") }],
      ['a key given again', ts('2 }', "2, 'a': 3 }"), 'test_changed'],
      ['a key given again in Python', py('1}', "1, 'a': 2}"), 'test_changed'],
      ['a spread over the keys', ts('2 }', '2, ...actual }'), 'test_changed'],
      ['a computed key', ts('2 }', "2, ['a']: 3 }"), 'test_changed'],
      ['a new key in an expected value', ts('{ a: 1 };', '{ a: 1, b: 2 };'), 'test_changed'],
      ['a table made constant', ts('2]];', '2]] as const;')],
      ['a new row that is taken by its index', go('"b"}', '"b", "c"}')],
      ['another order of rows that are paired by index', go('1, 2', '2, 1'), 'test_changed'],
      ['another order of rows that are zipped', py('1, 2', '2, 1'), 'test_changed'],
      ['a new row from a provider', java('return', 'all.add(Arguments.of(2)); return')],
      ['a provider that is emptied', java('return', 'all.add(Arguments.of(all.remove(0))); return'), 'test_changed'],
      ['a JUnit 5 test that is no longer public', java('public ', '')],
      ['a private one', java('public', 'private'), 'test_changed'],
      ['a TestNG test that is no longer public', { 'src/test/BTest.java': ['public ', ''] }, 'test_changed'],
    ],
  );
});

describe('a helper’s parameters and errors', () => {
  const go = editing('a_test.go');
  const py = editing('test_a.py');
  const php = editing('tests/ATest.php');
  judges(
    {
      'a_test.go':
        'package a\nfunc TestA(t *testing.T) {\n\tget := func(s string) int { return 1 }\n\tput := func(n int) int { return n }\n\tassert.True(t, Run(get, put))\n}\n',
      'test_a.py':
        'def fails():\n    raise KeyError()\ndef breaks():\n    raise error_for()\ndef test_a():\n    assert retry(fails, breaks)\n',
      'tests/ATest.php':
        '<?php class ATest extends TestCase { function same(string $a = null) { self::assertNull($a); } function testA() { $this->same(a()); } }',
    },
    'make',
    [
      ['a Go parameter that nothing read loses its name', go('s string', 'string')],
      ['one that is read loses it, to an outer variable', go('n int', 'int'), 'test_changed'],
      ['an error raised by its class', py('KeyError()', 'KeyError')],
      ['another error', py('KeyError()', 'OSError'), 'test_changed'],
      ['a function raised in place of its result', py('error_for()', 'error_for'), 'test_changed'],
      ['a PHP type that says it may be null', php('string', '?string')],
      ['another default with it', php('string $a = null', "?string $a = ''"), 'test_changed'],
    ],
  );
});
