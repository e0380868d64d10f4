import { existsSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import { parse } from 'smol-toml';
import { checksOf } from '../../../shared/goal/queries.ts';
import type { Goal } from '../../../shared/goal/schema.ts';
import type { Env } from '../../../shared/project/paths.ts';
import { stepsOf } from '../../../shared/shell/steps.ts';
import { isUnder, namesIn, readParsed } from './files.ts';
import { topOf } from './repositories.ts';

/** How one folder's dependencies are installed. */
export interface Install {
  manager: 'npm' | 'pnpm' | 'yarn' | 'uv' | 'poetry' | 'pip';
  language: 'node' | 'python';
  /** From the project's root. */
  folder: string;
  /** Run from the project's root. */
  command: string;
  /** The files in the folder that say what is installed. */
  lockfiles: string[];
}

type Finder = (folder: string) => Omit<Install, 'folder' | 'language'> | undefined;

const REQUIREMENTS = /^((dev|tests?)[-_])?requirements([-_](dev|tests?))?\.txt$/;
const TEST_EXTRAS = ['dev', 'test', 'tests', 'testing'];

const quote = (word: string) => (/^[\w./=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

const findNodeInstall: Finder = (folder) => {
  if (!existsSync(`${folder}/package.json`)) return undefined;
  const { packageManager } = readParsed<{ packageManager: string }>(`${folder}/package.json`, JSON.parse);
  const isModernYarn = existsSync(`${folder}/.yarnrc.yml`) || /^yarn@[^1]/.test(String(packageManager));
  const candidates = (
    [
      ['pnpm', 'pnpm-lock.yaml', 'pnpm install --frozen-lockfile'],
      ['yarn', 'yarn.lock', `yarn install ${isModernYarn ? '--immutable' : '--frozen-lockfile'}`],
      ['npm', 'npm-shrinkwrap.json', 'npm ci'],
      ['npm', 'package-lock.json', 'npm ci'],
    ] as const
  ).filter(([, lockfile]) => existsSync(`${folder}/${lockfile}`));
  const found = candidates.find(([manager]) => String(packageManager).startsWith(`${manager}@`)) ?? candidates[0];
  return found && { manager: found[0], lockfiles: [found[1]], command: found[2] };
};

interface Pyproject {
  project: { 'optional-dependencies'?: object };
  'build-system': object;
}

const findPythonInstall: Finder = (folder) => {
  const names = namesIn(folder).sort();
  const pyproject = readParsed<Pyproject>(`${folder}/pyproject.toml`, parse);
  const extras = TEST_EXTRAS.filter((name) => Object.hasOwn(pyproject.project?.['optional-dependencies'] ?? {}, name));
  const withExtras = (command: string, flag: string) => [command, ...extras.map((name) => `${flag} ${name}`)].join(' ');
  if (names.includes('uv.lock')) {
    return { manager: 'uv', lockfiles: ['uv.lock'], command: withExtras('uv sync --frozen', '--extra') };
  }
  if (names.includes('poetry.lock')) {
    const command = withExtras('poetry install --no-interaction', '--extras');
    return { manager: 'poetry', lockfiles: ['poetry.lock'], command };
  }
  const requirements = names.filter((name) => REQUIREMENTS.test(name));
  const isPackage = pyproject.project || pyproject['build-system'] || names.includes('setup.py');
  const editable = isPackage ? [`-e ${quote(extras.length > 0 ? `.[${extras.join()}]` : '.')}`] : [];
  const words = [...requirements.map((name) => `-r ${name}`), ...editable];
  const command = `python3 -m pip install ${words.join(' ')}`;
  return words.length > 0 ? { manager: 'pip', lockfiles: requirements, command } : undefined;
};

/** For each language, the nearest install at or above each folder that a check runs in, as far up as `top`. */
export function findInstalls(goal: Goal, root: string, top: string): Install[] {
  const starts = checksOf(goal).flatMap(({ verify_command, cwd }) =>
    (verify_command ? stepsOf(verify_command) : []).map((step) => join(root, cwd, step.cwd)),
  );
  const installs = new Map<string, Install>();
  for (const [language, find] of [
    ['node', findNodeInstall],
    ['python', findPythonInstall],
  ] as const) {
    for (const start of new Set(starts)) {
      const found: Install[] = [];
      for (let at = start; isUnder(top, at) && at !== '/'; at = posix.dirname(at)) {
        const install = find(at);
        const folder = relative(root, at) || '.';
        const enter = folder === '.' ? '' : `cd ${quote(folder)} && `;
        if (install) found.push({ ...install, language, folder, command: enter + install.command });
      }
      // A member of a uv workspace looks like a pip project, and its lockfile is further up.
      const install = found.find(({ manager }) => manager !== 'pip') ?? found[0];
      if (install) installs.set(install.command, install);
    }
  }
  return [...installs.values()];
}

/** The commands that would install what the goal's checks need, for a goal that was given no `setup`. */
export async function findSetup(goal: Goal, root: string, env: Env): Promise<string[]> {
  return goal.setup ? [] : findInstalls(goal, root, await topOf(root, env)).map(({ command }) => command);
}
