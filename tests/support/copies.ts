import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import fs from 'node:fs';
import type { Copy } from '../../daemon/workspace/copies/scratch-copies.ts';
import type { Project } from './project.ts';

/** Every file and link under a folder, with its mode and content. */
export function contentOf(folder: string, skips = /^$/, prefix = ''): Record<string, string> {
  const entries = fs.readdirSync(folder).flatMap((name) => {
    const [file, path] = [`${folder}/${name}`, prefix + name];
    const stats = fs.lstatSync(file);
    if (skips.test(path)) return [];
    if (stats.isDirectory()) return Object.entries(contentOf(file, skips, `${path}/`));
    if (stats.isSymbolicLink()) return [[path, `-> ${fs.readlinkSync(file)}`]];
    return [[path, `${stats.mode.toString(8)} ${hash('sha1', fs.readFileSync(file))}`]];
  });
  return Object.fromEntries(entries);
}

/** Runs a shell line in a copy, as a check would be run. */
export const runIn = (copy: Copy, line: string) =>
  execFileSync('sh', ['-c', line], { cwd: copy.root, env: copy.env, encoding: 'utf8', stdio: 'pipe' }).trim();

export async function withCopy<Result>(project: Project, work: (copy: Copy) => Promise<Result>) {
  const request = { goal: await project.goal(), env: project.env, signal: new AbortController().signal };
  return project.copies().use(request, work);
}

/** Saves the project's tree as it is now, and gives it as the source of a checkout. */
export async function saveTree(project: Project) {
  const [{ id }, tree] = [await project.goal(), await project.scan()];
  return { saved: await project.savedTrees().save(id, tree, project.scannedFiles(tree)) };
}
