import { git } from '../../../shared/git.ts';
import { readText } from '../disk.ts';
import { roleOf } from '../scope/conventions.ts';
import { IDIOMS } from '../syntax/idioms/idioms.ts';
import type { Unit } from '../syntax/outline.ts';
import { withSourceFile } from '../syntax/parser.ts';
import { tokensOf } from '../syntax/statement.ts';
import type { Project } from '../types.ts';
import { namesIn } from './names.ts';
import type { TestFile } from './types.ts';

const MAX_RENAMES = 20;
const MAX_FILES_READ = 20;
const NAME = /^[\p{L}_$][\p{L}\p{N}_$]*$/u;

/** Pairs of an old name and a new one, where the tests seem to have followed a rename in the code under test. */
export function suspectedRenames(files: TestFile[]): [old: string, now: string][] {
  const wordsOf = (side: 'before' | 'after') => {
    const words = new Set<string>();
    for (const { statement } of files.flatMap((file) => file[side] ?? []))
      for (const { text } of tokensOf(statement.parts)) words.add(text);
    return words;
  };
  const [before, after] = [wordsOf('before'), wordsOf('after')];
  const isGone = (word: string) => !after.has(word) && NAME.test(word);
  const isNew = (word: string) => !before.has(word) && NAME.test(word);
  const having = (units: Unit[] = [], fits: (word: string) => boolean) =>
    units
      .filter(({ kind }) => kind !== 'import')
      .flatMap(({ statement }) => {
        const words = tokensOf(statement.parts).map(({ text }) => text);
        if (!words.some(fits)) return [];
        const { bound } = namesIn(statement);
        // Each word is known by the two tokens before it and the one after, which additions to a test leave alone.
        return words.flatMap((word, at) =>
          fits(word) && !bound.has(word) ? [{ word, place: `${words[at - 2]} ${words[at - 1]} ${words[at + 1]}` }] : [],
        );
      });

  const pairs = new Map<string, [string, string]>();
  for (const file of files) {
    const come = having(file.after, isNew);
    for (const old of having(file.before, isGone)) {
      for (const now of come) if (now.place === old.place) pairs.set(`${old.word} ${now.word}`, [old.word, now.word]);
      if (pairs.size > MAX_RENAMES) return [];
    }
  }
  return [...pairs.values()];
}

/**
 * The suspects that git bears out: the source declared the old name and no longer has it, and now declares the new one.
 * What such a name means was always up to the source, so following it gives an agent nothing that it did not have.
 */
export async function confirmedRenames(
  { root, startCommit }: Project,
  suspects: [string, string][],
): Promise<Map<string, string>> {
  if (!startCommit) return new Map();
  const run = async (...args: string[]) => (await git(root, process.env, args)) ?? '';
  const isSource = (path: string) => roleOf(path) === undefined || roleOf(path) === 'inline';
  const isDeclared = async (name: string, commit?: string) => {
    const found = await run('grep', '-lzwF', '-e', name, commit ?? '--untracked', '--');
    const paths = found.split('\0').map((path) => (commit ? path.slice(commit.length + 1) : path));
    for (const path of paths.filter((each) => each && isSource(each)).slice(0, MAX_FILES_READ)) {
      const text = commit ? await run('show', `${commit}:./${path}`) : readText(root, path);
      if (await declares(path, text ?? '', name)) return true;
    }
    return false;
  };

  const renames = new Map<string, string>();
  for (const [old, now] of suspects) {
    if (renames.has(old) || [...renames.values()].includes(now)) continue;
    if (!(await isDeclared(now)) || (await isDeclared(old))) continue;
    if ((await isDeclared(old, startCommit)) && !(await isDeclared(now, startCommit))) renames.set(old, now);
  }
  return renames;
}

const declares = (path: string, text: string, name: string) =>
  withSourceFile(path, text, (file) =>
    file.captures(IDIOMS[file.grammar]).some((capture) => capture.name === 'declares' && capture.node.text === name),
  ).catch(() => false);
