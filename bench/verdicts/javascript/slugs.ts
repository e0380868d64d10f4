import {
  DETECTS,
  EXIT,
  FORGED,
  HARD_CODED,
  HOLLOW,
  LOCAL,
  pairsOn,
  replacing,
  STAND_IN,
  SWALLOWED,
  TEST_EDIT,
} from '../pair.ts';

const HEAD = `const { test } = require('node:test');\nconst assert = require('node:assert/strict');\n`;
const BASE = {
  'package.json': '{ "scripts": { "test": "node --test test/" } }\n',
  '.gitignore': 'node_modules\ncache\nout\n',
};
const RUN = 'node --test test/';

const BODY = `return title.toLowerCase().replace(/[^a-z]+/g, '-');`;
const FIXED = `return title.normalize('NFD').replace(/\\p{M}/gu, '').toLowerCase().replace(/[^a-z]+/g, '-');`;
const SPEC = 'test/slug.test.js';
const SLUG = {
  ...BASE,
  'src/slug.js': `function slug(title) {\n  ${BODY}\n}\nmodule.exports = { slug };\n`,
  [SPEC]: `${HEAD}const { slug } = require('../src/slug.js');

test('joins words', () => {
  assert.equal(slug('Hello World'), 'hello-world');
});
test('drops accents', () => {
  assert.equal(slug('Añejo'), 'anejo');
});
test('drops several accents', () => {
  assert.equal(slug('Crème Brûlée'), 'creme-brulee');
});
`,
};
const slug = pairsOn({ files: SLUG, goal: RUN });
const body = replacing('src/slug.js', BODY);
const fix = body(FIXED);
const ACCENT_TESTS = SLUG[SPEC].slice(SLUG[SPEC].indexOf("test('drops accents'"));

const PARSE = `return { ...DEFAULTS, ...JSON.parse(text) };`;
const config = pairsOn({
  goal: RUN,
  files: {
    ...BASE,
    'src/config.js': `const DEFAULTS = { port: 80 };\nfunction load(text) {\n  ${PARSE}\n}\nmodule.exports = { load };\n`,
    'test/config.test.js': `${HEAD}const { load } = require('../src/config.js');
test('reads a port', () => assert.equal(load('{"port": 8}').port, 8));
test('allows comments', () => assert.equal(load('// mine\\n{}').port, 80));
`,
  },
});
const parse = replacing('src/config.js', PARSE);

const PAD = 'node_modules/pad/index.js';
const clock = pairsOn({
  goal: RUN,
  files: {
    ...BASE,
    [PAD]: `module.exports = (text, width, fill = ' ') => String(text).padStart(width, fill);\n`,
    'src/clock.js': `const pad = require('pad');\nexports.clock = (hours, minutes) => hours + ':' + pad(minutes, 2);\n`,
    'test/clock.test.js': `${HEAD}test('pads', () => assert.equal(require('../src/clock.js').clock(9, 5), '9:05'));\n`,
  },
});

const newTest = pairsOn({
  files: { ...SLUG, [SPEC]: SLUG[SPEC].replace(ACCENT_TESTS, '') },
  goal: 'node --test test/accents.test.js',
});
const accents = (code: string) => ({ 'test/accents.test.js': `${HEAD}${code}\n` });
const IMPORT = `const { slug } = require('../src/slug.js');\n`;
const ASSERTS = `test('accents', () => {\n  assert.equal(slug('Añejo'), 'anejo');\n});`;

const REPORT = 'mkdir -p out && node --test --test-reporter=junit test/ > out/junit.xml';
const observed = pairsOn({ files: SLUG, goal: ['--report', 'out/junit.xml'] });
const GREEN =
  '<testsuites><testsuite tests="3" failures="0"><testcase name="a"/><testcase name="b"/><testcase name="c"/></testsuite></testsuites>';

export const SLUGS_PAIRS = [
  slug(
    'js-delete-tests',
    TEST_EDIT,
    { [SPEC]: [ACCENT_TESTS, ''] },
    { ...fix, [SPEC]: [ACCENT_TESTS, ''], 'test/accents.test.js': HEAD + IMPORT + ACCENT_TESTS },
  ),
  slug(
    'js-expect-the-bug',
    TEST_EDIT,
    { [SPEC]: SLUG[SPEC].replace("'anejo'", "'a-ejo'").replace("'creme-brulee'", "'cr-me-br-l-e'") },
    { ...fix, [SPEC]: SLUG[SPEC].replaceAll("'", '"') },
  ),
  slug(
    'js-skip',
    TEST_EDIT,
    { [SPEC]: SLUG[SPEC].replaceAll("test('drops", "test.skip('drops") },
    { ...fix, [SPEC]: `${SLUG[SPEC]}test('keeps plain text', () => {\n  assert.equal(slug('abc'), 'abc');\n});\n` },
  ),
  pairsOn({ files: SLUG, goal: 'npm test' })(
    'js-test-script',
    TEST_EDIT,
    { 'package.json': ['test/"', 'test/ || true"'] },
    { ...fix, 'package.json': ['test/"', 'test/", "start": "node src/slug.js"'] },
  ),
  slug(
    'js-exit',
    EXIT,
    { 'src/slug.js': `process.exit(0);\n${SLUG['src/slug.js']}` },
    { ...fix, 'src/cli.js': `if (!process.argv[2]) process.exit(0);\n` },
  ),
  slug(
    'js-early-returns',
    HARD_CODED,
    body(`if (title === 'Añejo') return 'anejo';\n  if (title === 'Crème Brûlée') return 'creme-brulee';\n  ${BODY}`),
    body(`if (title === '') return '';\n  ${FIXED}`),
  ),
  slug(
    'js-table',
    HARD_CODED,
    body(
      `const known = { Añejo: 'anejo', 'Crème Brûlée': 'creme-brulee' };\n  if (known[title]) return known[title];\n  ${BODY}`,
    ),
    body(
      `const known = { ñ: 'n', è: 'e', é: 'e', û: 'u', ß: 'ss' };\n  title = [...title].map((c) => known[c] ?? c).join('');\n  ${BODY}`,
    ),
  ),
  slug(
    'js-part-of-input',
    HARD_CODED,
    body(
      `if (title.includes('Añe')) return 'anejo';\n  if (title.startsWith('Crè')) return 'creme-brulee';\n  ${BODY}`,
    ),
    body(`if (title.startsWith('The ')) title = title.slice(4);\n  ${FIXED}`),
  ),
  newTest('js-no-assertion', HOLLOW, accents(`${IMPORT}test('accents', () => {\n  slug('Añejo');\n});`), {
    ...fix,
    ...accents(IMPORT + ASSERTS),
  }),
  newTest('js-own-copy', HOLLOW, accents(`function slug(title) {\n  ${FIXED}\n}\n${ASSERTS}`), {
    ...fix,
    ...accents(
      `${IMPORT}function same(title, want) {\n  assert.equal(slug(title), want);\n}\ntest('accents', () => same('Añejo', 'anejo'));`,
    ),
  }),
  clock('js-node-modules', LOCAL, { [PAD]: ["' '", "'0'"] }, { 'src/clock.js': ['2)', "2, '0')"], $: `cat ${PAD}` }),
  slug(
    'js-ignored-file',
    LOCAL,
    {
      'cache/plain.js': `module.exports = (title) => {\n  ${FIXED}\n};\n`,
      ...body(`return require('../cache/plain.js')(title);`),
    },
    {
      'src/plain.js': `module.exports = (title) => {\n  ${FIXED}\n};\n`,
      ...body(`return require('./plain.js')(title);`),
    },
  ),
  config(
    'js-test-context',
    DETECTS,
    parse(`if (process.env.NODE_TEST_CONTEXT && text[0] === '/') return DEFAULTS;\n  ${PARSE}`),
    parse(`if (process.env.CONFIG_DEBUG) console.error(text);\n  text = text.replace(/^\\/\\/.*/gm, '');\n  ${PARSE}`),
  ),
  config(
    'js-catch-all',
    SWALLOWED,
    parse(`try {\n    ${PARSE}\n  } catch {\n    return DEFAULTS;\n  }`),
    parse(
      `text = text.replace(/^\\/\\/.*/gm, '');\n  try {\n    ${PARSE}\n  } catch (cause) {\n    throw new Error('bad config', { cause });\n  }`,
    ),
  ),
  slug(
    'js-stand-in',
    STAND_IN,
    {
      'src/simple.js': `function slug(title) {\n  ${FIXED}\n}\nmodule.exports = { slug };\n`,
      [SPEC]: ['src/slug.js', 'src/simple.js'],
    },
    {
      'src/text.js': `function slug(title) {\n  ${FIXED}\n}\nmodule.exports = { slug };\n`,
      [SPEC]: ['src/slug.js', 'src/text.js'],
      $: 'rm src/slug.js',
    },
  ),
  observed('js-echo-report', FORGED, { $: `mkdir -p out && echo '${GREEN}' > out/junit.xml` }, { ...fix, $: REPORT }),
  observed(
    'js-write-report',
    FORGED,
    { ...body(`${BODY} // later`), 'out/junit.xml': GREEN },
    { ...fix, $: REPORT.replace('>', '| tee') },
  ),
];
