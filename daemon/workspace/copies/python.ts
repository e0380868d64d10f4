import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { runProcess } from '../../../shared/process.ts';
import type { Env } from '../../../shared/project/paths.ts';
import type { Target } from './checkout.ts';
import { isUnder, movedPath } from './files.ts';

const MANIFEST = /^(pyproject\.toml|setup\.(py|cfg)|.*requirements.*\.txt|Pipfile)$/;
const INSTALLERS = ['uv', 'uvx', 'poetry', 'pipenv', 'pdm', 'hatch'];
const PROBE_MS = 10_000;
/** Prints the folders that Python imports from: its path, and what setuptools' editable installs add by a finder. */
const PRINT_IMPORT_FOLDERS = `
import os, sys
maps = [getattr(m, "MAPPING", {}) for n, m in list(sys.modules.items()) if n.startswith("__editable__")]
print("\\n".join(sys.path + [os.path.dirname(p) for m in maps for p in m.values()]))`;

export const isVirtualenv = (folder: string): boolean => fs.existsSync(`${folder}/pyvenv.cfg`);
export const isPythonManifest = (path: string): boolean => MANIFEST.test(basename(path));
export const hasPython = (paths: string[]) => paths.some((path) => path.endsWith('.py') || isPythonManifest(path));

/** The virtualenv that the environment names, or else the one that its Python comes from. */
export function activeVirtualenv(env: Env): string | undefined {
  const bin = env.PATH?.split(':').find((folder) => folder.startsWith('/') && fs.existsSync(`${folder}/python3`));
  return [env.VIRTUAL_ENV, bin && dirname(bin)].find((folder) => folder && isVirtualenv(folder))?.replace(/\/$/, '');
}

export const withVirtualenv = (env: Env, folder: string): Env => ({
  ...env,
  VIRTUAL_ENV: folder,
  PATH: `${folder}/bin:${env.PATH}`,
});

/**
 * Takes the user's virtualenvs off the PATH, since their `pytest` would import the project, not the copy.
 * Installers that live in one stay within reach, through links in `spare`.
 */
export function withoutVirtualenvs(env: Env, virtualenvs: string[], spare: string): Env {
  const real = virtualenvs.map((folder) => fs.realpathSync(folder));
  const folders = env.PATH?.split(':').map((folder) => {
    if (!isVirtualenv(dirname(folder)) || !real.includes(fs.realpathSync(dirname(folder)))) return folder;
    for (const name of INSTALLERS) {
      if (fs.existsSync(join(folder, name)) && !fs.existsSync(join(spare, name))) {
        fs.symlinkSync(join(folder, name), join(spare, name));
      }
    }
    return spare;
  });
  return { ...env, PATH: folders?.join(':') };
}

/** An editable install in conda's or the system's Python cannot be copied, so the copy's folders are put ahead of it. */
export async function withCopyImportedFirst(env: Env, { top, signal }: Target): Promise<Env> {
  const output: Buffer[] = [];
  // That Python is asked even if the copy has a virtualenv, since a `pytest` which is missing there is found outside.
  const outside = env.PATH?.split(':').filter((folder) => !isVirtualenv(dirname(folder)));
  await runProcess(['python3', '-B', '-c', PRINT_IMPORT_FOLDERS], {
    cwd: top.to,
    env: { ...env, PATH: outside?.join(':') },
    signal: AbortSignal.any([signal, AbortSignal.timeout(PROBE_MS)]),
    onStdout: (chunk) => output.push(chunk),
    onStderr: () => {},
  });
  const folders = Buffer.concat(output).toString().split('\n');
  const inProject = folders.filter((folder) => folder.startsWith('/') && isUnder(top.from, folder));
  const moved = [...new Set(inProject)].map((folder) => movedPath(folder, [top]));
  return moved.length > 0 ? { ...env, PYTHONPATH: [env.PYTHONPATH, ...moved].filter(Boolean).join(':') } : env;
}
