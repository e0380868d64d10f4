import fs from 'node:fs';
import { join, relative } from 'node:path';
import type { Goal } from '../../../shared/goal/schema.ts';
import { statOf } from '../../../shared/project/file-version.ts';
import type { Env } from '../../../shared/project/paths.ts';
import { removeAll } from '../../../shared/project/remove-all.ts';
import { borrow, findInstalled, type Installed } from './borrowing.ts';
import { prepareCargo } from './cargo.ts';
import { copyIgnored, type Target } from './checkout.ts';
import { environmentInCopy } from './environment.ts';
import { isUnder, type Move, movedText } from './files.ts';
import { findInstalls, type Install } from './installs.ts';
import {
  activeVirtualenv,
  hasPython,
  isPythonManifest,
  withCopyImportedFirst,
  withoutVirtualenvs,
  withVirtualenv,
} from './python.ts';

export interface Needs extends Target {
  goal: Goal;
  /** The copy's files, from its top. */
  paths: string[];
  /** A folder beside the copy's tree, for what must not be in it. */
  spare: string;
  /** Whether the tree should show that it works with nothing of the user's install. */
  isClean: boolean;
  /** Throws if the command fails. */
  runSetup(command: string, cwd: string, env: Env): Promise<void>;
}

const PYTHON_INSTALLER = /\b(pip3?|uv|poetry|pipenv|pdm|hatch)\b/;
/** An editable install writes such a module among the sources, and the package imports it. */
const VERSION_MODULE = /^_*version_*\.py$/;

const textOf = (file: string) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8').replaceAll('\r\n', '\n') : '');

/** Whether the installed folder is one that the install would make. */
function comesFrom(installed: Installed, { language, folder }: Install, { root, top }: Needs): boolean {
  const isOutside = !isUnder(top.from, installed.from);
  return installed.language === language && (isOutside || isUnder(join(root.to, folder), installed.to));
}

/** Whether the install must be made afresh, since the user's own would not stand for it. */
function mustRun(install: Install, installed: Installed[], needs: Needs): boolean {
  const { root, isClean } = needs;
  const [from, to] = [join(root.from, install.folder), join(root.to, install.folder)];
  if (install.lockfiles.some((name) => textOf(`${from}/${name}`) !== textOf(`${to}/${name}`))) return true;
  const canBorrow = installed.some((each) => comesFrom(each, install, needs));
  // pip has no lockfile, so its command may miss what the user installed by hand, in a virtualenv or outside one.
  return install.manager === 'pip' ? isClean && !canBorrow : isClean || !canBorrow;
}

/** The user's installed folders. The active virtualenv is the first, wherever it is. */
function installedOf({ root, top, paths, spare, env }: Needs): Installed[] {
  const installed = findInstalled(top, paths, relative(top.from, root.from));
  const active = activeVirtualenv(env);
  if (!active || !hasPython(paths)) return installed;
  const inProject = installed.find(({ from }) => fs.realpathSync(from) === fs.realpathSync(active));
  const first: Installed = { language: 'python', from: active, to: inProject?.to ?? `${spare}/venv` };
  return [first, ...installed.filter((each) => each !== inProject)];
}

/**
 * Makes an empty virtualenv in place of the user's, of the same Python, and gives the environment that uses it.
 * A user with none works with the system's packages, so then it sees those.
 */
async function withOwnVirtualenv(env: Env, command: string, folder: string, usual: Move | undefined, needs: Needs) {
  const own = usual?.to ?? join(needs.root.to, folder, '.venv');
  const python = usual ? fs.realpathSync(`${usual.from}/bin/python`) : 'python3';
  const option = /\b(uv|poetry)\b/.test(command) ? '--without-pip ' : usual ? '' : '--system-site-packages ';
  const variables = { ...env, PYTHON: python, VIRTUAL_ENV: own };
  await needs.runSetup(`"$PYTHON" -m venv ${option}"$VIRTUAL_ENV"`, needs.root.to, variables);
  fs.writeFileSync(`${own}/.gitignore`, '*\n');
  return withVirtualenv(env, own);
}

async function runGivenSetup(setup: string, virtualenvs: Installed[], given: Env, needs: Needs): Promise<Env> {
  const isPython = virtualenvs.length > 0 || PYTHON_INSTALLER.test(setup) || needs.paths.some(isPythonManifest);
  const env = isPython ? await withOwnVirtualenv(given, setup, '.', virtualenvs[0], needs) : given;
  await needs.runSetup(setup, needs.root.to, env);
  return env;
}

async function runInstall(install: Install, virtualenvs: Installed[], given: Env, needs: Needs): Promise<Env> {
  const { manager, language, folder, command } = install;
  const usual = virtualenvs.find((each) => comesFrom(each, install, needs));
  let env = given;
  // uv makes its own, with the Python that the project asks for.
  if (manager === 'uv') env = withVirtualenv(env, join(needs.root.to, folder, '.venv'));
  else if (language === 'python') env = await withOwnVirtualenv(env, command, folder, usual, needs);
  await needs.runSetup(command, needs.root.to, env);
  return env;
}

/** Borrows or installs what the copy's checks need. Gives their environment, and the folders that were moved. */
export async function provideDependencies(needs: Needs): Promise<{ env: Env; moves: Move[] }> {
  const { goal, root, top, paths, spare, signal } = needs;
  const installed = installedOf(needs);
  const approved = findInstalls(goal, root.to, top.to).filter(({ command }) => goal.found_setup.includes(command));
  const installs = goal.setup ? [] : approved.filter((install) => mustRun(install, installed, needs));
  const moves = [...installed, top];
  for (const { to, language } of installed) {
    // As a link, or as a virtualenv that git does not ignore, it would carry an install into the user's own folder.
    if (language === 'python' || statOf(to)?.isSymbolicLink()) await removeAll(to);
  }
  for (const each of goal.setup ? [] : installed) {
    if (!installs.some((install) => comesFrom(each, install, needs))) await borrow(each, moves, signal);
  }

  const virtualenvs = installed.filter(({ language }) => language === 'python');
  const usersOwn = virtualenvs.map(({ from }) => from);
  let env = withoutVirtualenvs(environmentInCopy(needs.env, moves, paths), usersOwn, spare);
  env = { ...env, ...(await prepareCargo(needs, paths)) };
  if (goal.setup) env = await runGivenSetup(movedText(goal.setup, moves), virtualenvs, env, needs);
  for (const install of installs) env = await runInstall(install, virtualenvs, env, needs);
  if (!hasPython(paths)) return { env, moves };
  await copyIgnored(needs, paths, VERSION_MODULE);
  return { env: await withCopyImportedFirst(env, needs), moves };
}
