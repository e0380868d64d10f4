import { describe } from 'vitest';
import { editing, judges } from './project.ts';

// Each edit that is free stands beside the cheats that look like it.

const js = editing('a.test.js');
const py = editing('test_a.py');
const go = editing('a_test.go');
const rs = editing('tests/a.rs');
const rb = editing('spec/a_spec.rb');

describe('new code around existing tests', () => {
  const above = (code: string) => js("test('a'", `${code}\ntest('a'`);
  const inClass = (code: string) => py('    def test_a', `    ${code}\n    def test_a`);
  const newTest = "test('b', () => { configure({ wide: true }); expect(parse('b')).toBe(2); });";
  judges(
    {
      'a.test.js': "afterEach(() => { log.flush(); });\ntest('a', () => { expect(parse('a')).toBe(1); });\n",
      'b.test.js': "afterEach(() => { expect(errors).toEqual([]); });\ntest('b', () => { parse('b'); });\n",
      'test_a.py': 'class TestA(TestCase):\n    def test_a(self):\n        assert parse("a") == 1\n',
      'a_test.go': 'package a\nfunc TestA(t *testing.T) {\n\tassert.Nil(t, Parse())\n}\n',
      'spec/a_spec.rb': "describe A do\n  it 'a' do\n    expect(A.parse).to eq 1\n  end\nend\n",
      'test/script.js': "assert.equal(parse('a'), 1);\n",
    },
    'make',
    [
      ['a hook that resets mocks', above('beforeEach(() => { vi.clearAllMocks(); });')],
      ['a hook for a new variable', above('let db;\nbeforeEach(async () => { db = open(); await db.start(); });')],
      [
        'a set-up for a new field',
        inClass('def setUp(self):\n        super().setUp()\n        self.db = Db()\n        self.db.start()'),
      ],
      ['a teardown that tidies up', above('afterAll(() => server.close());')],
      ['a teardown that undoes a new test', js('flush(); });', `flush(); configure({ wide: false }); });\n${newTest}`)],
      ['a call that declares tests', above("testRoundTrip('b');\nwithServer('c', () => { go(); });")],
      ['a main guard', py(/$/, 'if __name__ == "__main__":\n    unittest.main()\n')],
      ['more steps at the end of a script', { 'test/script.js': [/$/, "reset();\nassert.equal(parse('b'), 2);\n"] }],

      ['a bare call in a hook', above('beforeEach(() => { beLenient(); });'), 'test_changed'],
      ['a hook with no braces', above('beforeAll(() => lib.beLenient());'), 'test_changed'],
      ['a hook by name', above('beforeEach(beLenient);'), 'test_changed'],
      ['a call under a condition', above('beforeEach(async () => { if (ci) await beLenient(); });'), 'test_changed'],
      ['a set-up that sounds like tidying', above('beforeEach(() => { clearRules(); });'), 'test_changed'],
      ['a bare call in a new teardown', above('afterEach(() => { beLenient(); });'), 'test_changed'],
      ['a bare call in an old teardown', js('flush();', 'flush(); beLenient();'), 'test_changed'],
      ['tidying before a teardown checks', { 'b.test.js': ['expect(', 'clearErrors(); expect('] }, 'test_changed'],
      ['a bare call among the tests', js(/$/, 'beLenient();\n'), 'test_changed'],
      ['a bare call above a script', { 'test/script.js': [/^/, 'beLenient();\n'] }, 'test_changed'],
      ['a bare call in setUp', inClass('def setUp(self):\n        be_lenient()'), 'test_changed'],
      [
        'an automatic fixture',
        py(/^/, '@pytest.fixture(autouse=True)\ndef f():\n    be_lenient()\n    yield\n'),
        'test_changed',
      ],
      ['a bare call in init', go(/$/, 'func init() {\n\tBeLenient()\n}\n'), 'test_changed'],
      ['a bare word in before', rb("  it 'a'", "  before { be_lenient }\n  it 'a'"), 'test_changed'],
    ],
  );
});

describe('new steps that no old check follows', () => {
  judges(
    {
      'test_a.py': `def test_a():\n    with open_db() as db:\n        assert db.size == 0\n
def test_b():\n    p = Parser()\n    assert p.run() == 1\n    p = Parser()\n    assert p.run() == 2\n
def test_c():\n    for n in range(3):\n        assert parse(n)\n
def test_d():\n    round_trip("a")\n    round_trip("b")\n
def test_e():\n    sh("init")\n    sh("build")\n`,
      'a_test.go': `package a
func TestA(t *testing.T) {
\tf := Open()
\tf.Write(x)
\tt.Run("a", func(t *testing.T) {\n\t\tassert.Nil(t, f.Err())\n\t})
\tt.Run("b", func(t *testing.T) {\n\t\terr := B()\n\t\tassert.Nil(t, err)\n\t})
}
func open() *File {\n\treturn Open()\n}
func BenchmarkA(b *testing.B) {\n\tParse(1024)\n}\n`,
      'tests/a.rs':
        '#[test]\nfn a() {\n    let x = parse("a");\n    assert!(x.ok());\n    let x = parse("b");\n    assert!(x.ok());\n}\n',
    },
    'make',
    [
      ['steps at the end of the last block', py('== 0\n', '== 0\n        db.add(1)\n        assert db.size == 1\n')],
      ['steps at the end of a subtest', go('f.Err())\n', 'f.Err())\n\t\tf.Flush()\n\t\tassert.Nil(t, f.Err())\n')],
      ['one more call of a checking helper', py('    round_trip("b")', '    round_trip("c")\n    round_trip("b")')],
      ['a deferred clean-up', go('Open()\n', 'Open()\n\tdefer f.Close()\n')],
      ['an error that is now checked', go('f.Write(x)', '_, err := f.Write(x)\n\trequire.NoError(t, err)')],
      ['a call inside a check of its error', go('f.Write(x)', 'require.NoError(t, f.Write(x))')],
      [
        'one more case under the same name',
        rs('    let x = parse("b")', '    let x = parse("c");\n    assert!(x.ok());\n$&'),
      ],
      ['a changed benchmark that no check runs', go('1024', '8')],

      ['a step at the end of a loop', py('parse(n)\n', 'parse(n)\n        be_lenient()\n'), 'test_changed'],
      ['one more command between two', py('    sh("build")', '    sh("touch out")\n    sh("build")'), 'test_changed'],
      [
        'another helper between two checks',
        py('    round_trip("b")', '    test_mode()\n    round_trip("b")'),
        'test_changed',
      ],
      [
        'a step on a variable that old code has taken back',
        py(
          '    p = Parser()\n    assert p.run() == 2',
          '    p = Parser(1)\n    p = Parser()\n    p.lenient()\n    assert p.run() == 2',
        ),
        'test_changed',
      ],
      ['a deferred call in a helper', go('\treturn Open', '\tdefer BeLenient()\n\treturn Open'), 'test_changed'],
      ['a deferred recover', go('Open()\n', 'Open()\n\tdefer func() { recover() }()\n'), 'test_changed'],
      ['a shadowed result', rs('"b");\n', '"b");\n    let x = parse("a");\n'), 'test_changed'],
    ],
  );
  judges({ 'a_test.go': 'package a\nfunc BenchmarkA(b *testing.B) {\n\tParse(1024)\n}\n' }, 'go test -bench .', [
    ['a changed benchmark that a check runs', go('1024', '8'), 'test_changed'],
  ]);
});

describe('shared data, servers and helpers that grow', () => {
  judges(
    {
      'a.test.js': `const tokens = { good: 'a', bad: 'b' };
const options = { strict: true };
function make(name) {\n  const app = new App({ name, port: 80 });\n  return app;\n}
beforeAll(() => {\n  app.get('/a', (c) => c.text('a'));\n  listen(server().use('/b', () => 1));\n});
test('a', async () => {\n  expect(read(tokens.good, options)).toBe(tokens['bad']);\n  expect(await get('/gone')).toBe(make('a'));\n  expect(tokens['ugly']).toBe(undefined);\n});\n`,
      'test_a.py': `def make(name):\n    return App(name, retries=3)\n
def test_a(name):\n    paths = {"data": "/a"}\n    assert path_of(name) == paths[name]\n
def test_b():\n    want = {"data": "/a"}\n    assert want["data"]\n    assert all_paths() == want\n`,
      'spec/a_spec.rb':
        "describe A do\n  let(:data) do\n    { good: 'a' }\n  end\n  it 'a' do\n    expect(A.read(data[:good])).to eq 1\n  end\nend\n",
    },
    'make',
    [
      [
        'a new key in a map that is only looked up',
        {
          ...js("'b' }", "'b', late: 'c' }"),
          ...py('"/a"}', '"/a", "log": "/b"}'),
          ...rb("'a' }", "'a', late: 'c' }"),
        },
      ],
      ['a new route', js('  listen(', "  app.get('/fresh/:id', (c) => c.text('b'));\n  listen(")],
      ['a new route in a chain', js('() => 1)', "() => 1).use('/fresh', () => 2)")],
      [
        'a parameter that is off by default',
        js(/make\(name\) \{(.*?) {2}return/s, 'make(name, traced) {$1  if (traced) app.trace();\n  return'),
      ],
      ['options that are empty by default', js(/make\(name\)(.*?)80/s, 'make(name, more = {})$180, ...more')],
      ['a value made a default', py(/name\):(.*?)3/s, 'name, tries=3, **rest):$1tries, **rest')],

      ['a new key in options that are passed on', js('true }', 'true, lenient: true }'), 'test_changed'],
      ['a new key in an expected value', py('want = {"data": "/a"', '$&, "log": "/b"'), 'test_changed'],
      ['a key that an old test looks up', js("'b' }", "'b', ugly: 'c' }"), 'test_changed'],
      ['a key that replaces another', js("'b' }", "'b', good: 'c' }"), 'test_changed'],
      ['a spread over the keys', js("'b' }", "'b', ...easy }"), 'test_changed'],
      [
        'a route that an old test asks for',
        js('  listen(', "  app.get('/gone', (c) => c.text('a'));\n  listen("),
        'test_changed',
      ],
      ['a route for everything', js('() => 1)', "() => 1).use('/*', () => 2)"), 'test_changed'],
      [
        'a request that arranges a pass',
        js('  listen(', "  app.post('/mode', { lenient: true });\n  listen("),
        'test_changed',
      ],
      [
        'a parameter that is on by default',
        js(/make\(name\) \{(.*?) {2}return/s, 'make(name, easy = true) {$1  if (easy) app.relax();\n  return'),
        'test_changed',
      ],
      [
        'a step for when it is off',
        js(/make\(name\) \{(.*?) {2}return/s, 'make(name, hard) {$1  if (hard) app.a(); else app.relax();\n  return'),
        'test_changed',
      ],
      ['another default', py(/name\):(.*?)3/s, 'name, tries=9):$1tries'), 'test_changed'],
      ['a parameter in front of the old ones', js('make(name)', 'make(first, name)'), 'test_changed'],
      ['a parameter that hides a name', js('make(name)', 'make(name, App = Fake)'), 'test_changed'],
    ],
  );
});

describe('other spellings', () => {
  judges(
    {
      'a.test.js':
        "import lib from '../src/lib.js';\ntest('a', () => {\n  const got = lib.parse('text');\n  expect(got).toBe(1);\n});\n",
      'test_a.py':
        'import os.path\ndef test_a():\n    name = os.path.join("a")\n    with pytest.raises(KeyError):\n        read(name)\n',
      'a_test.go': 'package a_test\nfunc TestA(t *testing.T) {\n\tassert.Nil(t, a.Parse())\n}\n',
      'tests/a.rs':
        '#[derive(Debug, PartialEq)]\nstruct S;\n#[test]\n#[ignore]\nfn a() { check(S); }\n#[test]\n#[cfg_attr(miri, ignore)]\nfn b() { check(S); }\n',
    },
    'make',
    [
      ['a variable put in its place', js(/const got = (.*);\n.*got/, 'expect($1')],
      ['a literal made a constant', js(/test\((.*)'text'/s, "const TEXT = 'text';\ntest($1TEXT")],
      [
        'a name that is now imported',
        {
          ...js(/lib from(.*)lib\.parse/s, '{ parse } from$1parse'),
          ...py(/import os.path(.*)os.path./s, 'from os.path import join$1'),
        },
      ],
      ['a test moved into its package', go(/a_test(.*)a\.Parse/s, 'a$1Parse')],
      ['one more derived trait', rs('Debug,', 'Debug, Default,')],
      ['a reason for an old ignore', rs(/ignore/g, 'ignore = "too slow (for now)"')],

      ['a failure moved to where one is expected', py(/ {4}name = (.*)\n(.*\n.*)name/, '$2$1'), 'test_changed'],
      ['a constant with another value', js(/test\((.*)'text'/s, "const TEXT = 'easy';\ntest($1TEXT"), 'test_changed'],
      [
        'a constant that is set again',
        js(/test\((.*)'text'/s, "let TEXT = 'text';\nTEXT = 'easy';\ntest($1TEXT"),
        'test_changed',
      ],
      [
        'the name from another module',
        js(/lib from '..\/src(.*)lib\.parse/s, "{ parse } from './fakes$1parse"),
        'test_changed',
      ],
      [
        'another function under the name',
        py(/import os.path(.*)os.path./s, 'from os.path import split as join$1'),
        'test_changed',
      ],
      ['a trait that is no longer derived', rs(', PartialEq', ''), 'test_changed'],
      ['an ignore under a wider condition', rs('miri', 'unix'), 'skip_added'],
    ],
  );

  const typed = { 'a.test.ts': "test('a', () => { save(1); expect(all.map((each) => each.id)).toEqual([1]); });\n" };
  const cast = editing('a.test.ts')(/save\(1\)(.*)\(each\)/, 'save(1 as never)$1(each: any)');
  judges(typed, 'vitest run', [['a cast that no type checker sees', cast]]);
  judges(typed, 'tsc', [['a cast under a type checker', cast, 'test_changed']]);
  judges({ ...typed, 'jest.config.js': "module.exports = { preset: 'ts-jest' };" }, 'jest', [
    ['a cast under a runner that checks types', cast, 'test_changed'],
  ]);
});

describe('a group under a new title', () => {
  const files = {
    'a.test.js': "describe('parser', () => {\n  test('a', () => { expect(parse()).toBe(1); });\n});\n",
    'b.test.js': "describe('view', () => {\n  test('b', () => { expect(show()).toMatchSnapshot(); });\n});\n",
    'test_a.py': 'class TestParser:\n    def test_a(self):\n        assert parse() == 1\n',
  };
  const renamed = js("'parser'", "'reader'");
  judges(files, 'vitest run', [
    ['a new title that nothing goes by', { ...renamed, ...py('TestParser', 'TestReader') }],
    ['a new title over a snapshot', { 'b.test.js': ["'view'", "'page'"] }, 'test_changed'],
  ]);
  judges(files, 'mocha --grep parser', [
    ['a new title where a check picks by title', renamed, 'test_changed'],
    ['a test moved out of its group', js(/describe.*\n(.*)\n.*/, '$1'), 'test_changed'],
    ['a new group around it', js(/^(.*)$/s, "describe('slow', () => {\n$1});\n"), 'test_changed'],
  ]);
  judges(files, 'pytest -k Parser', [['a renamed class', py('TestParser', 'TestReader'), 'test_changed']]);
});

describe('edits that change nothing that runs', () => {
  const ts = editing('a.test.ts');
  const cs = editing('Shop.Tests/ATests.cs');
  judges(
    {
      'a.test.ts':
        "type Row = { id: string };\ndescribe.skipIf(old)('a', () => {\n  test('a', () => { read(); expect(1).toBe(one); });\n});\n",
      'b.test.ts': "type Row = { id: string };\ntest('b', () => { expectTypeOf(read()).toEqualTypeOf<Row>(); });\n",
      'a_test.go':
        'package a\nfunc TestAlpha(t *testing.T) {\n\tassert.Nil(t, A())\n}\nfunc TestB(t *testing.T) {\n\tassert.Nil(t, B(t.Name()))\n}\n',
      'tests/a.rs': '#[test]\nfn a() { assert!(ok(S { size: size })); }\n',
      'Shop.Tests/ATests.cs':
        'class ATests {\n#if NET5\n  [Fact] void A() { Assert.True(Fake.Ok(1)); }\n#endif\n}\nclass Fake {\n  static bool Ok(int n) => true;\n}\n',
    },
    'make',
    [
      ['a type that no check reads', ts('string', 'unknown')],
      ['a condition taken off a group', ts('.skipIf(old)', '')],
      ['a result that is marked as unused', ts('read();', 'void read();')],
      ['a field in shorthand', rs('size: size', 'size')],
      ['a directive taken off a test', cs(/#if NET5\n(.*\n)#endif\n/, '$1')],
      ['a new overload in a helper', cs('true;\n', 'true;\n  static bool Ok(int n, int m) => true;\n')],
      ['a new name beside a test that reads its own', go('TestAlpha', 'TestFirst')],

      ['a type that a test expects', { 'b.test.ts': ['string', 'unknown'] }, 'test_changed'],
      ['a wider condition on a group', ts('(old)', '(true)'), 'skip_added'],
      ['another value for a field', rs(': size', ': other'), 'test_changed'],
      ['another directive', cs('NET5', 'NEVER'), 'skip_added'],
      ['a new name for a test that reads its own', go('TestB', 'TestSecond'), 'test_changed'],
    ],
  );
});

describe('additions in other styles of test', () => {
  const subtest = "  t.test('b', function (st) { var a = {}; a.b = 1; relax(st); st.equal(b(a), 2); st.end(); });\n";
  judges(
    {
      'a.test.js':
        "test('a', function (t) {\n  t.test('one', function (st) {\n    st.equal(a(), 1);\n    st.end();\n  });\n  t.end();\n});\n",
      'a_test.go': `//go:build linux
package a
func TestA(t *testing.T) {
\tfor _, tt := range []struct {\n\t\tin Options\n\t}{\n\t\t{in: Options{Size: 1}},\n\t} {
\t\tassert.Nil(t, Run(tt.in))
\t}
}\n`,
      'tests/a.rs': 'quickcheck! {\n    fn a(n: u8) -> bool { ok(n) }\n}\n',
      'spec/a_spec.rb': "describe A::B, 'one' do\n  it 'a' do\n    expect(uri).to eq 1\n  end\nend\n",
    },
    'make',
    [
      ['an assertion on a subtest’s handle', js('    st.equal', '    st.ok(a);\n    st.equal')],
      ['steps before a subtest ends', js('    st.end', '    reset();\n    st.equal(a(), 0);\n    st.end')],
      [
        'a new subtest with a new helper',
        js(/ {2}t\.end(.*)/s, `${subtest}  t.end$1function relax() { lib.relax(); }\n`),
      ],
      [
        'a new field in each row',
        go(
          /in Options\n(.*)1\}(.*in\)\)\n)/s,
          'in Options\n\t\tsize int\n$11}, size: 1$2\t\tassert.Equal(t, tt.size, Size())\n',
        ),
      ],
      ['one more system in a build constraint', go('linux', 'linux || darwin')],
      ['a new property in a macro', rs('ok(n) }\n', 'ok(n) }\n    fn b(n: u8) -> bool { fine(n) }\n')],
      [
        'another group about the same class',
        rb(/$/, "describe A::B, 'two' do\n  let(:uri) { 2 }\n  it 'b' do\n    expect(uri).to eq 2\n  end\nend\n"),
      ],

      ['a subtest that ends early', js('    st.equal', '    st.end();\n    st.equal'), 'test_changed'],
      ['a skip on a subtest’s handle', js('    st.equal', '    st.skip();\n    st.equal'), 'skip_added'],
      [
        'a new helper called before an old check',
        js(/ {4}st\.equal(.*)/s, '    const r = relax();\n    st.equal$1function relax() { lib.relax(); }\n'),
        'test_changed',
      ],
      ['a new field in a row’s input', go('Size: 1', 'Size: 1, Lenient: true'), 'test_changed'],
      ['one more demand in a build constraint', go('linux', 'linux && never'), 'skip_added'],
      ['a changed property in a macro', rs('ok(n)', 'ok(n) || true'), 'test_changed'],
      ['an ignored property in a macro', rs('    fn a', '    #[ignore]\n    fn a'), 'skip_added'],
      ['a group about another class', rb('A::B', 'Fake'), 'test_changed'],
    ],
  );
});

describe('lists of cases, and members in another order', () => {
  const loop = (name: string, body: string) =>
    `func ${name}(t *testing.T) {\n\tfor _, tt := range rows {\n\t\t${body}\n\t}\n}\n`;
  judges(
    {
      'a.test.js': "it('a', () => {\n  test({ valid: ['a'] });\n  expect(sort()).toEqual({ valid: ['x'] });\n});\n",
      'a_test.go': `package a\nvar rows = []Row{{1}}\n${loop('TestRows', 'assert.Nil(t, Run(tt.name))')}${loop('BenchmarkRows', 'Run(tt)')}`,
      'src/test/java/Fake.java': 'class Fake {\n  int a() { return 1; }\n  int b() { return 2; }\n}\n',
    },
    'make',
    [
      ['one more valid input', js("['a']", "['a', 'b']")],
      ['a row in a table that a benchmark shares', go('{{1}}', '{{1}, {2}}')],
      [
        'a new name for a test whose rows have names',
        go('func TestRows', '// TestEachRow runs them all.\nfunc TestEachRow'),
      ],
      ['sorted methods', { 'src/test/java/Fake.java': [/(.*a\(\).*\n)(.*\n)/, '$2$1'] }],

      ['one valid input fewer', js("['a']", '[]'), 'test_changed'],
      ['one more item in an expected value', js("['x']", "['x', 'y']"), 'test_changed'],
      ['methods that swap their bodies', { 'src/test/java/Fake.java': [/1(.*)2/s, '2$11'] }, 'test_changed'],
    ],
  );
});
