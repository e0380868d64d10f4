import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { freePort } from '../support/free-port.ts';
import { runsProject } from '../support/runs.ts';
import { type Files, PROGRAMS, writeFiles } from '../support/scratch.ts';

/** Each recipe's heading, with its blocks of commands. The agent works after the first block. */
const RECIPES = readFileSync('docs/recipes.md', 'utf8')
  .split(/^## /m)
  .slice(1)
  .map((text) => ({
    title: text.split('\n', 1)[0],
    blocks: [...text.matchAll(/^```sh\n([\s\S]*?)^```/gm)].map(([, commands]) => commands),
  }));

const testOf = (name: string, condition: string) =>
  `const assert = require('node:assert');\nconst { test } = require('node:test');\ntest('${name}', () => assert.ok(${condition}));\n`;

const SCRIPTS = {
  test: 'node --test test/*.js',
  'test:e2e': 'node e2e.js',
  coverage:
    'mkdir -p coverage && node --test --experimental-test-coverage --test-reporter=lcov test/*.js > coverage/lcov.info',
  lint: '! grep -n "var " src/*.js',
  dev: 'node server.js',
  'db:reset': 'test -n "$DATABASE_URL"',
};
const SHOP = {
  'package.json': JSON.stringify({ scripts: SCRIPTS, workspaces: ['packages/*'] }),
  '.gitignore': 'coverage\n',
  'src/refund.js': 'module.exports = (price) => -price;\n',
  'test/refund.js': testOf('refunds', "require('../src/refund.js')(3) === -3"),
  'e2e.js': "require('node:assert').equal(require('./src/refund.js')(5), -5);\n",
};
const BROKEN = { 'src/refund.js': 'module.exports = (price) => price;\n' };
const MENDED = { 'src/refund.js': SHOP['src/refund.js'] };
const CSV = {
  'src/csv.js': 'module.exports = (cells) => cells.join();\n',
  'test/csv.js': testOf('exports', "require('../src/csv.js')([1, 2]) === '1,2'"),
};
const FAILING_CLOCK = { 'test/clock.js': testOf('syncs the clock', 'Date.now() < 0') };
const packageOf = (name: string, value: number) => ({
  [`packages/${name}/package.json`]: JSON.stringify({ name, scripts: { test: 'node --test' } }),
  [`packages/${name}/index.js`]: `exports.pages = ${value};\n`,
  [`packages/${name}/index.test.js`]: testOf('has pages', "require('./index.js').pages > 0"),
});

interface Play {
  /** What differs from the shop at the start. */
  start?: Files;
  /** What the agent writes. */
  work: Files;
  claims?: boolean;
}

const PLAYS: Record<string, Play> = {
  'Fix a failing test': { start: BROKEN, work: MENDED },
  'Build a feature': { work: CSV },
  'Build something that no test can show': { work: { 'README.md': 'Refunds take a day.\n' }, claims: true },
  'Raise coverage': {
    start: {
      'src/refund.js': `${MENDED['src/refund.js']}module.exports.fee = (n) => {\n${'  n++;\n'.repeat(9)}  return n;\n};\n`,
    },
    work: { 'test/fee.js': testOf('adds a fee', "require('../src/refund.js').fee(1) === 10") },
  },
  'Clear lint': { start: { 'src/tax.js': 'var tax = 2;\n' }, work: { 'src/tax.js': 'const tax = 2;\n' } },
  'Finish a migration': { start: { 'src/pay.js': 'oldApi();\n' }, work: { 'src/pay.js': 'newApi();\n' } },
  'A slow suite': { start: BROKEN, work: MENDED },
  'A flaky suite': { start: { ...BROKEN, ...FAILING_CLOCK }, work: MENDED },
  'A suite that is already failing': { start: FAILING_CLOCK, work: CSV },
  'A suite that needs a server': {
    start: {
      ...BROKEN,
      'server.js':
        "require('node:http').createServer((_, reply) => reply.end(String(require('./src/refund.js')(5)))).listen(process.env.PORT, 'localhost');\n",
      'e2e.js':
        "fetch('http://localhost:' + process.env.PORT).then((reply) => reply.text()).then((text) => require('node:assert').equal(text, '-5'));\n",
    },
    work: MENDED,
  },
  'A suite that needs a database': { start: BROKEN, work: MENDED },
  'A monorepo': { start: { ...packageOf('api', 0), ...packageOf('web', 1) }, work: packageOf('api', 2) },
  'Tickets overnight': { start: { 'tickets/csv-export.md': '# Orders can be exported as CSV\n' }, work: CSV },
  'An agent of your own': { start: BROKEN, work: MENDED },
  'In CI': { start: BROKEN, work: MENDED },
};

test('the page has the recipes that are played', () => {
  expect(RECIPES.map(({ title }) => title)).toEqual(Object.keys(PLAYS));
});

test.each(RECIPES)('$title', async ({ title, blocks: [first, ...later] }) => {
  const { start, work, claims } = PLAYS[title];
  const PORT = String(await freePort('localhost'));
  const project = runsProject({ files: { ...SHOP, ...start }, env: { PORT } });
  const { root, home, env } = project;
  // A script stands in for the host that `run` would start, and --yes for the user at the terminal.
  writeFiles(`${home}/work`, work);
  const agent = project.agent('cp -R "$HOME/work/." .');
  writeFiles(project.base, { 'my-agent.sh': `#!/bin/sh\nexec ${agent}\n` });
  const standIns = first.includes('--agent') ? '--yes' : `--agent ${agent} --yes`;
  writeFiles(home, {
    'bin/goalctl': `#!/bin/sh\n[ "$1" = run ] && set -- "$@" ${standIns}\nexec node ${PROGRAMS}/goalctl.cjs "$@"\n`,
  });
  const paste = (commands: string) =>
    promisify(execFile)('sh', ['-ec', commands.replace(':3000', `:${PORT}`)], { cwd: root, env });

  await paste(first);
  if (first.includes('goalctl set')) {
    await project.until(({ evaluating }) => !evaluating);
    await project.startWork();
    await project.edit(work);
    if (claims) await project.ctl('claim', 'c2', 'See the README');
    expect((await project.stop()).hold).toBeUndefined();
  } else if (first.includes('--detach')) await project.untilRun('proven', 'csv-export');
  for (const commands of later) await paste(commands);

  expect((await project.ctl('history', '--json')).json.goals).toMatchObject([
    { how: claims ? 'signed_off' : 'proven' },
  ]);
  for (const [path, text] of Object.entries(work)) expect(project.read(path)).toBe(text);
});
