import { posix } from 'node:path';
import { leadsOut } from '../../../shared/relative-path.ts';
import { readText, stampOf } from '../disk.ts';
import type { Aspect, Tree } from '../types.ts';
import { planFor, recipesOf } from './makefile.ts';

export interface BuildFile {
  path: string;
  aspects: Aspect[];
  /** Where its recipes run. */
  cwd: string;
  recipes: string[];
}

const NAMES = { make: ['GNUmakefile', 'makefile', 'Makefile'], just: ['justfile', 'Justfile', '.justfile'] };
const FOLDER_FLAG = /^(-C|--directory)$/;
const FILE_FLAG = /^(-f|--file|--justfile)$/;

/** The files that a `make` or `just` command reads or would read if they existed, and the recipes that it runs. */
export function buildFilesOf(tree: Tree, cwd: string, program: string, args: string[]): BuildFile[] {
  const isJust = program === 'just';
  if (!isJust && program !== 'make' && program !== 'gmake') return [];
  const words = args.flatMap((word) => /^(-[Cf]|--\w+(?==))=?(.+)/.exec(word)?.slice(1) ?? word);
  const option = (flag: RegExp) => words.find((_, at) => flag.test(words[at - 1] ?? ''));
  const [folder, named] = [option(FOLDER_FLAG), option(FILE_FLAG)];
  const given = words.filter((word) => !/^-|=|^\d+$/.test(word) && word !== folder && word !== named);
  const goals = given.length > 0 ? given : [''];
  const start = posix.join(cwd, folder ?? '.');
  // just looks for its file in the folders above too.
  const folders = isJust ? [start, posix.join(start, '..'), '.'] : [start];
  const paths = folders.flatMap((each) =>
    (named ? [named] : NAMES[isJust ? 'just' : 'make']).map((name) => posix.join(each, name)),
  );
  const listed = paths.filter((path) => tree.files.has(path)).map((path) => path.toLowerCase());
  // Where letter case is ignored, 'makefile' finds Makefile a second time.
  const isAlias = (path: string) =>
    !tree.files.has(path) && listed.includes(path.toLowerCase()) && stampOf(tree.root, path);
  const plan = (path: string, wanted: string[]) => planFor(readText(tree.root, path) ?? '', wanted, isJust);

  return paths
    .filter((path) => !leadsOut(path) && !isAlias(path))
    .flatMap((path): BuildFile[] => {
      const own = plan(path, goals);
      const cwd = isJust ? posix.dirname(path) : start;
      const included = own.preamble
        .flatMap((line) => /^(?:-?include|import) (.*)/.exec(line)?.[1]?.match(/[^ '"]+/g) ?? [])
        .map((name) => posix.join(cwd, name))
        .filter((name) => !/\.(d|env)$/.test(name) && !leadsOut(name));
      return [
        { path, cwd, aspects: goals.map((goal) => `target:${goal}` as const), recipes: recipesOf(own) },
        ...included.map(
          (name): BuildFile => ({ path: name, cwd, aspects: ['whole'], recipes: recipesOf(plan(name, ['$(all)'])) }),
        ),
      ];
    });
}
