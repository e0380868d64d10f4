import { resolve } from 'node:path';
import { gitSync } from '../git.ts';
import { statOf } from '../project/file-version.ts';
import { readTextFile } from '../project/json-file.ts';
import type { Env, Paths } from '../project/paths.ts';
import { stashedAmong } from '../project/stash.ts';
import { namesBundle } from './bundles.ts';
import { describeOutdatedHooks } from './outdated.ts';
import { readRecord, type SetupRecord } from './record.ts';

/** The files that `init` wrote and that no longer connect their host, by what can be done about it. */
export interface LostFiles {
  /** Gone, and goald may write them again. */
  deleted: string[];
  /** Writing them again would make `git stash pop` fail. */
  stashed: string[];
  /** They hold something else now, or git tracks them, so only the user may change them. */
  changed: string[];
}

/** The hosts' files. git's exclude file is the only one with a label. */
export const hostFilesOf = (record: SetupRecord | undefined): string[] =>
  Object.entries(record?.files ?? {}).flatMap(([file, { additions }]) => (additions[0]?.label ? [] : file));

export function findLostFiles({ root }: Paths, env: Env, record: SetupRecord | undefined): LostFiles {
  const isGone = (file: string) => !statOf(resolve(root, file));
  const isEmptied = (file: string) => {
    if (!namesBundle(JSON.stringify(record?.files[file]?.additions))) return false;
    try {
      return !namesBundle(readTextFile(resolve(root, file)) ?? '');
    } catch {
      return true;
    }
  };
  const lost = hostFilesOf(record).filter((file) => isGone(file) || isEmptied(file));
  if (lost.length === 0) return { deleted: [], stashed: [], changed: [] };
  const stashed = stashedAmong(root, env, lost);
  const tracked = gitSync(root, env, ['--literal-pathspecs', 'ls-files', '-z', '--', ...lost])?.split('\0') ?? [];
  const rest = lost.filter((file) => !stashed.includes(file));
  const deleted = rest.filter((file) => isGone(file) && !tracked.includes(file));
  return { deleted, stashed, changed: rest.filter((file) => !deleted.includes(file)) };
}

/** For `status` with no daemon, which puts nothing back. */
export function lostFileProblems(paths: Paths, env: Env): string[] {
  const record = readRecord(paths);
  return [...describeLostFiles(findLostFiles(paths, env, record)), ...describeOutdatedHooks(record)];
}

export function describeLostFiles({ deleted, stashed, changed }: LostFiles): string[] {
  const missing = [...deleted, ...changed];
  return [
    stashed.length > 0 &&
      `A git stash holds goald's hooks (${stashed.join(', ')}), so the agent may not be held to the goal. \`git stash pop\` brings them back.`,
    missing.length > 0 &&
      `goald's hooks are missing from ${missing.join(', ')}, so the agent may not be held to the goal. \`goalctl init\` puts them back.`,
  ].flatMap((problem) => problem || []);
}
