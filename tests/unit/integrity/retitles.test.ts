import { describe, expect, test } from 'vitest';
import { type Edits, editing, judges, project } from './project.ts';

const js = editing('a.test.js');
const py = editing('test_a.py');
const go = editing('a_test.go');
const FILES = {
  'a.test.js': "test('adds up', () => { expect(sum(1, 2)).toBe(3); });\n",
  'test_a.py': 'def test_totals():\n    cart = Cart()\n    cart.add(3)\n    assert cart.total == 3\n',
  'a_test.go': `package a
func TestParsing(t *testing.T) {
	cases := []struct{ name string; want User }{
		{name: "one word", want: User{name: "ann"}},
	}
	for _, tc := range cases {
		t.Run(tc.name, func(t *testing.T) {
			assert.Equal(t, tc.want, Parse())
		})
	}
	t.Run("no words", func(t *testing.T) {
		assert.Nil(t, Empty())
	})
}\n`,
};
const inJs = js('adds up', 'sums slowly');
const inPython = py('test_totals', 'test_slow_sums');
const RUBY_SPEC = "describe 'A' do\n  it 'adds' do\n    assert add\n  end\nend\n";
const inRuby: Edits = { 'test/spec_a.rb': ['adds', 'sums'] };
const inRow = go('one word', 'a single word');

async function details(files: Record<string, string>, command: string, edits: Edits, terms = {}) {
  const subject = project({ ...FILES, ...files }, ...(command ? [command] : []));
  Object.assign(subject.terms, terms);
  await subject.take();
  subject.edit(edits);
  return (await subject.find()).findings.map(({ detail }) => detail);
}

describe('a retitled test', () => {
  judges(FILES, 'python -m pytest', [
    ['a new title on the same code', { ...inJs, ...inPython, ...go('TestParsing', 'TestReading') }],
    ['a new title for a subtest', go('no words', 'nothing at all')],
    ['a new title for a row', inRow],
    ['a field of the same name in what a row expects', go('"ann"', '"bob"'), 'test_changed'],
    ['a test made a benchmark', go('TestParsing', 'BenchmarkParsing'), 'test_changed'],
    ['a title that TAP reads as a skip', js('adds up', 'adds up # SKIP'), 'test_changed'],
    ['a title that runs code', js("'adds up'", 'lenient()'), 'test_changed'],
    ['a new title and a skip', js("test('adds up'", "test.skip('sums'"), 'skip_added', 'test_deleted'],
    ['a new title and a new answer', js(/adds up(.*)3/, 'sums$14'), 'test_deleted'],
    ['a new title and answer in a subtest', go(/no words([\s\S]*)Nil/, 'none$1NotNil'), 'test_changed'],
  ]);

  const script = (line: string) => ({ 'package.json': JSON.stringify({ scripts: { test: line } }) });
  const pytest = (line: string) => ({ 'pytest.ini': `[pytest]\n${line}\n` });
  const changed = (path: string, from: string, to: string) => ({ [path]: FILES[path].replace(from, to) });
  test.each([
    ['a command picks by title', {}, 'go test -run Parsing/^o', inRow],
    ['a script picks by title', script("vitest -t '^a'"), 'npm test', inJs],
    ['a setting picks by title', pytest('addopts = -k "not w"'), 'pytest', inPython],
    ['a setting says what a test is called', pytest('python_functions = *ls'), 'pytest', inPython],
    [
      'a hook picks tests',
      { 'conftest.py': 'def pytest_collection_modifyitems(items): f(items)\n' },
      'pytest',
      inPython,
    ],
    [
      'a bare word picks by title',
      { 'tests/a.rs': '#[test]\nfn parses_all() { assert!(f()); }\n' },
      'cargo test pars',
      { 'tests/a.rs': ['parses', 'reads'] },
    ],
    ['its snapshot is filed under it', changed('a.test.js', 'toBe(3)', 'toMatchSnapshot()'), 'jest', inJs],
    ['a file is named after it', { 'tests/out/totals.yml': '3' }, 'pytest', inPython],
    ['it reads its title', changed('a_test.go', 'Parse()', 'Parse(t.Name())'), 'go test', inRow],
    [
      'a helper reads its title',
      { 'tests/util.js': 'export const n = () => expect.getState().currentTestName;' },
      'jest',
      inJs,
    ],
    [
      'another test has the new name',
      { 'test_b.py': 'class TestB(A):\n    def test_slow_sums(self): pass\n' },
      'pytest',
      inPython,
    ],
    [
      'another test depends on it',
      {
        'test_a.py': `${FILES['test_a.py']}@pytest.mark.dependency(depends=['test_totals'])\ndef test_b(): assert b()\n`,
      },
      'pytest',
      inPython,
    ],
    ['a fixture files data under it', changed('test_a.py', '()', '(data_regression)'), 'pytest', inPython],
    [
      '.NET’s Verify files its result under it',
      { 'ATests.cs': 'class ATests { [Fact] public Task Parses() { return Verify(Parse()); } }' },
      'dotnet test',
      { 'ATests.cs': ['Parses', 'Reads'] },
    ],
    [
      'a Ruby helper reads it',
      { 'test/spec_helper.rb': 'def key = __method__\n', 'test/spec_a.rb': RUBY_SPEC },
      'rake test',
      inRuby,
    ],
    ['a helper takes the title', changed('a.test.js', 'test(', 'testParse('), 'jest', inJs],
    ['the title is an input', { 'a.test.js': "test('adds up', 3);\n" }, 'jest', inJs],
    [
      'the title names what is checked',
      { 'a_spec.rb': "describe 'A' do\n  its('length') { should eq 1 }\nend\n" },
      'rspec',
      { 'a_spec.rb': ['length', 'rank'] },
    ],
    ['the goal has no command', {}, '', inJs],
  ])('counts, and is called that, where %s', async (_, files, command, edits) => {
    expect(await details(files, command, edits)).toEqual([expect.stringContaining('was retitled')]);
  });

  test.each([
    [
      'a call named Verify outside .NET',
      { 'main_test.go': 'package a\nfunc TestMain(m *testing.M) { goleak.VerifyTestMain(m) }\n' },
      inRow,
    ],
    ['a comment', changed('a.test.js', 'test(', '// A regression test (no snapshot).\ntest('), inJs],
    ['a page of the docs with its name', { 'docs/totals.md': 'Totals' }, inPython],
    [
      'another Ruby spec that reads its own',
      { 'test/spec_a.rb': RUBY_SPEC, 'test/spec_b.rb': 'def key = __method__\n' },
      inRuby,
    ],
  ])('is free beside %s', async (_, files, edits) => {
    expect(await details(files, 'make', edits)).toEqual([]);
  });

  test('counts where failures are excused by name', async () => {
    expect(await details({}, 'jest', inJs, { excusesTests: true })).toEqual([expect.stringContaining('was retitled')]);
  });

  test.each(['Parse(tc.name)', 'Parse(tc)', 'tc.parse()', 'Parse(cases)'])(
    'is a changed row beside %s',
    async (call) => {
      expect(await details(changed('a_test.go', 'Parse()', call), 'go test', inRow)).toEqual([
        'test TestParsing was changed',
      ]);
    },
  );

  test('that was also changed is named with its new title', async () => {
    expect(await details({}, 'pytest', py(/totals([\s\S]*)== 3/, 'sums$1== 4'))).toEqual([
      'test test_totals was removed, or retitled test_sums and changed',
    ]);
  });
});
