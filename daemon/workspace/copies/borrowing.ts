import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { statOf } from '../../../shared/project/file-version.ts';
import { copyAll, type Move, movedText, namesIn } from './files.ts';
import { isPythonManifest, isVirtualenv } from './python.ts';

/** An installed folder of the user's. It is copied, never linked, since a check could write through a link. */
export interface Installed extends Move {
  language: 'node' | 'python' | 'other';
}

/** Tools keep results for the project's own sources here, and a stale one could decide a check. */
const BUILD_CACHE = /\/node_modules\/\.(cache|vite|vite-temp|vitest|tmp)$/;
/** Launchers, editable installs and pnpm's records: the installed files that name folders by their full path. */
const NAMES_FOLDERS =
  /\/node_modules\/(\.bin\/[^/]+|\.modules\.yaml|\.pnpm-workspace-state[^/]*)$|\/site-packages\/([^/]+\.(pth|egg-link)|_+editable[^/]*\.py|[^/]+\/direct_url\.json)$/;
const MAX_LAUNCHER_BYTES = 2 ** 20;

const INSTALLED_BESIDE: Record<string, [string, Installed['language']]> = {
  'package.json': ['node_modules', 'node'],
  'composer.json': ['vendor', 'other'],
  Gemfile: ['vendor', 'other'],
  'go.mod': ['vendor', 'other'],
};

/** The user's installed folders that lie beside a manifest of the copied tree. */
export function findInstalled(top: Move, paths: string[], root: string): Installed[] {
  const found = new Map<string, Installed['language']>([[join(root, 'node_modules'), 'node']]);
  const pythonFolders = new Set([root]);
  for (const path of paths) {
    const name = basename(path);
    const beside = Object.hasOwn(INSTALLED_BESIDE, name) && INSTALLED_BESIDE[name];
    if (beside) found.set(join(dirname(path), beside[0]), beside[1]);
    if (isPythonManifest(path)) pythonFolders.add(dirname(path));
  }
  for (const folder of pythonFolders) {
    for (const name of namesIn(join(top.from, folder))) {
      if (isVirtualenv(join(top.from, folder, name))) found.set(join(folder, name), 'python');
    }
  }
  return [...found]
    .map(([path, language]) => ({ language, from: join(top.from, path), to: join(top.to, path) }))
    .filter(({ from }) => fs.existsSync(from));
}

function repoint(file: string, moves: Move[]): void {
  const stats = statOf(file);
  if (!stats?.isFile() || stats.size > MAX_LAUNCHER_BYTES) return;
  const content = fs.readFileSync(file);
  if (content.includes(0)) return;
  const text = movedText(content.toString(), moves);
  if (text === content.toString()) return;
  fs.rmSync(file);
  fs.writeFileSync(file, text, { mode: stats.mode });
}

/** Copies an installed folder, and points its workspace links, editable installs and launchers into the copy. */
export async function borrow({ from, to, language }: Installed, moves: Move[], signal: AbortSignal): Promise<void> {
  // A vendor folder that the tree has is part of it, and must not gain another tree's files.
  if (language === 'other' && fs.existsSync(to)) return;
  const real = fs.realpathSync(from);
  const allMoves = [{ from: real, to }, ...moves];
  const toRepoint: string[] = [];
  const skips = (path: string) => {
    const copied = to + path.slice(real.length);
    const isLauncher = language === 'python' && dirname(copied) === `${to}/bin`;
    if (isLauncher || NAMES_FOLDERS.test(copied)) toRepoint.push(copied);
    return BUILD_CACHE.test(copied);
  };
  await copyAll({ from: real, to }, { moves: allMoves, signal, skips, keepsTimes: true });
  for (const file of toRepoint) repoint(file, allMoves);
}
