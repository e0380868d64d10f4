import fs from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import type { Goal } from '../../../shared/goal/schema.ts';
import { statOf } from '../../../shared/project/file-version.ts';
import type { Env } from '../../../shared/project/paths.ts';
import { activeVirtualenv, borrow, findInstalled, type Installed, isPythonManifest } from './borrowing.ts';
import type { Target } from './checkout.ts';
import { movedEnvironment, withoutVirtualenvs, withVirtualenv } from './environment.ts';
import { isUnder } from './files.ts';
import { findInstalls, type Install } from './installs.ts';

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

const PYTHON_INSTALLER = /\b(pip3?|python[\d.]*|uv|poetry|pipenv|pdm|hatch)\b/;

const textOf = (file: string) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8').replaceAll('\r\n', '\n') : '');

/** Whether the install must be made afresh, since the user's own would not stand for it. */
function mustRun({ manager, language, folder, lockfiles }: Install, installed: Installed[], needs: Needs): boolean {
  const { root, isClean } = needs;
  const [from, to] = [join(root.from, folder), join(root.to, folder)];
  if (lockfiles.some((name) => textOf(`${from}/${name}`) !== textOf(`${to}/${name}`))) return true;
  // pip has no lockfile, so its command may miss what the user installed by hand, in a virtualenv or outside one.
  if (manager === 'pip') return false;
  return isClean || !installed.some((each) => serves(each, { language, folder }, needs));
}

function serves(installed: Installed, install: Pick<Install, 'language' | 'folder'>, { root, top }: Needs): boolean {
  const isOutside = !isUnder(top.from, installed.from);
  return installed.language === install.language && (isOutside || isUnder(join(root.to, install.folder), installed.to));
}

/** The user's installed folders, with the active virtualenv among them wherever it is. */
function installedOf({ root, top, paths, spare, env }: Needs): Installed[] {
  const installed = findInstalled(top, paths, relative(top.from, root.from));
  const active = activeVirtualenv(env);
  const isPython = paths.some((path) => path.endsWith('.py') || isPythonManifest(path));
  if (!active || !isPython || installed.some(({ from }) => from === active)) return installed;
  return [...installed, { language: 'python', from: active, to: `${spare}/venv` }];
}

/** Makes an empty virtualenv where the user has theirs, of the same Python, and gives the environment that uses it. */
async function ownVirtualenv(folder: string, usual: Installed | undefined, hasPip: boolean, env: Env, needs: Needs) {
  const own = usual?.to ?? join(needs.root.to, folder, '.venv');
  const python = usual ? fs.realpathSync(`${usual.from}/bin/python`) : 'python3';
  const command = `"$GOALD_PYTHON" -m venv ${hasPip ? '' : '--without-pip '}"$VIRTUAL_ENV"`;
  await needs.runSetup(command, needs.root.to, { ...env, GOALD_PYTHON: python, VIRTUAL_ENV: own });
  fs.writeFileSync(`${own}/.gitignore`, '*\n');
  return withVirtualenv(env, own);
}

/** Cargo must build inside the copy, whatever the user's settings say. */
function cargoEnvironment({ top, paths }: Needs): Env {
  const [manifest] = paths.filter((path) => basename(path) === 'Cargo.toml').sort((a, b) => a.length - b.length);
  return { CARGO_TARGET_DIR: manifest && join(top.to, dirname(manifest), 'target') };
}

/** Borrows or installs what the copy's checks need, and gives their environment. */
export async function provideDependencies(needs: Needs): Promise<Env> {
  const { goal, root, top, paths, spare, signal, runSetup } = needs;
  const installed = installedOf(needs);
  // A link in the tree would carry an install into the user's own folder.
  for (const { to } of installed) if (statOf(to)?.isSymbolicLink()) fs.rmSync(to);
  const approved = findInstalls(goal, root.to, top.to).filter(({ command }) => goal.found_setup.includes(command));
  const installs = goal.setup ? [] : approved.filter((install) => mustRun(install, installed, needs));
  const moves = [...installed, top];
  for (const each of goal.setup ? [] : installed) {
    if (!installs.some((install) => serves(each, install, needs))) await borrow(each, moves, signal);
  }

  const virtualenvs = installed.filter(({ language }) => language === 'python');
  const usersOwn = virtualenvs.map(({ from }) => from);
  let env = withoutVirtualenvs(movedEnvironment(needs.env, moves), usersOwn, spare);
  env = { ...env, ...cargoEnvironment(needs), PIP_REQUIRE_VIRTUALENV: '1' };
  if (goal.setup) {
    if (virtualenvs.length > 0 || PYTHON_INSTALLER.test(goal.setup) || paths.some(isPythonManifest)) {
      const usual = virtualenvs.find(({ from }) => from === activeVirtualenv(needs.env)) ?? virtualenvs[0];
      env = await ownVirtualenv('.', usual, !/\b(uv|poetry)\b/.test(goal.setup), env, needs);
    }
    await runSetup(goal.setup, root.to, env);
  }
  for (const install of installs) {
    const { manager, language, folder, command } = install;
    if (manager === 'uv') env = withVirtualenv(env, join(root.to, folder, '.venv'));
    else if (language === 'python') {
      const usual = virtualenvs.find((each) => serves(each, install, needs));
      env = await ownVirtualenv(folder, usual, manager === 'pip', env, needs);
    }
    await runSetup(command, root.to, env);
  }
  return env;
}
