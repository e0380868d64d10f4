import fs from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { refused } from '../../../shared/errors.ts';
import { withoutGitLocations } from '../../../shared/git-command.ts';
import { statOf } from '../../../shared/project/file-version.ts';
import type { Env } from '../../../shared/project/paths.ts';
import { removeAll } from '../../../shared/project/remove-all.ts';
import type { Snapshot } from '../tree.ts';
import {
  copyIgnored,
  copyIncluded,
  type Target,
  targetBetween,
  writeCommit,
  writeSaved,
  writeSnapshot,
} from './checkout.ts';
import { type Needs, provideDependencies } from './dependencies.ts';
import { isUnder, movedText } from './files.ts';
import { resolveCommit, topOf } from './repositories.ts';
import type { Place } from './saved-tree.ts';

/** A snapshot's files are read from the project as they are now. Scan again afterwards to know that none changed. */
export type Source = { saved: string } | { snapshot: Snapshot } | { rev: string };

export interface Copy {
  /** What stands for the project's root. */
  readonly root: string;
  /** The environment for checks in the copy. Read it after `checkout`. */
  readonly env: Env;
  /** Starts from an empty folder each time, so that nothing which a check wrote can decide the next result. */
  checkout(source: Source): Promise<void>;
  /** The command with each full path into the project, or into a borrowed folder, leading into the copy. */
  relocate(command: string): string;
  /** Replaces one file, or with no content deletes it. The path is from the root. */
  write(path: string, content: Buffer | undefined): Promise<void>;
}

export interface CopyOptions extends Pick<Needs, 'goal' | 'runSetup'> {
  projectRoot: string;
  /** An empty folder that the copy has to itself. */
  folder: string;
  env: Env;
  signal: AbortSignal;
  placeOf(savedTree: string): Place;
}

async function writeSource(target: Target, source: Source, { placeOf }: CopyOptions): Promise<string[]> {
  if ('saved' in source) return writeSaved(target, placeOf(source.saved));
  if ('snapshot' in source) return writeSnapshot(target, source.snapshot);
  const isCommitId = /^[\da-f]{40,}$/.test(source.rev);
  return writeCommit(target, isCommitId ? source.rev : await resolveCommit(target.root.from, source.rev, target.env));
}

function writeFile(root: string, path: string, content: Buffer | undefined): void {
  const file = join(root, path);
  let existing = dirname(file);
  while (!fs.existsSync(existing)) existing = dirname(existing);
  if (!isUnder(root, file) || !isUnder(root, fs.realpathSync(existing))) {
    throw refused(`${path} leads out of the scratch copy, so it was not written.`);
  }
  const before = statOf(file);
  // Removed first, since a link would carry the write to another file.
  fs.rmSync(file, { recursive: true, force: true });
  if (!content) return;
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.writeFileSync(file, content, { mode: before?.isFile() ? before.mode : undefined });
  // Python trusts its compiled file if the source has the same size, and was written in the same second.
  if (path.endsWith('.py')) fs.rmSync(`${dirname(file)}/__pycache__`, { recursive: true, force: true });
}

export async function openCopy(options: CopyOptions): Promise<Copy> {
  const { projectRoot, folder, goal, signal, runSetup } = options;
  const env = withoutGitLocations(options.env);
  const from = await topOf(projectRoot, env);
  const top = { from, to: `${folder}/tree/${basename(from) || 'root'}` };
  const root = { from: projectRoot, to: join(top.to, relative(from, projectRoot)) };
  const target = { root, top, env, signal };
  let moves = [top];
  const copy = {
    root: root.to,
    env,
    async checkout(source: Source) {
      const isClean = 'rev' in source;
      const spare = `${folder}/tools`;
      await Promise.all([removeAll(top.to), removeAll(spare)]);
      fs.mkdirSync(spare, { recursive: true });
      const paths = await writeSource(target, source, options);
      signal.throwIfAborted();
      // A run's agent may have edited the worktree's copies of these files.
      const usersOwn = isClean && goal.run && (await targetBetween(goal.run.checkout, root.to, env, signal));
      await copyIncluded(usersOwn || target, `${spare}/git`);
      if (!isClean) await copyIgnored(target, paths, /^\.env/);
      const ready = await provideDependencies({ ...target, goal, paths, spare, isClean, runSetup });
      copy.env = ready.env;
      moves = ready.moves;
    },
    relocate: (command: string) => movedText(command, moves),
    write: async (path: string, content: Buffer | undefined) => writeFile(root.to, path, content),
  };
  return copy;
}
