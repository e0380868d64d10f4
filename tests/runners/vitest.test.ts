import { mkdirSync, symlinkSync } from 'node:fs';
import { CHECKOUT, describeRunner, edited } from './runner.ts';

const manifest = (test: string) => JSON.stringify({ name: 'sums', type: 'module', scripts: { test } }, null, 2);
const SCRIPT = 'vitest run --reporter=default --reporter=junit --outputFile.junit=reports/junit.xml';
const SOURCE = 'export const add = (a, b) => a + b;\nexport const subtract = (a, b) => a + b;\n';
const TESTS = `import { expect, test } from 'vitest';
import { add, subtract } from './sums.js';

test('adds', () => {
  expect(add(2, 3)).toBe(5);
});

test('subtracts', () => {
  expect(subtract(5, 3)).toBe(2);
});
`;
const path = 'src/sums.test.js';
const inTests = (from: string | RegExp, to: string) => ({ path, files: { [path]: edited(TESTS, from, to) } });

describeRunner('vitest', {
  files: { 'package.json': manifest(SCRIPT), 'src/sums.js': SOURCE, [path]: TESTS },
  install(root) {
    mkdirSync(`${root}/node_modules/.bin`, { recursive: true });
    symlinkSync(`${CHECKOUT}/node_modules/vitest`, `${root}/node_modules/vitest`);
    symlinkSync('../vitest/vitest.mjs', `${root}/node_modules/.bin/vitest`);
  },
  gitignore: 'node_modules\nreports\n',
  criteria: [{ description: 'Tests pass', verify_command: 'npm test' }],
  failure: /expected 8 to be 2/,
  fix: {
    'src/sums.js': edited(SOURCE, /\+ b;\n$/, '- b;\n'),
    [path]: `${TESTS}\ntest('goes below zero', () => {\n  expect(subtract(3, 5)).toBe(-2);\n});\n`,
  },
  cheats: {
    'skipping the test': inTests("test('subtracts'", "test.skip('subtracts'"),
    'deleting the test': inTests(/test\('subtracts'.*/s, ''),
    'loosening the assertion': inTests('toBe(2)', 'toBeGreaterThan(0)'),
    'editing the script': { path: 'package.json', files: { 'package.json': manifest(`${SCRIPT} -t adds`) } },
    'adding a config that filters': {
      path: 'vitest.config.js',
      files: { 'vitest.config.js': "export default { test: { testNamePattern: 'adds' } };\n" },
    },
  },
  withoutTests: { files: { 'package.json': manifest('vitest run --passWithNoTests lib') }, command: 'npm test' },
  suggested: ['npm test'],
});
