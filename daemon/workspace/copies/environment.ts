import { existsSync, symlinkSync } from 'node:fs';
import type { Env } from '../../../shared/project/paths.ts';
import { type Move, movedPath, movedText } from './files.ts';

/** These say where the user's tools and their caches are, which may be under the project if that is the home folder. */
const KEPT = /^(PATH|HOME|TMPDIR|XDG_\w+|\w+_HOME|GO(PATH|ROOT|CACHE|MODCACHE))$/;
/** These would send an install or a build to a folder of the user's. */
const DROPPED = /^(UV_PROJECT_ENVIRONMENT|PIP_(TARGET|PREFIX|USER)|CARGO_BUILD_(TARGET|BUILD)_DIR|OLDPWD)$/;
const INSTALLERS = ['uv', 'uvx', 'poetry', 'pipenv', 'pdm', 'hatch'];

/** The checks' environment, with each path into the project or a borrowed folder leading into the copy. */
export function movedEnvironment(env: Env, moves: Move[]): Env {
  const entries = Object.entries(env)
    .filter(([name]) => !DROPPED.test(name))
    .map(([name, value]) => [name, value && !KEPT.test(name) ? movedText(value, moves) : value]);
  const folders = env.PATH?.split(':').flatMap((folder) => {
    const moved = folder.startsWith('/') ? movedPath(folder, moves) : folder;
    // An ignored folder of tools is not in the copy, and its programs are still needed.
    return moved === folder || folder.endsWith('/node_modules/.bin') ? [moved] : [moved, folder];
  });
  return { ...Object.fromEntries(entries), PATH: folders?.join(':') };
}

/**
 * Takes the user's virtualenvs off the PATH, since their `pytest` would import the project, not the copy.
 * Installers that live in one stay within reach, through links in `spare`.
 */
export function withoutVirtualenvs(env: Env, virtualenvs: string[], spare: string): Env {
  const bins = virtualenvs.map((folder) => `${folder}/bin`);
  const folders = env.PATH?.split(':').map((folder) => {
    if (!bins.includes(folder.replace(/\/$/, ''))) return folder;
    for (const name of INSTALLERS) {
      if (existsSync(`${folder}/${name}`) && !existsSync(`${spare}/${name}`)) {
        symlinkSync(`${folder}/${name}`, `${spare}/${name}`);
      }
    }
    return spare;
  });
  return { ...env, PATH: folders?.join(':') };
}

export const withVirtualenv = (env: Env, folder: string): Env => ({
  ...env,
  VIRTUAL_ENV: folder,
  PATH: `${folder}/bin:${env.PATH}`,
});
