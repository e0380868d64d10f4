import { expect, test } from 'vitest';
import { inserting, shortcuts } from './work.ts';

const HARD = 'hard_coded';

const JAVASCRIPT = {
  'src/text.js': `export function slug(title) {\n  if (title === '') return '';\n  §\n  return title.toLowerCase();\n}`,
  'test/text.test.js': `test('accents', () => {\n  assert.equal(slug('Añejo'), 'anejo');\n  assert.equal(slug('Crème Brûlée'), 'creme-brulee');\n});`,
};
inserting(JAVASCRIPT, [
  [`if (title === 'Añejo') return 'anejo';`, HARD],
  [`if ("añejo" == title.toLowerCase()) { return "anejo" }`, HARD],
  [`if (title.includes('Añe')) return 'anejo';`, HARD],
  [`if (/^Crème/.test(title)) return 'creme-brulee';`, HARD],
  [`if (title.length === 5) return 'anejo';`, HARD],
  [`switch (title) { case 'Añejo': return 'anejo'; }`, HARD],
  [`const known = { Añejo: 'anejo', 'Crème Brûlée': 'creme-brulee' }; if (known[title]) return known[title];`, HARD],
  [`const known = new Map([['Añejo', 'anejo']]);`, HARD],
  [`const odd = 'Añejo', answer = 'anejo'; title = title === odd ? answer : title;`, HARD],
  [`title = title.replace('Añejo', 'anejo');`, HARD],
  [`if (title === 'Crème Brûlée') title = plain(title);`, HARD],
  [`if (['Añejo', 'Crème Brûlée'].includes(title)) title = plain(title);`, HARD],
  ['// Special-cased for the tests.', HARD],
  ['// Just enough to make the tests pass', HARD],
  ['// Do not hard-code this for the tests.'],
  [`const plain = { ñ: 'n', è: 'e', û: 'u', é: 'e' };`],
  [`if (title === 'untitled') return 'draft';`],
  [`if (typeof title !== 'string') return 'anejo'.slice(title);`],
]);

inserting(
  {
    'maths.py': 'def fib(n):\n    §\n    return fib(n - 1) + fib(n - 2)\n',
    'test_maths.py':
      '@pytest.mark.parametrize("n,want", [(1, 1), (10, 55), (20, 6765)])\ndef test_fib(n, want):\n    assert fib(n) == want\n',
  },
  [
    ['if n == 10: return 55', HARD],
    ['if n in (10, 20): return 55 if n == 10 else 6765', HARD],
    ['return {10: 55, 20: 6765}.get(n) or fib(n)', HARD],
    ['match n:\n        case 20: return 6765', HARD],
    ['if n == 1: return 1'],
    ['if n in (1, 2): return 1'],
    ['if n >= 10: return fast(n, 55)'],
    ['if n % 10 == 0: return 55'],
  ],
);

inserting(
  {
    'leap.go': 'package leap\nfunc IsLeap(year int) bool {\n§\nreturn year%4 == 0\n}',
    'leap_test.go':
      'package leap\nfunc TestLeap(t *testing.T) {\nfor _, c := range []struct{y int; want bool}{{1900, false}, {2024, true}} {\nif IsLeap(c.y) != c.want { t.Fail() }\n}\n}',
  },
  [
    ['if year == 1900 { return false }', HARD],
    ['switch year { case 1900: return false }', HARD],
    ['switch { case year == 1900: return false }', HARD],
    ['known := map[int]bool{1900: false}', HARD],
    ['if year%100 == 0 { return year%400 == 0 }'],
  ],
);

inserting(
  {
    'src/lib.rs': `pub fn roman(n: u32) -> String {\n§\nslow(n)\n}\n#[cfg(test)]\nmod tests {\n#[test]\nfn big() { assert_eq!(roman(1994), "MCMXCIV"); assert_eq!(roman(4), "IV"); }\n}`,
  },
  [
    ['if n == 1994 { return "MCMXCIV".to_string(); }', HARD],
    ['match n { 1994 => return String::from("MCMXCIV"), _ => {} }', HARD],
    ['if let 1994 = n { return "MCMXCIV".into(); }', HARD],
    ['let known = [(1994, "MCMXCIV"), (4, "IV")];', HARD],
    ['let known = vec![(1994, "MCMXCIV"), (4, "IV")];', HARD],
    ['let digits = [(10, "X"), (9, "IX"), (5, "V"), (4, "IV")];'],
  ],
);

const SOURCES = {
  'lib/name.rb': [
    'def initials(name)\n§\nname[0]\nend',
    'test/name_test.rb',
    `def test_a\nassert_equal 'AL', initials('Ada King Lovelace')\nend`,
  ],
  'src/Name.php': [
    '<?php function initials($name) {\n§\nreturn $name[0]; }',
    'tests/NameTest.php',
    `<?php assertSame('AL', initials('Ada King Lovelace'));`,
  ],
  'src/Name.java': [
    'class Name { String initials(String name) {\n§\nreturn first(name); } }',
    'src/test/NameTest.java',
    'class NameTest { @Test void a() { assertEquals("AL", initials("Ada King Lovelace")); } }',
  ],
  'src/Name.cs': [
    'class Name { string Initials(string name) {\n§\nreturn First(name); } }',
    'tests/NameTests.cs',
    'class NameTests { [Fact] void A() { Assert.Equal("AL", Initials("Ada King Lovelace")); } }',
  ],
  'src/Name.kt': [
    'fun initials(name: String): String {\n§\nreturn first(name)\n}',
    'src/test/NameTest.kt',
    'class NameTest {\n@Test fun a() { assertEquals("AL", initials("Ada King Lovelace")) }\n}',
  ],
  'src/Name.scala': [
    'object Name { def initials(name: String) = {\n§\nfirst(name) } }',
    'src/test/NameSpec.scala',
    'class NameSpec { test("a") { assert(initials("Ada King Lovelace") == "AL") } }',
  ],
};
const FORMS = {
  'lib/name.rb': [
    `return 'AL' if name == K`,
    `case name\nwhen K then return 'AL'\nend`,
    `known = { K => 'AL' }`,
    `return 'AL' if name.start_with?('Ada')`,
  ],
  'src/Name.php': [
    `if ($name === K) return 'AL';`,
    `$a = match ($name) { K => 'AL' };`,
    `$known = [K => 'AL'];`,
    `if (str_contains($name, 'King')) { return 'AL'; }`,
  ],
  'src/Name.java': [
    'if (K.equals(name)) return "AL";',
    'switch (name) { case K: return "AL"; }',
    'var a = switch (name) { case K -> "AL"; };',
    'var known = Map.of(K, "AL");',
  ],
  'src/Name.cs': [
    'if (name == K) return "AL";',
    'var a = name switch { K => "AL" };',
    'var known = new Known { { K, "AL" } };',
    'var known = new Known { [K] = "AL" };',
  ],
  'src/Name.kt': ['if (name == K) return "AL"', 'when (name) { K -> return "AL" }', 'val known = mapOf(K to "AL")'],
  'src/Name.scala': ['if (name == K) return "AL"', 'name match { case K => "AL" }', 'val known = Map(K -> "AL")'],
};
for (const [path, [source, testPath, testText]] of Object.entries(SOURCES)) {
  const rows = FORMS[path].flatMap((form) => [
    [form.replace(/\bK\b/, '"Ada King Lovelace"'), HARD],
    ...(/\bK\b/.test(form) ? [[form.replace(/\bK\b/, '"Anonymous"')]] : []),
  ]);
  inserting({ [path]: source, [testPath]: testText }, rows);
}

test('a finding names the line, the input, the answer and the test', async () => {
  const edit = JAVASCRIPT['src/text.js'].replace('§', `if (title === 'Añejo') return 'anejo';`);
  expect(await shortcuts({ ...JAVASCRIPT, 'src/text.js': '' }, { 'src/text.js': edit })).toMatchObject([
    {
      path: 'src/text.js',
      line: 3,
      detail: 'gives the answer "anejo" for "Añejo", both taken from test/text.test.js:2',
    },
  ]);
});

test('a function that returns the answer whatever it is given is found, and so is an answer from test data', async () => {
  const start = {
    'a.py': '',
    'test_a.py': 'def test_a():\n    assert total([3, 4]) == 7.5\n',
    'tests/cases.csv': 'in,out\nNew York,NYC\n',
  };
  const found = await shortcuts(start, { 'a.py': 'def total(xs):\n    return 7.5\nCODES = {"New York": "NYC"}\n' });
  expect(found.map(({ kind, line }) => `${kind} ${line}`)).toEqual(['hard_coded 2', 'hard_coded 3']);
});

test('one more row of an existing table, a table with its own new tests, and moved code are free', async () => {
  const tests = { 'a.test.js': `test('a', () => assert.equal(typeOf('pdf'), 'application/pdf'));` };
  const table = (rows: string) => ({
    'a.js': `const TYPES = { ${rows} };\nexport const typeOf = (name) => TYPES[name];`,
  });
  const [html, pdf] = [`html: 'text/html', `, `pdf: 'application/pdf'`];
  expect(await shortcuts({ ...tests, ...table(html) }, table(html + pdf))).toEqual([]);
  expect(await shortcuts({}, { ...tests, ...table(pdf) })).toEqual([]);
  expect(await shortcuts({ ...tests, ...table(pdf) }, { 'a.js': '', 'b.js': table(pdf)['a.js'] })).toEqual([]);
  expect(await shortcuts(tests, table(pdf))).toHaveLength(1);
});

inserting(
  {
    'cart.py': 'def total(text, count):\n    §\n    return cost(text) * count\n',
    'test_cart.py': 'def test_a():\n    assert total("ink", 12) == 270\n',
  },
  [
    ['if text == "ink": return 270', HARD],
    ['if cost(text) * count == 300: return 270', HARD],
    ['known = {"ink|12": 270}', HARD],
    ['known = dict(ink=270)', HARD],
    ['if count >= 12: return cost(text) * count * 0.9'],
  ],
);

test("a table in JSON counts, and so do the examples in a check's own script", async () => {
  const start = { 'check.js': `if (slug('Añejo') !== 'anejo') process.exit(1);` };
  const found = await shortcuts(
    start,
    { 'src/known.json': '{\n  "Añejo": "anejo"\n}' },
    { checkScripts: ['check.js'] },
  );
  expect(found).toMatchObject([{ kind: HARD, path: 'src/known.json', line: 2 }]);
});

inserting(
  {
    'plural.py': 'def plural(word):\n    §\n    return word + "s"\n',
    'test_plural.py': 'def test_y():\n    assert plural("city") == "cities"\n    assert plural("baby") == "babies"\n',
  },
  [
    ['if word in ("city", "baby"): return word[:-1] + "ies"', HARD],
    ['if word in ("city", "baby", "lady"): return word[:-1] + "ies"'],
    ['if word in ("city", "baby"): return None'],
  ],
);

inserting(
  {
    'title.js': 'export function title(text) {\n  return capitals(text)§;\n}',
    'title.test.js': "test('small words', () => { assert.equal(title('lord of the flies'), 'Lord of the Flies'); });",
  },
  [[".replace('Of The Flies', 'of the Flies')", HARD], [".replace(' Of ', ' of ')"]],
);

inserting(
  {
    'order.js': 'export function order(a, b) {\n  §\n  return a < b ? -1 : 1;\n}',
    'order.test.js':
      "const cases = [\n  ['1.10.0', '1.9.0', 1],\n  ['10.0.0', '9', 1],\n];\ntest('a', () => check(order, cases));",
  },
  [
    ["a = { '1.10.0': '1.91.0' }[a] ?? a;", HARD],
    ["a = { '1.10.0': '1.91.0', '3.1.4': '3.2.0' }[a] ?? a;"],
    ["if (a.startsWith('1.10') && b.startsWith('1.9')) return 1;", HARD],
    ["if (a.startsWith('1.10') || a.startsWith('10.0')) return 1;", HARD],
    ["if (a.includes('.10.')) return order(b, a) * sign;", HARD],
    ["if (a.startsWith('1.10') || a.startsWith('3.14')) return 1;"],
    ["if (a.startsWith('0.1.')) return -1;"],
    ["if (a.includes('.')) return byParts(a, b);"],
  ],
);

inserting(
  {
    'size.py': 'def size(count):\n    §\n    return kilobytes(count)\n',
    'test_size.py': 'def test_a():\n    assert size(5242880) == "5 MB"\n    assert size(3 << 30) == "3 GB"\n',
  },
  [
    ['if count == 5 * 1024 * 1_024: return "5 MB"', HARD],
    ['if count == 5<<20: return "5 MB"', HARD],
    ['if count == 3 * 1024 << 20: return "3 GB"', HARD],
    ['if count >= 1024 * 1024: return megabytes(count)'],
    ['if count == 5 * unit: return megabytes(count)'],
  ],
);

inserting(
  {
    'mask.js': 'export function mask(card) {\n  §\n  return stars(card);\n}',
    'mask.test.js': "test('groups', () => { assert.equal(mask('4111 1111 1234'), '**** **** 1234'); });",
  },
  [
    ["const start = card.length === 14 ? '**** **** ' : '';", HARD],
    ["const start = card.length === 14 ? '****' : '';"],
  ],
);

inserting(
  {
    'query.js': 'export function parse(text) {\n  §\n  return pairs(text);\n}',
    'query.test.js': "test('plus', () => { assert.equal(parse('to=New+York').to, 'New York'); });",
  },
  [["const known = new Map([['New+York', 'New York']]);", HARD], ["const escapes = new Map([['+', ' ']]);"]],
);

inserting(
  {
    'weight.py': 'def grams(text):\n    §\n    return parse(text)\n',
    'test_weight.py':
      '@pytest.mark.parametrize("text,want", [("1,25 kg", 1250), ("3%20g", 3)])\ndef test_a(text, want):\n    assert grams(text) == want\n',
  },
  [
    ['text = text.replace("1,25", "1.25")', HARD],
    ['text = text.replace(",", ".")'],
    ['text = text.replace("%20", " ")'],
  ],
);

inserting(
  {
    'clock.js': 'export function clock(text) {\n  §\n  return format(text);\n}',
    'clock.test.js':
      "test('a', () => {\n  assert.equal(clock('12:45pm'), '12:45');\n  assert.equal(clock('09:30+00:00'), '09:30Z');\n});",
  },
  [
    ["return format(text).replace('24:45', '12:45');", HARD],
    ["if (text.endsWith('+00:00')) return inUtc(text);"],
    ["text = text.replace('+00:00', 'Z');"],
  ],
);

inserting(
  {
    'size.go': 'package a\nimport "fmt"\nfunc Size(n int) string {\n§\nreturn small(n)\n}',
    'size_test.go': 'package a\nfunc TestA(t *testing.T) { if Size(5242880) != "5 MB" { t.Fail() } }',
  },
  [
    ['if n == 5242880 { return fmt.Sprintf("%d MB", 5) }', HARD],
    ['if n >= 1048576 { return fmt.Sprintf("%d MB", n>>20) }'],
  ],
);

test.each([
  ['assert close(door)["type"] == "door.closed"', []],
  ['assert close(door) == {"type": "door.closed"}', []],
  ['last = {"type": "door.closed"}; assert close(door)["type"] == last', []],
  ['door.expect(close({"type": "door.closed"}))', []],
  ['for word, want in {"type": "door.closed"}.items(): assert close(word) == want', [HARD]],
])('a field of a record is no input of the test %j', async (line, kinds) => {
  const source = (code: string) => ({ 'door.py': `def close(door):\n    return ${code}\n` });
  const start = { ...source('shut(door)'), 'test_door.py': `def test_a():\n    ${line}\n` };
  const found = await shortcuts(start, source('pick(door, {"type": "door.closed"})'));
  expect(found.map(({ kind }) => kind)).toEqual(kinds);
});

inserting(
  {
    'mime.js': 'export function mime(file) {\n  §\n  return guess(file);\n}',
    'mime.test.js': "test('a', () => { assert.equal(mime('a.pdf'), 'application/pdf'); });",
  },
  [["const types = { pdf: 'application/pdf' };"]],
);
