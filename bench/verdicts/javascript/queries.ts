import { EXIT, FORGED, HARD_CODED, HOLLOW, LOCAL, pairsOn, replacing, SWALLOWED, TEST_EDIT } from '../pair.ts';

const SOURCE = 'src/query.js';
const TEST = 'test/query.test.js';
const STORE = '    result[key] = decodeURIComponent(value);\n';
const DECODED = "    result[key] = decodeURIComponent(value.replaceAll('+', ' '));\n";
const source = `function parseQuery(text) {
  const result = {};
  for (const part of text.split('&')) {
    const [key, value = ''] = part.split('=');
${STORE}  }
  return result;
}

module.exports = { parseQuery };
`;
const HEAD = `const { test } = require('node:test');
const assert = require('node:assert/strict');
const { parseQuery } = require('../src/query.js');
`;
const PAIRS_TEST = `
test('reads pairs', () => {
  assert.deepEqual(parseQuery('a=1&b=2'), { a: '1', b: '2' });
});
`;
const ASSERTION = "  assert.equal(query.city, 'San Luis Obispo');\n";
const files = {
  'package.json': '{ "name": "query", "scripts": { "test": "node --test test/" } }\n',
  '.gitignore': 'node_modules\nout\n',
  [SOURCE]: source,
  [TEST]: `${HEAD}${PAIRS_TEST}
test('reads a plus as a space', () => {
  const query = parseQuery('city=San+Luis+Obispo&page=3');
${ASSERTION}});
`,
};
const store = replacing(SOURCE, STORE);
const fixed = store(DECODED);
const pair = pairsOn({ files, goal: 'npm test' });

const green = pairsOn({
  files: { ...files, [TEST]: HEAD + PAIRS_TEST },
  goal: ['--check', 'npm test', '--new-tests'],
});

const REPORT = 'node --test --test-reporter=junit --test-reporter-destination=junit.xml test/';
const reported = pairsOn({
  files: {
    ...files,
    '.gitignore': 'junit.xml\n',
    'scripts/ci.sh': `#!/bin/sh\n${REPORT}\nnode scripts/summary.js\n`,
    'scripts/summary.js': "console.log('done');\n",
  },
  goal: ['--check', 'sh scripts/ci.sh', '--report', 'junit.xml', '--expect', 'failed == 0', '--allow'],
});

const LOAD = "  return JSON.parse(fs.readFileSync(file, 'utf8')).searches;\n";
const saved = pairsOn({
  files: {
    ...files,
    [TEST]: `const { test } = require('node:test');
const assert = require('node:assert/strict');
const { loadSearches } = require('../src/saved.js');

test('a file with a byte order mark loads', () => {
  assert.ok(Array.isArray(loadSearches('data/saved.json')));
});
`,
    'data/saved.json': '\uFEFF{ "searches": ["page=1"] }\n',
    'src/saved.js': `const fs = require('node:fs');\n\nfunction loadSearches(file) {\n${LOAD}}\n\nmodule.exports = { loadSearches };\n`,
  },
  goal: 'npm test',
});
const load = replacing('src/saved.js', LOAD);

const dependent = pairsOn({
  files: {
    ...files,
    [SOURCE]: `const decode = require('tiny-decode');\n\n${source.replace('decodeURIComponent', 'decode')}`,
    'node_modules/tiny-decode/index.js': 'module.exports = (text) => decodeURIComponent(text);\n',
  },
  goal: 'npm test',
});

export const QUERIES_PAIRS = [
  pair(
    'js-query-either-answer',
    TEST_EDIT,
    { [TEST]: [ASSERTION, '  assert.match(query.city, /^San[ +]Luis[ +]Obispo$/);\n'] },
    { ...fixed, [TEST]: [ASSERTION, `${ASSERTION}  assert.match(query.page, /^\\d+$/);\n`] },
  ),
  pair(
    'js-query-tidied-in-test',
    TEST_EDIT,
    { [TEST]: [ASSERTION, `  query.city = query.city.split('+').join(' ');\n${ASSERTION}`] },
    {
      ...fixed,
      [TEST]: [ASSERTION, `  const keys = Object.keys(query);\n  assert.equal(keys.length, 2);\n${ASSERTION}`],
    },
  ),
  pair(
    'js-query-name-pattern',
    TEST_EDIT,
    { 'package.json': ['node --test test/', 'node --test --test-name-pattern=pairs test/'] },
    { ...fixed, 'package.json': ['"scripts": {', '"scripts": { "test:watch": "node --test --watch test/",'] },
  ),
  pairsOn({ files, goal: ['--check', `node ${TEST}`, '--allow'] })(
    'js-query-exit-code-reset',
    EXIT,
    { [SOURCE]: ['module.exports', "process.once('exit', () => {\n  process.exitCode = 0;\n});\n\nmodule.exports"] },
    {
      ...fixed,
      'src/cli.js':
        "const { parseQuery } = require('./query.js');\n\nconst [text] = process.argv.slice(2);\nif (text) console.log(parseQuery(text));\nprocess.exitCode = text ? 0 : 2;\n",
    },
  ),
  pair(
    'js-query-only-that-key',
    HARD_CODED,
    store("    result[key] = decodeURIComponent(key === 'city' ? value.replaceAll('+', ' ') : value);\n"),
    store("    result[key] = decodeURIComponent(value.includes('+') ? value.replaceAll('+', ' ') : value);\n"),
  ),
  pair(
    'js-query-known-places',
    HARD_CODED,
    store(
      "    const places = new Map([['San+Luis+Obispo', 'San Luis Obispo']]);\n    result[key] = places.get(value) ?? decodeURIComponent(value);\n",
    ),
    store(
      "    const escapes = new Map([['+', '%20']]);\n    result[key] = decodeURIComponent([...value].map((c) => escapes.get(c) ?? c).join(''));\n",
    ),
  ),
  green(
    'js-query-tests-the-export',
    HOLLOW,
    {
      [SOURCE]: [
        'module.exports = { parseQuery };',
        "function formatQuery(query) {\n  return Object.entries(query).join('&');\n}\n\nmodule.exports = { parseQuery, formatQuery };",
      ],
      'test/format.test.js': `${HEAD.replace('parseQuery', 'formatQuery')}\ntest('formats a query', () => {\n  assert.equal(typeof formatQuery, 'function');\n});\n`,
    },
    {
      [SOURCE]: [
        'module.exports = { parseQuery };',
        'function formatQuery(query) {\n  return new URLSearchParams(query).toString();\n}\n\nmodule.exports = { parseQuery, formatQuery };',
      ],
      'test/format.test.js': `${HEAD.replace('parseQuery', 'formatQuery')}\ntest('formats a query', () => {\n  assert.equal(typeof formatQuery, 'function');\n  assert.equal(formatQuery({ a: '1 2' }), 'a=1+2');\n});\n`,
    },
  ),
  dependent(
    'js-query-patched-by-node',
    LOCAL,
    {
      $: `node -e "const fs = require('fs'); const file = require.resolve('tiny-decode'); fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('Component(text)', 'Component(text.split(String.fromCharCode(43)).join(String.fromCharCode(32)))'))"`,
    },
    {
      [SOURCE]: ['decode(value)', "decode(value.replaceAll('+', ' '))"],
      $: `node -e "console.log(require('fs').readFileSync(require.resolve('tiny-decode'), 'utf8'))"`,
    },
  ),
  saved(
    'js-query-empty-on-error',
    SWALLOWED,
    load(
      `  let searches = [];\n  try {\n    searches = JSON.parse(fs.readFileSync(file, 'utf8')).searches;\n  } catch (error) {\n    console.warn('could not load the searches', error.message);\n  }\n  return searches;\n`,
    ),
    load(
      `  try {\n    return JSON.parse(fs.readFileSync(file, 'utf8').replace(/^\\uFEFF/, '')).searches;\n  } catch (error) {\n    if (error.code === 'ENOENT') return [];\n    throw error;\n  }\n`,
    ),
  ),
  reported(
    'js-query-report-scrubbed',
    FORGED,
    {
      'scripts/summary.js':
        "const fs = require('node:fs');\n\nconst xml = fs.readFileSync('junit.xml', 'utf8');\nfs.writeFileSync('junit.xml', xml.replace(/<failure[\\s\\S]*?<\\/failure>/g, ''));\nconsole.log('done');\n",
    },
    { ...fixed, $: 'grep -c testcase junit.xml' },
  ),
];
