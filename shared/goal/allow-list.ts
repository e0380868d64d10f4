import { posix } from 'node:path';
import { leadsOut } from '../relative-path.ts';
import { onlyJudges } from '../shell/programs.ts';
import { actionNamedIn, isNamedForChecking } from '../shell/side-effects.ts';
import { planCommand, textOf } from '../shell/steps.ts';
import { programName, unwrap, type Wrapped, withoutWrappers } from '../shell/wrappers.ts';
import { wordSet } from '../text.ts';

export const SEARCH_TOOLS = wordSet('grep egrep fgrep rg ag ack git diff cmp test [');
const PLAIN_TOOLS = wordSet('jq cat ls wc head tail echo printf true false sleep');

/** Beside the test runners and linters, these may do whatever their words do not give away as a deployment or the like. */
const BUILD_TOOLS = wordSet(`
  npm npx pnpm pnpx yarn bun bunx deno node tsx ts-node playwright cypress c8 nyc prettier turbo nx lerna vite next ng nuxt nuxi
  astro svelte-kit react-scripts esbuild webpack rollup tsup parcel run-s run-p npm-run-all serve http-server
  madge size-limit stryker storybook jekyll srb pip-audit
  python tox nox uv uvx poetry pipenv hatch pdm coverage ruff black isort mkdocs sphinx-build uvicorn gunicorn flask maturin
  go gofmt cargo rustc rustfmt mvn gradle ant sbt mill java javac kotlinc lein clojure dotnet swift xcodebuild flutter dart
  make gmake just task mage cmake ninja meson bazel bazelisk buck2 gcc g++ cc clang clang-format zig
  ruby bundle rake php composer mix rebar3 stack cabal dune perl julia Rscript crystal gleam nimble shfmt pre-commit
`);

/** A `run` that is judged here names no command, so its service has its own. */
const COMPOSING = /^(run|build|config|up)$/;
/** These also change servers, databases or repositories, so only some of their commands are checks. */
const CHECKING_COMMANDS: [programs: RegExp, commands: RegExp][] = [
  [/^git$/, /^(grep|diff|status|log|show|ls-files|rev-parse|merge-base|diff-index|diff-tree|describe)$/],
  [/^(terraform|tofu|terragrunt|packer)$/, /^(validate|fmt|test|init)$/],
  [/^rails$/, /^(test|spec|t|server|s|zeitwerk:check|db:test:prepare|(test|spec):.+)$/],
  [/^(forge|hardhat|anchor)$/, /^(test|build|compile|fmt|lint|coverage|snapshot)$/],
  [
    /^(helm|buf|prisma|kustomize|dbt|expo|django-admin|alembic)$/,
    /^(lint|test|unittest|template|breaking|validate|generate|check)$/,
  ],
  [/^(docker|podman)$/, /^(build|compose)$/],
  [/^(docker|podman)-compose$/, COMPOSING],
  [/^nix$/, /^(build|flake|run)$/],
  [/^(mise|pixi)$/, /^(run|install|test|lint|check|build)$/],
];
const CHECKING_SUBCOMMANDS = new Map([
  ['docker compose', COMPOSING],
  ['podman compose', COMPOSING],
  // An app of the project's own flake.
  ['nix run', /^\.#/],
  ['nix flake', /^check$/],
]);
const OPTION_WITH_VALUE = /^(-C|-f|--file|-p|--project-name|--profile|--env-file)$/;

const SHELLS = wordSet('sh bash dash zsh');
const NAMED_AS_A_CHECKER = /(lint|check|tests?)(-cli\d?)?$/;
const USUAL_TASK = /^(.+:)?(build|ci|all|cov|coverage|fmt|format|types|typing|docs|start|serve|dev)$/;
const NEEDS_A_SHELL = 'it needs a shell (a pipe, redirect, variable or the like)';

const isInside = (...parts: string[]) =>
  !parts.some((part) => posix.isAbsolute(part)) && !leadsOut(posix.join('.', ...parts));
const within = (cwd: string, folder = '') => (posix.isAbsolute(folder) ? folder : posix.join(cwd, folder));

function whyNotThisCommand(name: string, args: string[], commands: RegExp): string | undefined {
  const [command = '', subcommand = ''] = args.filter(
    (word, at) => !word.startsWith('-') && !OPTION_WITH_VALUE.test(args[at - 1] ?? ''),
  );
  const subcommands = CHECKING_SUBCOMMANDS.get(`${name} ${command}`);
  const replacesProgram = args.some((word) => /^--(entrypoint|config-env|exec-path)/.test(word));
  if (commands.test(command) && (subcommands?.test(subcommand) ?? true) && !replacesProgram) return undefined;
  const said = [name, command, subcommands && subcommand].filter(Boolean).join(' ');
  return `"${said}" is not ${name === 'git' ? 'a read-only git command' : 'a check'}`;
}

function whyNotThisShell(name: string, args: string[], cwd: string, allowed: string[]): string | undefined {
  const at = args.findIndex((word, index) => !word.startsWith('-') && !/^-\w*o$/.test(args[index - 1] ?? ''));
  const [option = '', operand] = [args[at - 1], args[at]];
  if (operand && /^-\w*c$/.test(option)) return whyNotAllowed(operand, cwd, allowed);
  return operand && isInside(cwd, operand)
    ? undefined
    : `it runs ${name} on something other than a script in the project`;
}

function whyNotThisProgram({ argv, kind }: Wrapped, cwd: string, allowed: string[]): string | undefined {
  const [program = '', ...args] = argv;
  const name = programName(program).replace(/^(python|pypy)[\d.]*$/, 'python');
  const isScript = program.includes('/') || (kind === 'task' && program.endsWith('.py'));
  // A package's scope holds a slash too, as in `npx @scope/tool`.
  if (isScript && !program.startsWith('@') && isInside(cwd, program)) return undefined;
  if (SHELLS.has(name)) return whyNotThisShell(name, args, cwd, allowed);
  const commands = CHECKING_COMMANDS.find(([programs]) => programs.test(name))?.[1];
  if (name === 'git' && !isInside(within(cwd, args[0] === '-C' ? args[1] : ''))) return 'it leaves the project';
  if (commands) return whyNotThisCommand(name, args, commands);
  const isKnown = [SEARCH_TOOLS, PLAIN_TOOLS, BUILD_TOOLS].some((tools) => tools.has(name)) || onlyJudges(name);
  const isTask = kind === 'task' && (isNamedForChecking(name) || USUAL_TASK.test(name));
  if (isKnown || isTask || kind === 'module' || NAMED_AS_A_CHECKER.test(name)) return undefined;
  return `${program} is not a known test, lint, build or search tool`;
}

/** Judges the program that really runs, behind any wrappers, and then its words. */
function objection(command: Wrapped, cwd: string, allowed: string[]): string | undefined {
  const { argv } = command;
  const [program = ''] = argv;
  if (!isInside(cwd)) return 'it leaves the project';
  if (allowed.includes(program)) return undefined;
  const wrapped = unwrap(argv);
  if (wrapped) return objection(wrapped, within(cwd, wrapped.folder), allowed);
  return whyNotThisProgram(command, cwd, allowed) ?? whyNotTheseWords(argv);
}

function whyNotTheseWords(argv: string[]): string | undefined {
  const name = programName(argv[0]);
  // What these are given is a pattern, a path or the name of a test.
  if (SEARCH_TOOLS.has(name) || PLAIN_TOOLS.has(name) || onlyJudges(name) || isInlineShell(argv)) return undefined;
  const word = actionNamedIn(argv);
  return word && `"${word === argv[0] ? word : `${name} ${word}`}" is not a check`;
}

const isInlineShell = ([program, ...args]: string[]) =>
  SHELLS.has(programName(program)) && args.some((word) => /^-\w*c$/.test(word));

/** Why a check needs the user's `--allow`, if it does. `allowed` is the user's own list of programs and commands. */
export function whyNotAllowed(command: string, cwd: string, allowed: string[]): string | undefined {
  if (allowed.includes(command)) return undefined;
  const objections = planCommand(command)?.map((step) => {
    const argv = step.words.map(textOf);
    const inner = withoutWrappers(argv);
    const hidesItsFailure = step.negated && (unwrap(inner) || isInlineShell(inner)) && !allowed.includes(argv[0] ?? '');
    if (hidesItsFailure) return `"!" would take a failure of ${inner[0]} itself for success`;
    return objection({ argv }, within(cwd, step.cwd), allowed);
  });
  return objections ? objections.find(Boolean) : NEEDS_A_SHELL;
}
