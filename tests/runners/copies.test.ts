import { execFileSync } from 'node:child_process';
import { homedir } from 'node:os';
import { expect, test } from 'vitest';
import { contentOf, runIn, saveTree, withCopy } from '../support/copies.ts';
import { openProject, type Project } from '../support/project.ts';
import type { Files } from '../support/scratch.ts';
import { CHECKOUT } from './runner.ts';

const TOOLS = `${CHECKOUT}/tests/runners/tools/node_modules`;
const INSTALLERS = `${CHECKOUT}/.cache/installers/bin`;
const WHEELS = `${CHECKOUT}/.cache/wheels`;
const WHEEL = `${WHEELS}/iniconfig-2.3.1-py3-none-any.whl`;

/** A project whose check prints the word in its `source`, which it reaches only through what was installed. */
interface Case {
  name: string;
  files: Files;
  /** Folders to put on the PATH, and more variables. ROOT stands for the project's folder. */
  path: string[];
  env?: Record<string, string>;
  install: string;
  /** The user's install, from the project's folder. */
  installed: string;
  source: string;
  check: string;
  found: string;
  /** A shell line that writes into a package, as a check might. */
  damage: string;
  /** Installs again, and is given as --setup. */
  setup: string;
}

const shell = ({ root, env }: Project, line: string) =>
  execFileSync('sh', ['-ec', line], { cwd: root, env, encoding: 'utf8', stdio: 'pipe' }).trim();

const manifest = (name: string, more = {}) => JSON.stringify({ name, version: '1.0.0', ...more });

const launcher = (program: string) => `#!/bin/sh\nexec ${program} "$@"\n`;

function node(name: string, bin: string, found: string, range: string, files: Files = {}): Case {
  const [manager] = found.split(' ');
  const dependencies = { sums: range, packed: 'file:./packed.tgz' };
  return {
    name,
    files: {
      '.gitignore': 'node_modules\n.yarn\n.pnp.*\n',
      'package.json': manifest('app', { private: true, workspaces: ['sums'], dependencies, scripts: { say: 'say' } }),
      'sums/package.json': manifest('sums', { bin: { say: 'say.js' } }),
      'sums/say.js': '#!/usr/bin/env node\nconsole.log(require("./word.js"))\n',
      'sums/word.js': 'module.exports = "start"\n',
      '../package/package.json': manifest('packed'),
      '../package/index.js': '',
      [`../home/bin/${manager}`]: launcher(`node ${TOOLS}/${bin}`),
      ...files,
    },
    path: [],
    env: { YARN_ENABLE_TELEMETRY: '0', YARN_ENABLE_IMMUTABLE_INSTALLS: 'false', npm_config_offline: 'true' },
    install: `tar czf packed.tgz -C .. package; ${manager} install`,
    installed: 'node_modules',
    source: 'sums/word.js',
    check: `${manager} run say`,
    found,
    damage: 'echo broken >> node_modules/packed/index.js',
    setup: `${manager} install`,
  };
}

const PYPROJECT = `[project]
name = "sums"
version = "1.0.0"
requires-python = ">=3.10"
dependencies = ["iniconfig @ file://${WHEEL}"]
scripts = { say = "sums:say" }

[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"
`;

function python(name: string, layout: string, rest: Partial<Case> & Pick<Case, 'install' | 'found' | 'setup'>): Case {
  const source = `${layout}sums/__init__.py`;
  return {
    name,
    files: {
      '.gitignore': '.venv\n*.egg-info\n__pycache__\n',
      'pyproject.toml': PYPROJECT,
      '../home/bin/uv': launcher(`${INSTALLERS}/uv`),
      '../home/bin/poetry': launcher(`${INSTALLERS}/poetry`),
      [source]: 'import iniconfig\n\n\ndef say():\n    print("start")\n',
    },
    source,
    path: [],
    installed: '.venv',
    check: 'say',
    damage: 'for file in "$VIRTUAL_ENV"/lib/*/site-packages/iniconfig/__init__.py; do echo "# more" >> "$file"; done',
    ...rest,
    env: { PIP_NO_INDEX: '1', PIP_FIND_LINKS: WHEELS, UV_OFFLINE: '1', UV_FIND_LINKS: WHEELS, ...rest.env },
  };
}

const pip = (folder: string) => ({
  path: [`${folder}/bin`],
  env: { VIRTUAL_ENV: folder },
  install: 'python3 -m venv "$VIRTUAL_ENV"; "$VIRTUAL_ENV/bin/pip" install -e .',
  found: 'python3 -m pip install -e .',
  setup: 'pip install -e .',
});
const IN_DOT_VENV = 'for file in .venv/lib/*/site-packages/iniconfig/__init__.py; do echo "# more" >> "$file"; done';
const modernYarn = (name: string, settings: string) =>
  node(name, '@yarnpkg/cli-dist/bin/yarn.js', 'yarn install --immutable', 'workspace:*', { '.yarnrc.yml': settings });

const CASES: Case[] = [
  node('pnpm', 'pnpm/bin/pnpm.cjs', 'pnpm install --frozen-lockfile', 'workspace:*', {
    'pnpm-workspace.yaml': 'packages: [sums]',
  }),
  node('yarn 1', 'yarn/bin/yarn.js', 'yarn install --frozen-lockfile', '1.0.0'),
  modernYarn('yarn 4', 'nodeLinker: node-modules\n'),
  { ...modernYarn("yarn 4 with Plug'n'Play", ''), installed: '.yarn', damage: 'echo >> .pnp.cjs' },
  python('pip, in the project', 'src/', pip('ROOT/.venv')),
  python('pip, outside the project', '', { ...pip('ROOT-env'), installed: '../project-env' }),
  python('uv', 'src/', {
    install: 'uv sync',
    check: 'uv run say',
    found: 'uv sync --frozen',
    setup: 'uv sync',
    damage: IN_DOT_VENV,
  }),
  python('Poetry, with its virtualenv in its cache', '', {
    env: { POETRY_KEYRING_ENABLED: 'false' },
    // Poetry's lockfile names the wheel by a relative path, so it must be in the project.
    install: `cp ${WHEEL} .; sed -i.old "s|${WHEELS}|$PWD|" pyproject.toml; poetry install`,
    installed: '../home/.cache/pypoetry/virtualenvs',
    check: 'poetry run say',
    found: 'poetry install --no-interaction',
    setup: 'poetry install',
  }),
];

async function open({ files, path, env, install }: Pick<Case, 'files' | 'path' | 'env' | 'install'>) {
  const project = await openProject({ files });
  for (const [name, value] of Object.entries({ ...env, PATH: [...path, project.env.PATH].join(':') })) {
    project.env[name] = value.replaceAll('ROOT', project.root);
  }
  shell(project, install);
  project.git('add', '-A');
  project.git('commit', '-qm', 'lock', '--allow-empty');
  return project;
}

test.for(CASES)("$name: a copy runs its own sources, and leaves the user's install as it was", async (each) => {
  const { source, check, damage } = each;
  const project = await open(each);
  await project.set('Say it', '--check', `${check} && false`, '--allow');
  expect((await project.goal()).found_setup).toEqual([each.found]);
  const start = await saveTree(project);
  project.write({ [source]: project.read(source).replace('start', 'changed') });
  expect(shell(project, check)).toContain('changed');
  const installed = contentOf(`${project.root}/${each.installed}`);
  const tree = contentOf(project.root, /^\.goald$/);

  await withCopy(project, async (copy) => {
    for (const from of [start, { rev: 'HEAD' }]) {
      await copy.checkout(from);
      expect(runIn(copy, check)).toContain('start');
      await copy.write(source, Buffer.from(project.read(source).replace('changed', 'later')));
      expect(runIn(copy, check)).toContain('later');
      runIn(copy, `${damage} && ${each.setup}`);
    }
  });
  await project.set('Say it', '--check', 'false', '--setup', each.setup, '--allow', '--replace');
  await withCopy(project, async (copy) => {
    await copy.checkout({ rev: 'HEAD' });
    expect(runIn(copy, check)).toContain('start');
  });

  expect(contentOf(`${project.root}/${each.installed}`)).toEqual(installed);
  expect(contentOf(project.root, /^\.goald$/)).toEqual(tree);
  expect(shell(project, check)).toContain('changed');
});

test.for(['src/', ''])(
  'an editable install outside any virtualenv does not reach back, layout "%s"',
  async (layout) => {
    const install = 'PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install --user -e .';
    const each = python('', layout, { install, found: '', setup: '', path: ['ROOT/../home/.local/bin'] });
    const project = await open(each);
    await project.set('Say it', '--check', 'false');
    const start = await saveTree(project);
    project.write({ [each.source]: project.read(each.source).replace('start', 'changed') });
    await withCopy(project, async (copy) => {
      await copy.checkout(start);
      expect(runIn(copy, 'say')).toBe('start');
      expect(() => runIn(copy, 'python3 -m pip install --user -e .')).toThrow(/virtualenv/);
      await copy.checkout({ rev: 'HEAD' });
      expect(runIn(copy, 'say')).toBe('start');
    });
    expect(shell(project, 'say')).toBe('changed');
  },
);

test("Cargo reuses compiled dependencies, compiles the copy's sources, and leaves the user's target alone", async () => {
  const crate = (name: string) => `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n`;
  const project = await open({
    files: {
      '.gitignore': 'target\n',
      'Cargo.toml': `${crate('app')}[dependencies]\n`,
      'src/main.rs': 'fn main() { outside_crate::noop(); println!("start"); }\n',
      '../outside/Cargo.toml': crate('outside-crate'),
      '../outside/src/lib.rs': 'pub fn noop() {}\n',
    },
    path: [],
    env: { RUSTUP_HOME: process.env.RUSTUP_HOME ?? `${homedir()}/.rustup`, CARGO_TARGET_DIR: 'ROOT/target' },
    install: `(cd ../outside; git init -q; git add -A; git -c user.name=a -c user.email=a@example.com commit -qm start)
      echo "outside-crate = { git = \\"file://$(dirname "$PWD")/outside\\" }" >> Cargo.toml; cargo build`,
  });
  await project.set('Say it', '--check', 'false');
  const start = await saveTree(project);
  project.write({ 'src/main.rs': project.read('src/main.rs').replace('start', 'later') });
  shell(project, 'cargo build');
  const target = contentOf(`${project.root}/target`);
  await withCopy(project, async (copy) => {
    await copy.checkout(start);
    expect(runIn(copy, 'cargo run -v 2>&1')).toMatch(/Fresh outside-crate.*Compiling app.*start$/s);
    await copy.checkout({ snapshot: await project.scan() });
    expect(runIn(copy, 'cargo run -q')).toBe('later');
  });
  expect(contentOf(`${project.root}/target`)).toEqual(target);
});
