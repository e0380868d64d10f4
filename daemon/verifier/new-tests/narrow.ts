import { posix } from 'node:path';
import type { Criterion } from '../../../shared/goal/schema.ts';
import { leadsOut } from '../../../shared/relative-path.ts';
import { shellWord } from '../../../shared/shell/quote.ts';
import { planCommand, textOf } from '../../../shared/shell/steps.ts';
import { programName, withoutWrappers } from '../../../shared/shell/wrappers.ts';
import { PackageScripts } from '../../integrity/scope/package-scripts.ts';
import type { Tree } from '../../integrity/types.ts';

/** The runners that take test files as arguments, and which files are theirs. */
const TAKES_FILES: [runner: RegExp, files: RegExp][] = [
  [/^(pytest|py\.test)( |$)/, /\.py$/],
  [/^(vitest|jest|mocha)( |$)|^(node|tsx) .*--test( |$)/, /\.[cm]?[jt]sx?$/],
  [/^rspec( |$)/, /\.rb$/],
];

const onlyStep = (line: string) => {
  const steps = planCommand(line);
  return steps?.length === 1 && !steps[0]?.negated ? steps[0] : undefined;
};

/** The files that lie under a folder, by their paths from there. */
const seenFrom = (folder: string, files: string[]) =>
  files.map((path) => posix.relative(`/${folder}`, `/${path}`)).filter((path) => !leadsOut(path));

/** The files among `paths` that the runner would be given, if it takes files and has been given none. */
function filesFor(argv: string[], paths: string[]): string[] {
  const [program, ...args] = withoutWrappers(argv);
  const [, isOwn] = TAKES_FILES.find(([runner]) => runner.test([programName(program), ...args].join(' '))) ?? [];
  const hasFiles = args.some((word) => !word.startsWith('-') && word !== 'run');
  return isOwn && !hasFiles ? paths.filter((path) => isOwn.test(path)) : [];
}

/** The arguments that make a command run only these test files. Undefined where goald does not know how. */
function narrowedWords(argv: string[], cwd: string, testFiles: string[], tree: Tree): string[] | undefined {
  const [program = '', ...args] = argv;
  const paths = seenFrom(cwd, testFiles);
  if (paths.length === 0) return undefined;
  if (program === 'go' && args[0] === 'test' && args.includes('./...')) {
    const packages = new Set(paths.filter((path) => path.endsWith('.go')).map((path) => `./${posix.dirname(path)}`));
    return packages.size > 0 ? argv.flatMap((word) => (word === './...' ? [...packages] : word)) : undefined;
  }
  if (program === 'cargo' && args.join(' ') === 'test' && paths.every((path) => /^tests\/[\w-]+\.rs$/.test(path))) {
    return [...argv, ...paths.flatMap((path) => ['--test', posix.basename(path, '.rs')])];
  }
  // A folder that the runner was given makes way for the files in it.
  const isFolder = (word: string, at: number) =>
    !/^--(?!test$)[\w-]+$/.test(argv[at - 1] ?? '') && paths.every((path) => path.startsWith(posix.join(word, '/')));
  const rest = argv.filter((word, at) => at === 0 || !word || !isFolder(word, at));
  const inFolder = rest.length < argv.length ? filesFor(rest, paths) : [];
  if (inFolder.length > 0) return [...rest, ...inFolder];
  const scripts = new PackageScripts(tree).runBy(cwd, program, args).filter(({ text }) => text);
  const [script] = scripts;
  const isOnlyScript = scripts.length === 1 && /^(npm|pnpm|yarn)$/.test(program) && !args.includes('--');
  const runner = script ? isOnlyScript && onlyStep(script.text ?? '')?.words.map(textOf) : argv;
  const files = runner ? filesFor(runner, script ? seenFrom(posix.dirname(script.manifest), testFiles) : paths) : [];
  return files.length > 0 ? [...argv, ...(program === 'npm' ? ['--'] : []), ...files] : undefined;
}

/** The check, changed to run only the files that hold new tests. Undefined if the whole of it must run. */
export function narrowedTo(testFiles: string[], check: Criterion, tree: Tree): Criterion | undefined {
  const step = onlyStep(check.verify_command ?? '');
  if (!step || step.words.some((word) => typeof word !== 'string')) return undefined;
  const cwd = posix.join(check.cwd, step.cwd);
  const words = narrowedWords(step.words.map(textOf), cwd, testFiles, tree);
  if (!words) return undefined;
  const variables = Object.entries(step.env).map(([name, value]) => `${name}=${shellWord(value)}`);
  const command = [...variables, ...words.map(shellWord)].join(' ');
  return { ...check, verify_command: step.cwd ? `cd ${shellWord(step.cwd)} && ${command}` : command };
}
