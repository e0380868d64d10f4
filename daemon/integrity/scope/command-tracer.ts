import { posix } from 'node:path';
import picomatch from 'picomatch';
import { Pace } from '../../../shared/pace.ts';
import { leadsOut } from '../../../shared/relative-path.ts';
import { capturesOutput, commandsInScript } from '../../../shared/shell/script.ts';
import { programName, unwrap, type Wrapped } from '../../../shared/shell/wrappers.ts';
import { namesIn, readText, stampOf } from '../disk.ts';
import { languageOf } from '../syntax/languages.ts';
import type { Aspect, Command, Tree } from '../types.ts';
import { buildFilesOf } from './build-files.ts';
import { roleOf } from './conventions.ts';
import { PackageScripts } from './package-scripts.ts';
import { isCheckScript, isShell, isTooling } from './script-or-program.ts';
import { selectionOf } from './selection.ts';
import { isTool, settingsIn } from './settings.ts';
import { TestNames } from './test-lists.ts';

const SHELL = /^((ba|z|da)?sh|source|\.)$/;
const INTERPRETER = /^(node|tsx|ts-node|zx|bun|deno|python[\d.]*|pypy3?|ruby|perl|php|go|java|coverage|uv)$/;
const RUNS_SOMETHING = /^(npm|pnpm|yarn|composer|make|just|turbo|run-[sp]|\.\.?\/.*)$/;
const SCRIPT_FILE = /\.([cm]?[jt]sx?|py|(ba|z)?sh|rb|pl|php|go|java)$/;
const SETTINGS_FLAG = /^(-c|-p|--(config(-file|uration)?|options|project|rcfile|settings|cov-config|ignore-path))$/;
const PRELOAD_FLAG = /^(-r|--(require|import|loader|test-reporter))$/;
const ENDINGS = ['', '.js', '.ts', '.mjs', '.cjs', '.py', '.json'];

interface Step extends Command {
  /** Whether its exit code is the check's answer, with no other command reading its output. */
  alone: boolean;
  /** The folder of the script that holds this command. */
  scriptFolder?: string;
}

/** Follows commands to the scripts, package scripts, make targets and tools that they run. */
export class CommandTracer {
  readonly reached = new Map<string, Set<Aspect>>();
  readonly tools = new Set<string>();
  readonly folders = new Set<string>();
  /** For each command that runs tests, the folders, files and globs that it takes them from. */
  readonly selections: string[][] = [];
  readonly #tree: Tree;
  readonly #testNames: TestNames;
  readonly #packages: PackageScripts;
  /** Grows while it is walked. Keyed by content, so scripts that call each other come to an end. */
  readonly #steps = new Map<string, Step>();

  constructor(tree: Tree) {
    this.#tree = tree;
    this.#testNames = new TestNames(tree);
    this.#packages = new PackageScripts(tree);
  }

  async follow(commands: Command[]): Promise<void> {
    const pace = new Pace();
    for (const { cwd, argv } of commands) this.#queue({ cwd: posix.normalize(cwd), argv, alone: true });
    for (const step of this.#steps.values()) {
      this.#run(step);
      if (pace.due()) await pace.rest();
    }
    for (const folder of this.folders) this.#setupFiles(folder);
  }

  /** Every word of every command that was followed. */
  get words(): string[] {
    return [...this.#steps.values()].flatMap(({ argv }) => argv);
  }

  /** Returns whether the path gained an aspect, so that each file is followed once. */
  protect(path: string, ...aspects: Aspect[]): boolean {
    if (leadsOut(path) || /[$*]/.test(path)) return false;
    const known = this.reached.get(path) ?? new Set();
    this.reached.set(path, new Set([...known, ...aspects]));
    return aspects.some((aspect) => !known.has(aspect));
  }

  #queue(step: Step): void {
    if (!leadsOut(step.cwd) && step.cwd.length < 1000) this.#steps.set(JSON.stringify(step), step);
  }

  #path(folder: string, word: string): string {
    return posix.relative(this.#tree.root, posix.resolve(this.#tree.root, folder, word)) || '.';
  }

  #exists(path: string): boolean {
    return this.#tree.files.has(path) || (!leadsOut(path) && stampOf(this.#tree.root, path) !== undefined);
  }

  #shell(text: string, start: string, scriptFolder?: string): void {
    const alone = !scriptFolder && !capturesOutput(text);
    let cwd = start;
    this.#lists(text, [start, scriptFolder ?? start]);
    for (const argv of commandsInScript(text)) {
      if (argv[0] !== 'cd' && argv[0] !== 'pushd') {
        // Whether a `cd` still holds depends on subshells and branches, so a script's command is tried in both places.
        for (const folder of scriptFolder ? [cwd, start] : [cwd])
          this.#queue({ cwd: folder, argv, alone, scriptFolder });
      } else {
        const next = this.#path(cwd, argv[1] ?? '');
        cwd = leadsOut(next) || next.includes('$') ? start : next;
      }
    }
  }

  #run(step: Step): void {
    const { cwd, argv } = step;
    const [first = '', ...rest] = argv;
    const program = posix.basename(first);
    this.folders.add(cwd);
    this.#noteTools(argv);
    this.#flaggedFiles(step);
    this.#lists(rest.join(' '), [cwd]);
    const selection = selectionOf(this.#tree.root, step);
    if (selection) this.selections.push(selection);
    if (first.includes('/')) this.#script(step, first);
    for (const file of buildFilesOf(this.#tree, cwd, program, rest)) {
      if (this.protect(file.path, ...file.aspects)) for (const line of file.recipes) this.#shell(line, file.cwd);
    }
    for (const { manifest, name, text } of this.#packages.runBy(cwd, program, rest)) {
      if (this.protect(manifest, `script:${name}`) && text) this.#shell(text, posix.dirname(manifest));
    }
    if (program === 'composer')
      this.#composerScript(
        cwd,
        rest.find((word) => !/^(-|run(-script)?$)/.test(word)),
      );
    if (SHELL.test(program)) {
      const inline = rest.findIndex((word) => /^-\w*c$/.test(word));
      const file = rest.find((word, at) => !word.startsWith('-') && !/^-\w*o$/.test(rest[at - 1] ?? ''));
      if (inline >= 0) this.#shell(rest[inline + 1] ?? '', cwd, step.scriptFolder);
      else if (file) this.#script(step, file);
    } else if (INTERPRETER.test(program)) this.#interpreted(step);
    this.#wrapped(step);
    if (program === 'diff' || program === 'cmp') {
      for (const word of rest) {
        if (/expect|golden|baseline|want/i.test(word)) this.protect(this.#path(cwd, word), 'whole');
      }
    }
    if (program === 'concurrently') for (const word of rest) this.#shell(word.replace(/^(\w+):/, '$1 run '), cwd);
  }

  /** An option that goald does not know may hide where a wrapped command starts, so each of its words is tried. */
  #wrapped(step: Step): void {
    const wrapped: Wrapped | undefined = step.argv[0] === 'xargs' ? { argv: step.argv.slice(1) } : unwrap(step.argv);
    if (!wrapped || wrapped.kind === 'module') return;
    const at = wrapped.argv.findIndex((word) => [SHELL, INTERPRETER, RUNS_SOMETHING].some((kind) => kind.test(word)));
    const cwd = this.#path(step.cwd, wrapped.folder ?? '.');
    if (at >= 0 || wrapped.folder) this.#queue({ ...step, cwd, argv: wrapped.argv.slice(Math.max(at, 0)) });
  }

  #composerScript(cwd: string, name: string | undefined): void {
    const manifest = posix.join(cwd, 'composer.json');
    if (!name || !this.protect(manifest, `script:${name}`)) return;
    for (const line of [this.#packages.scriptsOf(manifest)[name]].flat()) {
      // `@php x` runs PHP, and `@name` another script.
      if (typeof line === 'string')
        this.#shell(
          line.replace(/^@(php |composer )?/, (_, own) => own ?? 'composer '),
          cwd,
        );
    }
  }

  /** Lists of tests to run or to leave out, among the files that a script or a command names. */
  #lists(text: string, folders: string[]): void {
    for (const path of this.#testNames.listsNamedIn(text, folders)) this.protect(path, 'list');
  }

  #noteTools(words: string[]): void {
    for (const word of new Set(words.map(programName))) {
      if (isTool(word)) this.tools.add(word);
    }
  }

  #flaggedFiles(step: Step): void {
    if (/^(grep|rg|git|wc|cp|mkdir|rm|cat|diff|cmp|ls|head|tail|test|\[)$/.test(step.argv[0] ?? '')) return;
    const words = step.argv.flatMap((word) => (word.startsWith('--') ? word.split('=') : word));
    for (const [at, word] of words.entries()) {
      const flag = words[at - 1] ?? '';
      const path = SETTINGS_FLAG.test(flag) || PRELOAD_FLAG.test(flag) ? this.#path(step.cwd, word) : undefined;
      if (path && this.#tree.files.has(path) && (SETTINGS_FLAG.test(flag) || !path.startsWith('src/'))) {
        if (settingsIn(path, undefined).every((aspect) => aspect === 'whole')) this.protect(path, 'whole');
      }
    }
  }

  #interpreted(step: Step): void {
    const words = step.argv.slice(1);
    if (step.argv[0] === 'go' && words[0] !== 'run') return;
    for (const [at, word] of words.entries()) {
      if (
        /^(--test|--check|pytest|-c|-e|-p)$/.test(word) ||
        /^(bun|deno) (test|lint|fmt|check)$/.test(`${step.argv[0]} ${word}`)
      ) {
        return;
      }
      if (word === '-m') {
        // A file of this name would also stand in for an installed module, such as pytest.
        const module = `${words[at + 1]?.replaceAll('.', '/')}.py`;
        if (/^(pytest|unittest|coverage|mypy|ruff)\.py$/.test(module)) {
          this.protect(this.#path(step.cwd, module), 'whole');
        } else this.#script(step, module);
        return;
      }
      if (word.startsWith('-') || PRELOAD_FLAG.test(words[at - 1] ?? '')) continue;
      const file = SCRIPT_FILE.test(word)
        ? word
        : ENDINGS.map((end) => word + end).find((name) => this.#tree.files.has(this.#path(step.cwd, name)));
      if (file) {
        this.#script(step, file);
        return;
      }
    }
  }

  #script({ cwd, argv, alone, scriptFolder }: Step, word: string): void {
    const places = [cwd, ...(scriptFolder ? [scriptFolder, '.'] : [])].map((folder) => this.#path(folder, word));
    const path = places.find((place) => this.#exists(place)) ?? this.#path(cwd, word);
    if (leadsOut(path)) return;
    const text = readText(this.#tree.root, path);
    const hasArguments = argv.slice(argv.indexOf(word) + 1 || argv.indexOf('-m') + 2 || argv.length).length > 0;
    if (isCheckScript(path, text, { alone, hasArguments })) this.#define(path, text, cwd);
    else if (text && roleOf(path)) this.#lists(text, [posix.dirname(path), cwd]);
  }

  #define(path: string, text: string | undefined, cwd: string): void {
    if (!this.protect(path, 'whole') || !text || /(gradlew|mvnw)$/.test(path)) return;
    const scriptFolder = posix.dirname(path);
    this.#lists(text, [scriptFolder, cwd]);
    for (const script of this.#computed(text, [scriptFolder, cwd])) {
      this.#define(script, readText(this.#tree.root, script), cwd);
    }
    if (isShell(path, text)) this.#shell(text, cwd, scriptFolder);
    else if (languageOf(path)) {
      // What other languages run is in their strings: 'npm run lint', or ['npm', 'run', 'lint'].
      const joined = text.replace(/^[ \t]*(\/\/|\/?\*|#).*/gm, '').replace(/['"],\s*\[?\s*['"]/g, ' ');
      for (const [, , content = ''] of joined.matchAll(/(['"`])([\w.][^'"`\n]{1,200})\1/g)) {
        if (content.includes(' ')) this.#shell(content, cwd, scriptFolder);
        else this.#noteTools([content]);
      }
      for (const helper of this.#mentioned(text, [scriptFolder, cwd])) {
        if (isTooling(helper) && !roleOf(helper)) this.#define(helper, readText(this.#tree.root, helper), cwd);
      }
    }
  }

  /** The tooling scripts that a path with a glob or a variable in its last part may stand for, as `checks/$name.sh` does. */
  #computed(text: string, folders: string[]): string[] {
    const code = text.replace(/^[ \t]*(\/\/|\/?\*|#).*/gm, '');
    const globs = [...code.matchAll(/([\w./-]{1,200}\/[\w.-]*)(?:\*|\$\w+|\$?\{\w+\})([\w.-]*)/g)].flatMap(
      ([, start, end]) => folders.map((folder) => `./${posix.join(folder, `${start}*${end}`)}`),
    );
    if (globs.length === 0) return [];
    const matches = picomatch(globs);
    return [...this.#tree.files.keys()].filter(
      (path) => matches(path) && SCRIPT_FILE.test(path) && isTooling(path) && !roleOf(path),
    );
  }

  #mentioned(text: string, folders: string[]): string[] {
    const names = [...text.matchAll(/['"](?:<rootDir>\/)?([\w./-]{3,200})['"]|^(?:from|import) (\w[\w.]*)/gm)].map(
      ([, quoted, module]) => quoted ?? module?.replaceAll('.', '/'),
    );
    return names
      .flatMap((name) => folders.flatMap((folder) => ENDINGS.map((end) => posix.join(folder, name + end))))
      .filter((path) => this.#tree.files.has(path) && (SCRIPT_FILE.test(path) || isTooling(path)));
  }

  /** Set-up files, shared presets and lists of tests that a runner's settings name. */
  #setupFiles(folder: string): void {
    for (const name of namesIn(this.#tree.root, folder).filter((each) => settingsIn(each, []).length > 0)) {
      this.#lists(readText(this.#tree.root, posix.join(folder, name)) ?? '', [folder]);
    }
    for (const name of ['vitest.config', 'vite.config', 'jest.config', '.mocharc']) {
      for (const end of [...ENDINGS, '.mts']) {
        const settings = posix.join(folder, name + end);
        const text = this.#tree.files.has(settings) ? readText(this.#tree.root, settings) : undefined;
        for (const path of this.#mentioned(text ?? '', [folder])) {
          if (/setup|teardown|preset|(vitest|jest)[^/]*$/i.test(path)) this.protect(path, 'whole');
        }
      }
    }
  }
}
