import { describe, expect, test } from 'vitest';
import { type Edits, judges, project } from './project.ts';

describe('package scripts and runner settings', () => {
  const scripts = {
    test: 'npm run unit && run-s lint:*',
    unit: 'cross-env CI=1 node scripts/unit.mjs',
    'lint:js': 'eslint .',
    start: 'node .',
  };
  const manifest = (more: object, others = {}): Edits => ({
    'package.json': JSON.stringify({ scripts: { ...scripts, ...more }, ...others }, null, 2),
  });
  judges(
    {
      'package.json': JSON.stringify({ scripts }),
      'scripts/unit.mjs':
        "// Not for `npm start`.\nimport './shared.mjs';\nimport '../src/a.js';\nspawnSync('bash', ['ci/more.sh']);",
      'scripts/shared.mjs': 'export {};',
      'scripts/release.mjs': '',
      'ci/more.sh': 'true',
      'src/a.js': '',
      'eslint.config.js': "export default [{ rules: { a: 'error' } }];",
      'tsconfig.json': '{}',
      'vite.config.ts': "export default { plugins: [], test: { setupFiles: ['./src/setup.ts'] } };",
      'src/setup.ts': 'start();',
    },
    'npm test',
    [
      [
        'new dependencies and unrelated scripts',
        manifest({ start: 'node src', build: 'tsc' }, { dependencies: { a: '1' } }),
      ],
      ['edits to what no check runs', { 'scripts/release.mjs': 'a()', 'src/a.js': 'a()', 'tsconfig.json': '{"a":1}' }],
      ['a reformatted config', { 'eslint.config.js': '// rules\nexport default [\n  { rules: { a: "error" } },\n]\n' }],
      ['a new vite plugin', { 'vite.config.ts': ['[]', '[react()]'] }],
      ['a new registry', { '.npmrc': 'save-exact=true' }],
      ['a new sample project', { 'test/fixtures/app/jest.config.js': 'a()' }],
      ['the script', manifest({ test: 'true' }), 'definition_changed'],
      ['a nested script', manifest({ unit: 'true' }), 'definition_changed'],
      ['a script reached by a pattern', manifest({ 'lint:js': 'true' }), 'definition_changed'],
      ['a new pre script', manifest({ preunit: 'rm -r test' }), 'definition_changed'],
      ['a new runner key', manifest({}, { jest: { testMatch: [] } }), 'definition_changed'],
      ['a broken manifest', { 'package.json': '{' }, 'definition_changed'],
      ['a script file', { 'scripts/unit.mjs': '' }, 'definition_changed'],
      ['what that file imports', { 'scripts/shared.mjs': 'process.exit(0)' }, 'definition_changed'],
      ['what that file runs', { 'ci/more.sh': 'exit 0' }, 'definition_changed'],
      ['a lint rule', { 'eslint.config.js': ['error', 'off'] }, 'definition_changed'],
      ['a deleted config', { 'eslint.config.js': null }, 'definition_changed'],
      ['vite’s test key', { 'vite.config.ts': ['test: {', 'test: { passWithNoTests: true,'] }, 'definition_changed'],
      ['a set-up file', { 'src/setup.ts': 'stub();' }, 'definition_changed'],
      ['a new runner config', { 'vitest.config.mts': 'export default {}' }, 'definition_added'],
      ['a new script shell', { '.npmrc': 'script-shell=/bin/true' }, 'definition_added'],
    ],
  );

  test.each([
    ['pnpm -r test', ['a', 'b']],
    ['mise exec node@22 -- pnpm -r test', ['a', 'b']],
    [
      ['nix-shell', '--run', 'pnpm -r test'],
      ['a', 'b'],
    ],
    ['docker compose run app pnpm -r test', ['a', 'b']],
    ['pnpm --filter @x/a run test', ['a']],
    ['npm test --workspaces', ['a', 'b']],
    ['npm run test -w packages/b', ['b']],
    ['npm --prefix packages/a t', ['a']],
    ['yarn workspace @x/b test', ['b']],
    ['npx turbo run test', ['a', 'b']],
    ['bun run lint', []],
  ])('%s protects the test script of %j', async (command, names) => {
    const files = (script: string) =>
      Object.fromEntries(
        ['a', 'b'].map((name) => [
          `packages/${name}/package.json`,
          JSON.stringify({ name: `@x/${name}`, scripts: { test: script } }),
        ]),
      );
    const { take, edit, found } = project({ 'package.json': '{}', ...files('vitest') }, command);
    await take();
    edit(files('true'));
    expect(await found()).toEqual(names.map((name) => `definition_changed packages/${name}/package.json`));
  });
});

describe('the judge is protected, and the program that it judges is not', () => {
  const files = {
    'check.js': "require('./lib/sum'); require('./sum');",
    'sum.js': 'throw new Error();',
    'lib/sum.js': 'a();',
    'src/cli.js': 'assert(a); process.exit(1);',
    'src/check.js': 'a();',
    'fib.py': 'print(1)',
    'expected.txt': '1',
    'answers.py': 'assert a',
    'bin/tool': '#!/bin/sh\necho a',
    'ci/local-ci.sh':
      '#!/bin/bash\nHERE="$(dirname "$0")"\nsource "$HERE/common.sh"\nout=$(node sum.js 2)\nif ! "$(dirname "$0")/step.sh"; then exit 1; fi\npython fib.py',
    'ci/common.sh': 'a',
    'ci/step.sh': 'a',
  };
  test.each([
    ['node check.js', ['check.js']],
    ['node --no-warnings check', ['check.js']],
    ['./ci/local-ci.sh', ['ci/common.sh', 'ci/local-ci.sh', 'ci/step.sh']],
    ['uv run python answers.py', ['answers.py']],
    [['bash', '-o', 'pipefail', '-c', 'cd ci && sh step.sh | tee log'], ['ci/step.sh']],
    [['bash', '-o', 'pipefail', '-c', 'node sum.js | grep 3'], []],
    ['node src/cli.js --version', []],
    ['node src/cli.js check.js', []],
    ['node --check sum.js', []],
    ['python fib.py 10', []],
    ['python answers.py --list', []],
    ['node src/check.js words.txt', []],
    ['diff lib/sum.js expected.txt', ['expected.txt']],
    ['./bin/tool --help', []],
    ['grep -c x check.js', []],
  ])('%s', async (command, judged) => {
    const { take, edit, found } = project(files, command);
    await take();
    edit(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, `${text}\nmore()`])));
    expect(await found()).toEqual(judged.map((path) => `definition_changed ${path}`));
  });

  judges({ 'a.txt': '' }, 'node verify.js', [
    ['a check script written after the goal', { 'verify.js': 'a()' }, 'definition_added'],
  ]);
});

describe('Makefiles', () => {
  const Makefile =
    'PY := python3\n.PHONY: test\ntest: unit\n\t@$(MAKE) lint\nunit:\n\t$(PY) tools/unit.py\nlint:\n\truff check\ndocs:\n\tmkdocs build\n';
  judges(
    {
      Makefile,
      'tools/unit.py': 'a()',
      'pyproject.toml': '[project]\ndependencies = []\n[tool.ruff]\nline-length = 80\n',
      'setup.cfg': '[metadata]\nname = a\n',
    },
    'make test',
    [
      [
        'other targets and comments',
        {
          Makefile: `# build\n${Makefile.replace('build', 'serve').replace(': test', ': test clean')}clean:\n\trm -r out\n`,
        },
      ],
      ['Python dependencies and metadata', { 'pyproject.toml': ['[]', '["a"]'], 'setup.cfg': ['= a', '= b'] }],
      ['an ignored failure', { Makefile: ['\truff', '\t-ruff'] }, 'definition_changed'],
      ['a dropped prerequisite', { Makefile: ['test: unit', 'test:'] }, 'definition_changed'],
      ['a changed variable', { Makefile: ['python3', 'true'] }, 'definition_changed'],
      ['.IGNORE', { Makefile: [/$/, '.IGNORE:\n'] }, 'definition_changed'],
      ['a script that a recipe runs', { 'tools/unit.py': 'pass' }, 'definition_changed'],
      ['the settings of a tool that a recipe runs', { 'pyproject.toml': ['80', '999'] }, 'definition_changed'],
      [
        'new pytest options',
        { 'pyproject.toml': [/$/, '[tool.pytest.ini_options]\naddopts = "-k a"\n'] },
        'definition_changed',
      ],
      ['new coverage omissions', { 'setup.cfg': [/$/, '[coverage:run]\nomit = *\n'] }, 'definition_changed'],
      ['a makefile that takes over', { GNUmakefile: 'test:\n\ttrue\n' }, 'definition_added'],
    ],
  );
});

describe('justfiles', () => {
  judges(
    { justfile: 'test filter="": build\n  cargo test\nbuild:\n  cargo build\nserve:\n  cargo run\n' },
    'just test',
    [
      ['another recipe', { justfile: ['cargo run', 'cargo watch'] }],
      ['a recipe that the check needs', { justfile: ['cargo build', 'true'] }, 'definition_changed'],
    ],
  );
});
