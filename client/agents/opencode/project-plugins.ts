import { existsSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { readTextFile } from '../../../shared/project/json-file.ts';

/**
 * OpenCode never asks about trust, so to have opened it in a checkout is the user's approval. It leaves this file
 * there if the project has an `.opencode` folder.
 */
export const wasOpenedIn = (root: string): boolean => existsSync(`${root}/.opencode/.gitignore`);

/** A file that brings in a plugin of the repository's. OpenCode runs those even when told to skip a project's settings. */
export function findPlugin(folder: string): string | undefined {
  const options = { cwd: folder, ignore: '.opencode/plugins/goald.js' };
  const namesPlugins = (file: string) => /"plugins?"\s*:/.test(readTextFile(`${folder}/${file}`) ?? '');
  return (
    globSync('.opencode/{plugin,plugins}/*.{js,ts}', options)[0] ??
    globSync(['opencode.json{,c}', '.opencode/opencode.json{,c}'], options).find(namesPlugins)
  );
}
