import { posix } from 'node:path';
import { leadsOut } from '../relative-path.ts';
import { planCommand, type Step, textOf } from '../shell/steps.ts';
import { wordSet } from '../text.ts';

export const SEARCH_TOOLS = wordSet('grep egrep fgrep rg ag ack git diff cmp test [');

const KNOWN_TOOLS = wordSet(`
  npm npx pnpm pnpx yarn bun bunx deno node tsx tsc vitest jest mocha ava tap playwright cypress c8 nyc
  eslint biome oxlint prettier stylelint markdownlint knip turbo nx lerna vite next ng vue-tsc esbuild webpack
  python pytest py.test tox nox uv uvx poetry pipenv hatch pdm coverage ruff flake8 pylint mypy pyright black isort
  go gofmt gotestsum golangci-lint staticcheck cargo rustc rustfmt
  mvn gradle ant sbt java javac ktlint lein clojure dotnet swift xcodebuild swiftlint flutter dart
  make gmake just task cmake ctest ninja meson bazel bazelisk buck2 gcc g++ cc clang clang-tidy clang-format zig
  ruby bundle rake rspec rubocop php composer phpunit pest phpstan psalm phpcs mix rebar3 stack cabal dune perl prove
  shellcheck shfmt bats hadolint yamllint actionlint tflint semgrep pre-commit codespell
  grep egrep fgrep rg ag ack diff cmp test [ jq cat ls wc head tail echo printf true false sleep
`);

const READING_GIT = wordSet('grep diff status log show ls-files rev-parse merge-base diff-index diff-tree describe');
const SHELLS = wordSet('sh bash dash zsh');
const PUBLISHING = wordSet('publish unpublish deploy release login');

const isInside = (...parts: string[]) =>
  !parts.some((part) => posix.isAbsolute(part)) && !leadsOut(posix.join('.', ...parts));

function objection(step: Step, cwd: string, allowed: string[]): string | undefined {
  const [program = '', first = ''] = step.words.map(textOf);
  const name = posix.basename(program).replace(/^(python|pypy)[\d.]*$/, 'python');
  if (!isInside(cwd, step.cwd)) return 'it leaves the project';
  if (allowed.includes(program)) return undefined;
  if (program.includes('/') && isInside(cwd, step.cwd, program)) return undefined;
  if (SHELLS.has(name)) {
    const runsScript = first && !first.startsWith('-') && isInside(cwd, step.cwd, first);
    return runsScript ? undefined : `it runs ${name} on something other than a script in the project`;
  }
  if (name === 'git') return READING_GIT.has(first) ? undefined : `"git ${first}" is not a read-only git command`;
  if (!KNOWN_TOOLS.has(name)) return `${program} is not a known test, lint, build or search tool`;
  return PUBLISHING.has(first) && !SEARCH_TOOLS.has(name) ? `"${name} ${first}" is not a check` : undefined;
}

/** Why a check needs the user's `--allow`, if it does. `allowed` is the user's own list of programs and commands. */
export function whyNotAllowed(command: string, cwd: string, allowed: string[]): string | undefined {
  if (allowed.includes(command)) return undefined;
  const steps = planCommand(command);
  if (!steps) return 'it needs a shell (a pipe, redirect, variable or the like)';
  return steps.map((step) => objection(step, cwd, allowed)).find(Boolean);
}
