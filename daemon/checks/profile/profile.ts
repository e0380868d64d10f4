import { posix } from 'node:path';
import { leadsOut } from '../../../shared/relative-path.ts';
import { type Command, readShell, unquoted } from '../../../shared/shell/commands.ts';
import { onlyReads } from '../../../shared/shell/line.ts';
import { isNamedForTests, isWatcher, kindOf, rewritesFiles } from '../../../shared/shell/programs.ts';
import { programName, withoutWrappers } from '../../../shared/shell/wrappers.ts';
import { wordSet } from '../../../shared/text.ts';
import { readText } from '../../integrity/disk.ts';
import { buildFilesOf } from '../../integrity/scope/build-files.ts';
import { roleOf } from '../../integrity/scope/conventions.ts';
import { PackageScripts } from '../../integrity/scope/package-scripts.ts';
import { isShell } from '../../integrity/scope/script-or-program.ts';
import type { Tree } from '../../integrity/types.ts';
import { mayMoveHead } from '../../workspace/repository.ts';

/** One program that a line runs in the end. A `known` one is a linter, or only reads. */
export interface ProfiledStep {
  argv: string[];
  kind: 'test' | 'known' | 'unknown';
}

/** What a command line does, as far as it can be told by following its scripts without running them. */
export interface CommandProfile {
  /** It runs nothing but test runners, linters, type checkers and programs that only read. */
  isSafeToInterrupt: boolean;
  runsTests: boolean;
  /** It calls a script or task by a name such as `test`, whatever that runs. */
  isNamedForTests: boolean;
  mayMoveHead: boolean;
  /** It waits for changes, and so never ends by itself. */
  isWatcher: boolean;
  steps: ProfiledStep[];
  /** The steps run one after another, as they are listed. With make or several packages, that is not known. */
  isInOrder: boolean;
  hasLoop: boolean;
}

/** Builtins that change only the shell that runs them. `trap` is not here: a script that cleans up must finish. */
const HARMLESS_BUILTINS = wordSet(': false exit return set export local readonly unset shift for pushd popd wait');
const SHELLS = /^((ba|z|da)?sh|source|\.)$/;
const INTERPRETERS = /^(node|tsx|python[\d.]*|ruby)$/;
const SWITCHES_BRANCH = /\bgit\b.{0,40}\b(checkout|switch|rebase|bisect)\b/;
/** These run a package's scripts one after another. */
const IN_ORDER = /^(npm|pnpm|yarn|bun|run-s)$/;
const MAX_DEPTH = 12;

class Profiler {
  readonly #tree: Tree;
  readonly #packages: PackageScripts;
  readonly #seen = new Set<string>();
  readonly profile: CommandProfile = {
    isSafeToInterrupt: true,
    runsTests: false,
    isNamedForTests: false,
    mayMoveHead: false,
    isWatcher: false,
    steps: [],
    isInOrder: true,
    hasLoop: false,
  };

  constructor(tree: Tree) {
    this.#tree = tree;
    this.#packages = new PackageScripts(tree);
  }

  readText(text: string, cwd: string, depth: number): void {
    const key = `${cwd}\0${text}`;
    if (this.#seen.has(key)) return;
    this.#seen.add(key);
    const { commands, hasErrors, syntax } = readShell(text);
    this.profile.hasLoop ||= syntax.has('For') || syntax.has('While');
    if (hasErrors || depth > MAX_DEPTH) this.profile.isSafeToInterrupt = false;
    if (depth > MAX_DEPTH) return;
    for (const command of commands) this.readCommand(command, cwd, depth + 1);
  }

  readCommand(command: Command, cwd: string, depth: number): void {
    // A script usually changes to a computed folder only to reach the project's root or its own.
    const folder = /[$`]/.test(command.folder) ? cwd : this.#pathOf(cwd, command.folder);
    const isKnown = this.#follow(command, folder, depth);
    if (!isKnown || this.#overwritesSource(command, folder)) this.profile.isSafeToInterrupt = false;
  }

  #pathOf(cwd: string, word: string): string {
    const { root } = this.#tree;
    return posix.relative(root, posix.resolve(root, cwd, word)) || '.';
  }

  /** An interrupt could leave such a file empty. A report or a log is simply written again. */
  #overwritesSource({ redirects }: Command, cwd: string): boolean {
    return redirects.some((redirect) => {
      if (redirect.type !== 'Redirect' || !/^(>|>\||&>)$/.test(redirect.operator)) return false;
      const target = redirect.target?.value ?? '';
      const mayBeSource = target.includes('$') || this.#tree.files.has(this.#pathOf(cwd, target));
      return mayBeSource && !/\.(log|xml|out)$/.test(target);
    });
  }

  /** Says whether the program is known to be safe, or was followed to the commands that it runs. */
  #follow(command: Command, cwd: string, depth: number): boolean {
    const argv = withoutWrappers(command.words.map(unquoted));
    if (HARMLESS_BUILTINS.has(argv[0] ?? ':') || onlyReads({ ...command, assignments: [] })) {
      this.profile.steps.push({ argv, kind: 'known' });
      return true;
    }
    this.profile.isWatcher ||= isWatcher(argv);
    if (this.#readProgram(argv, cwd)) return !rewritesFiles(argv);
    this.profile.isNamedForTests ||= isNamedForTests(argv);
    this.profile.mayMoveHead ||= mayMoveHead(argv.join(' ')) || this.#scriptSwitchesBranch(argv, cwd);
    const texts = this.#textsRunBy(argv, cwd);
    const isOnePackage =
      IN_ORDER.test(programName(argv[0])) && texts.every(({ folder }) => folder === texts[0]?.folder);
    if (texts.length > 1 && !isOnePackage) this.profile.isInOrder = false;
    for (const { text, folder } of texts) this.readText(text, folder, depth);
    // Arguments such as `-- --fix` are passed on to the script.
    if (texts.length > 0) return !rewritesFiles(argv.filter((word) => word !== '-u' || !SHELLS.test(argv[0] ?? '')));
    // yarn and pnpm run an installed program where no script has that name.
    if (/^(yarn|pnpm)$/.test(argv[0] ?? '') && this.#readProgram(argv.slice(1), cwd)) return !rewritesFiles(argv);
    this.profile.steps.push({ argv, kind: 'unknown' });
    return false;
  }

  /** For a script in a language whose commands cannot be followed. */
  #scriptSwitchesBranch([first = '', second = '']: string[], cwd: string): boolean {
    const file = this.#pathOf(cwd, INTERPRETERS.test(programName(first)) ? second : first);
    return this.#tree.files.has(file) && SWITCHES_BRANCH.test(readText(this.#tree.root, file) ?? '');
  }

  /** Says whether the program is a test runner or a linter. */
  #readProgram(argv: string[], cwd: string): boolean {
    const isInterpreted = INTERPRETERS.test(programName(argv[0]));
    const runsTestFile = isInterpreted && roleOf(this.#pathOf(cwd, argv[1] ?? '')) === 'suite';
    const kinds = [runsTestFile ? 'test' : kindOf(argv), isInterpreted ? kindOf(argv.slice(1)) : 'other'];
    this.profile.runsTests ||= kinds.includes('test');
    if (kinds.every((kind) => kind === 'other')) return false;
    this.profile.steps.push({ argv, kind: kinds.includes('test') ? 'test' : 'known' });
    return true;
  }

  /** The package scripts, make recipes or shell script that a command runs. */
  #textsRunBy([first = '', ...args]: string[], cwd: string): { text: string; folder: string }[] {
    const program = programName(first);
    if (leadsOut(cwd)) return [];
    const scripts = this.#packages
      .runBy(cwd, program, args)
      .flatMap(({ manifest, text }) => (text ? [{ text, folder: posix.dirname(manifest) }] : []));
    const recipes = buildFilesOf(this.#tree, cwd, program, args).flatMap((file) =>
      file.recipes.map((text) => ({ text, folder: file.cwd })),
    );
    const inline = SHELLS.test(program) ? args.findIndex((word) => /^-\w*c$/.test(word)) : -1;
    if (inline >= 0) return [{ text: args[inline + 1] ?? '', folder: cwd }];
    const file = SHELLS.test(program) ? args.find((word) => !word.startsWith('-')) : first.includes('/') && first;
    const text = file && readText(this.#tree.root, this.#pathOf(cwd, file));
    const isScript = file && text && (SHELLS.test(program) || isShell(file, text));
    return [...scripts, ...recipes, ...(isScript ? [{ text, folder: cwd }] : [])];
  }
}

/** Takes a whole line, or one command of a line. `cwd` is where the line starts, from the project's root. */
export function profileOfCommand(command: string | Command, cwd: string, tree: Tree): CommandProfile {
  const profiler = new Profiler(tree);
  if (typeof command === 'string') profiler.readText(command, cwd || '.', 0);
  else profiler.readCommand(command, cwd || '.', 0);
  return profiler.profile;
}
