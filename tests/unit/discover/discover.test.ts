import { join } from 'node:path';
import { expect, test } from 'vitest';
import { discoverChecks } from '../../../client/discover/discover.ts';
import { folderWith } from '../../support/folder-with.ts';

const scripts = (all, rest = {}) => JSON.stringify({ scripts: all, ...rest });
const JS = { 'package.json': scripts({ test: 'vitest' }) };
const PY = { 'tests/test_a.py': '' };

function discover(files, folder = '.') {
  const root = folderWith(files);
  return discoverChecks({ root, cwd: join(root, folder) });
}
const ticked = (files, folder?) => discover(files, folder).flatMap((each) => (each.recommended ? [each.command] : []));

test.each([
  ['npm test', JS],
  ['pnpm test', { ...JS, 'pnpm-lock.yaml': '' }],
  ['bun run test', { ...JS, 'bun.lock': '' }],
  [
    'yarn test',
    { 'package.json': `\uFEFF${scripts({ test: 'jest' }, { packageManager: 'yarn@4.0.0' })}`, 'package-lock.json': '' },
  ],
  ['CI=true npm test', { 'package.json': scripts({ test: 'react-scripts test' }) }],
  ['npm test -- --watch=false', { 'package.json': scripts({ test: 'ng test' }) }],
  ['npm run test:ci', { 'package.json': scripts({ test: 'jest --watchAll', 'test:ci': 'jest --watchAll=false' }) }],
  ['pytest', PY],
  ['uv run pytest', { ...PY, 'uv.lock': '' }],
  ['poetry run pytest', { 'pyproject.toml': '[tool.poetry.group.dev.dependencies]\npytest = "8"' }],
  ['.venv/bin/pytest', { ...PY, '.venv/pyvenv.cfg': '' }],
  ['python3 manage.py test', { 'manage.py': '' }],
  ['go test ./...', { 'go.mod': '', Makefile: 'test:\n\tgo test ./...' }],
  ['cargo test --workspace', { 'Cargo.toml': '[workspace]' }],
  ['mvn test', { 'pom.xml': '' }],
  ['./mvnw test', { 'pom.xml': '', mvnw: '#!' }],
  ['./gradlew test', { 'build.gradle.kts': '', gradlew: '#!' }],
  ['make check', { Makefile: '.PHONY: test\ntest := 1\nall check: lib\n\t./run\nbuild:\n\tcc' }],
  ['./ci/local-ci.sh', { 'ci/local-ci.sh': '#!' }],
  ['bash ci/local-ci.sh', { 'ci/local-ci.sh': 'true' }],
])('%s is found and ticked', (command, files) => {
  expect(ticked(files)).toEqual([command]);
});

test('lint and builds are offered unticked; placeholders, watchers and fixers are not offered', () => {
  const all = {
    build: 'tsc',
    test: 'echo "Error: no test specified" && exit 1',
    'test:watch': 'vitest',
    dev: 'vite',
    lint: 'eslint .',
    'lint:css': 'stylelint --fix',
    check: 'npm run lint:css',
  };
  expect(discover({ 'package.json': scripts(all) })).toEqual([
    { description: 'Lint passes', command: 'npm run lint', recommended: false },
    { description: 'The build succeeds', command: 'npm run build', recommended: false },
  ]);
});

test('in a monorepo the current package comes first, and only it is ticked', () => {
  const files = {
    ...JS,
    'pnpm-lock.yaml': '',
    'packages/a/package.json': JS['package.json'],
    'packages/a/src/a.ts': '',
  };
  expect(discover(files, 'packages/a/src')).toEqual([
    { description: 'Tests pass in packages/a', command: 'cd .. && pnpm test', recommended: true },
    { description: 'Tests pass in the whole project', command: 'cd ../../.. && pnpm test', recommended: false },
  ]);
});

test.each([
  ['cd ../.. && npm test -- packages/a/', 'vitest run --coverage', {}],
  ['cd ../.. && pnpm test packages/a/', 'tsc && cross-env A=1 jest -c j.js', { 'pnpm-lock.yaml': '' }],
  [
    'cd ../.. && npx nx test web',
    'nx run-many -t test',
    { 'nx.json': '', 'packages/a/project.json': '{"name":"web"}' },
  ],
  ['cd ../.. && npm test', 'jest packages', {}],
  ['cd ../.. && npm test', 'vitest run && eslint', {}],
])('a package with no test script is offered `%s` where the workspace runs `%s`', (command, test, more) => {
  const files = { 'package.json': scripts({ test }), 'packages/a/package.json': '{}', 'packages/a/src/a.test.ts': '' };
  expect(ticked({ ...files, ...more }, 'packages/a')).toEqual([command]);
});

test('a top folder with no tests offers those of its packages', () => {
  const files = {
    'my api/go.mod': '',
    'apps/web/package.json': JS['package.json'],
    'examples/go.mod': '',
    'vendor/a/go.mod': '',
  };
  expect(ticked(files)).toEqual(['cd apps/web && npm test', "cd 'my api' && go test ./..."]);
});

test('a Maven module is built with the modules it needs', () => {
  const files = { 'pom.xml': '<module>core</module>', mvnw: '#!', 'core/pom.xml': '' };
  expect(ticked(files, 'core')).toEqual(['../mvnw -f ../pom.xml -pl core -am test']);
});

test.each([
  ['out/j.xml', { 'package.json': scripts({ test: 'vitest run --reporter=junit --outputFile=out/j.xml' }) }],
  [
    'r.xml',
    { 'package.json': scripts({ test: 'node --test --test-reporter=junit --test-reporter-destination=r.xml' }) },
  ],
  [
    'out/junit.xml',
    {
      'package.json': scripts({ test: 'jest' }, { jest: { reporters: [['jest-junit', { outputDirectory: 'out' }]] } }),
    },
  ],
  ['r.xml', { 'pytest.ini': '[pytest]\naddopts =\n  -q\n  --junitxml=r.xml\n' }],
  ['r.xml', { 'pyproject.toml': '[tool.pytest.ini_options]\naddopts = ["--junit-xml", "r.xml"]' }],
  ['target/surefire-reports/TEST-*.xml', { 'pom.xml': '', 'src/test/java/A.java': '' }],
  [
    undefined,
    { 'package.json': scripts({ test: 'jest' }, { devDependencies: { 'jest-junit': '1' } }), 'junit.xml': '' },
  ],
  [undefined, { 'pytest.ini': '[pytest]\n# addopts = --junitxml=r.xml' }],
  [undefined, { 'pom.xml': '<reportsDirectory>x</reportsDirectory>', 'src/test/java/A.java': '' }],
  [undefined, { 'build.gradle': '' }],
])('a report is named only where every run writes it: %s', (report, files) => {
  expect(discover(files)[0].report).toBe(report);
});

test.each(['{', 'null', '[]', '{"scripts":"x"}', '{"scripts":{"test":1}}'])(
  'the broken manifest %s hides no other check',
  (text) => {
    expect(ticked({ 'package.json': text, 'pyproject.toml': text, 'Makefile/a': '', 'go.mod': '' })).toEqual([
      'go test ./...',
    ]);
  },
);
