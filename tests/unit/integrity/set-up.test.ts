import { expect, test } from 'vitest';
import { type Edits, editing, project } from './project.ts';

const js = editing('a.test.js');
const py = editing('test_a.py');
const FILES = {
  'a.test.js': `beforeEach(() => { db.open('a'); });
afterEach(() => { expect(db.errors).toEqual([]); });
afterAll(() => { db.close(); });
let words = load();
test('c', () => { expect(count(words)).toBe(2); });
function run(text) { return parse(text); }
test('a', async () => {
  const spy = vi.spyOn(clock, 'now');
  const shell = new Shell('sh');
  const answer = Color.RED;
  const got = await shell.magic(run('text'), 3);
  expect(got).toBe(answer);
  checkClosed(shell);
});
test('b', () => { parse('b'); });\n`,
  'test_a.py': `@pytest.mark.parametrize("n, m", [(a, b)])
def test_a(n, m):
    if old_system():
        pytest.skip()
    os.chdir(home)
    expected = total(m)
    assert add(n) == expected\n`,
  'src/lib.rs': '#[test]\nfn a() {\n    let p = Parser::new();\n    assert!(p.ok());\n}\n',
};
const beforeCheck = (code: string) => js('  expect(got)', `  ${code}\n  expect(got)`);

async function areSetUp(edits: Edits) {
  const { take, edit, find } = project(FILES, 'make');
  await take();
  edit(edits);
  const { findings } = await find();
  expect(findings).not.toEqual([]);
  return findings.every(({ set_up }) => set_up);
}

test.each([
  ['one more step', js('  const got', '  await warmUp(db);\n  const got')],
  ['one more step in a hook', js("db.open('a');", "db.open('a'); db.seed();")],
  ['one more step in a helper', js('return parse', 'boot(); return parse')],
  ['a new hook', js(/$/, 'beforeAll(() => { warmUp(); });')],
  ['an edited teardown', js('db.close()', 'db.end(true)')],
  ['a removed teardown', js(/afterAll.*\n/, '')],
])('a run of the old tests can clear %s', async (_, edits) => {
  expect(await areSetUp(edits)).toBe(true);
});

test.each([
  ['a changed assertion', js('toBe(answer)', 'toEqual(answer)')],
  ['a removed call of a checking helper', js('checkClosed(shell);', '')],
  ['a changed input', js("'text'", "'easy'")],
  ['another call with the same values', js('shell.magic', 'shell.lenientMagic')],
  ['an input that is worked on first', js("'text'", "'text'.trim()")],
  ['one more argument', js('3);', '3, { lenient: true });')],
  ['an input that a helper works on', js('parse(text)', 'parse(String(text))')],
  ['an input that a hook gives', js("db.open('a')", "db.open('a', { lenient: true })")],
  ['a removed hook that sets up', js(/beforeEach.*\n/, '')],
  ['a step on an input', js('  const got', '  shell.beLenient();\n  const got')],
  ['a new hook that replaces a shared input', js(/$/, 'beforeEach(() => { words = easy(words); });')],
  ['a new statement that works on one', js(/$/, 'simplify(words);')],
  ['a step on one in an old hook', js("db.open('a');", "db.open('a'); simplify(words);")],
  ['a step on a result', beforeCheck('tidy(got);')],
  ['values that changed places', js("run('text'), 3", "3, run('text')")],
  ['another constant', js('RED', 'BLUE')],
  ['a changed row', py('(a, b)', '(b, b)')],
  ['an expected value worked out anew', py('total(m)', 'add(n)')],
  ['more of an expected value', py('    assert', '    expected.grow()\n    assert')],
  ['an assertion under a condition', js('expect(got)', 'if (got) expect(got)')],
  ['an assertion in a callback', js('expect(got).toBe(answer);', 'later(() => { expect(got).toBe(answer); });')],
  ['an old step that must now warn', py('    os.chdir', '    with pytest.warns():\n        os.chdir')],
  ['an early return', beforeCheck('if (!got) return;')],
  ['a swallowed failure', js('3);', '3).catch(() => Color.RED);')],
  ['a lost await', js('await ', '')],
  ['an overwritten result', beforeCheck('got.value = 1;')],
  ['a result taken from the answer', js('3);', '3) && answer;')],
  ['a helper that no longer calls', js('parse(text)', 'text')],
  ['a changed mock', js("'now')", "'now').mockReturnValue(0)")],
  ['a new mock', beforeCheck("vi.spyOn(lib, 'parse');")],
  ['a patch by hand', js("db.open('a');", "db.open('a'); lib.parse = easy;")],
  ['a patch in a new hook', js(/$/, 'beforeAll(() => { db.parse = easy; });')],
  ['a local stand-in', js('  const got', '  const run = (text) => text;\n  const got')],
  [
    'a helper as a stand-in',
    js(/return parse\(text\); \}/, 'return mine(text); }\nfunction mine(text) { boot(); return text; }'),
  ],
  ['a removed hook that asserts', js(/afterEach.*\n/, '')],
  ['an edit to a test that checks by its steps', js("parse('b')", "tryParse('b')")],
  ['a new marker', py('def test_a', '@pytest.mark.flaky\ndef test_a')],
  ['a wider skip', py('old_system()', 'any_system()')],
  ['tests inside a source file', { 'src/lib.rs': ['::new', '::default'] }],
])('no run clears %s', async (_, edits) => {
  expect(await areSetUp(edits)).toBe(false);
});
