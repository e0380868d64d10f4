import type { Env } from '../../../shared/project/paths.ts';
import { type Move, movedPath, movedText } from './files.ts';

/** These say where the user's tools and their caches are, which may be under the project if that is the home folder. */
const KEPT = /^(PATH|HOME|TMPDIR|XDG_\w+|\w+_HOME|GO(PATH|ROOT|CACHE|MODCACHE))$/;
/** These would send an install or a build to a folder of the user's. */
const DROPPED = /^(UV_(PROJECT_ENVIRONMENT|SYSTEM_PYTHON)|PIP_(TARGET|PREFIX|USER)|CARGO_BUILD_(TARGET|BUILD)_DIR)$/;

const OWN_INSTALLS = {
  PIP_REQUIRE_VIRTUALENV: '1',
  POETRY_VIRTUALENVS_IN_PROJECT: 'true',
  PIPENV_VENV_IN_PROJECT: '1',
  // By default uv and pnpm make hard links to their caches, and the user's install shares those files.
  UV_LINK_MODE: 'copy',
};
const OWN_PNPM_FILES = {
  npm_config_package_import_method: 'clone-or-copy',
  pnpm_config_package_import_method: 'clone-or-copy',
};

/** The checks' environment, with each path into the project or a borrowed folder leading into the copy. */
export function environmentInCopy(env: Env, moves: Move[], paths: string[]): Env {
  const entries = Object.entries(env)
    .filter(([name]) => !DROPPED.test(name))
    .map(([name, value]) => [name, value && !KEPT.test(name) ? movedText(value, moves) : value]);
  const folders = env.PATH?.split(':').flatMap((folder) => {
    const moved = folder.startsWith('/') ? movedPath(folder, moves) : folder;
    // An ignored folder of tools is not in the copy, and its programs are still needed.
    return moved === folder || folder.endsWith('/node_modules/.bin') ? [moved] : [moved, folder];
  });
  // Only for pnpm, since npm warns of settings that it does not know.
  const pnpm = paths.some((path) => /(^|\/)pnpm-(lock|workspace)\.yaml$/.test(path)) && OWN_PNPM_FILES;
  return { ...Object.fromEntries(entries), ...OWN_INSTALLS, ...pnpm, PATH: folders?.join(':') };
}
