import { posix } from 'node:path';
import { wordSet } from '../text.ts';
import { programName } from './wrappers.ts';

/** What a program does. A `test` runner and a `lint` tool only judge, so they can be stopped at any moment. */
export type ProgramKind = 'test' | 'lint' | 'other';

const TEST_RUNNERS = wordSet(`
  vitest jest mocha ava tap tape uvu jasmine karma pytest py.test unittest nose2 gotestsum
  rspec cucumber cucumber-js behave phpunit paratest pest behat codecept ctest bats prove ginkgo busted qunit wdio
`);
/** Tools that run tests when one of these words follows them. */
const TEST_COMMANDS = wordSet(`
  node:--test tsx:--test bun:test deno:test playwright:test cypress:run ng:test react-scripts:test manage.py:test
  go:test cargo:test cargo:nextest cargo:llvm-cov mvn:test mvn:verify mvnw:test mvnw:verify gradle:test gradle:check
  gradlew:test gradlew:check sbt:test bazel:test dotnet:test swift:test mix:test dart:test flutter:test zig:test
  forge:test hardhat:test rails:test meson:test stack:test cabal:test
`);
const LINTERS = wordSet(`
  eslint biome oxlint stylelint markdownlint knip tsc vue-tsc svelte-check flake8 pylint mypy pyright ty bandit
  golangci-lint staticcheck shellcheck hadolint yamllint actionlint tflint semgrep rubocop phpstan psalm phpcs
  ktlint detekt swiftlint codespell clang-tidy basedpyright pyrefly pycodestyle pydocstyle vulture standardrb brakeman
  govulncheck gosec typos cspell tsd attw tsgo
`);
const LINT_COMMANDS = wordSet(`
  ruff:check go:vet cargo:clippy cargo:check deno:lint deno:check dart:analyze flutter:analyze next:lint node:--check
  coverage:report coverage:xml coverage:json coverage:lcov
`);
/** These rewrite files, unless they are told only to report. */
const FORMATTERS = wordSet('prettier black isort gofmt rustfmt shfmt clang-format');
const FORMAT_COMMANDS = wordSet('ruff:format cargo:fmt deno:fmt');

const ONLY_REPORTS = /^(--check(-only)?|--diff|--dry-run|--list-different|-[cld])$/;
const REWRITES =
  /^(--(fix(-only)?|write(-changes)?|apply(-unsafe)?|auto-?correct(-all)?|add-noqa|update(-snapshots?|Snapshot)?|(snapshot|test)-update(-snapshots)?)(=.*)?|-update|-u|install|deploy|publish)$/;
/** Short flags that mean "fix" to one tool, and something harmless to others. */
const SHORT_REWRITES = wordSet('rubocop:-a rubocop:-A ktlint:-F gofmt:-w shfmt:-w prettier:-w codespell:-w');
const NEVER_ENDS = /^(--watch(All)?(=true)?|--ui|--looponfail|--continuous|watch)$/;
const SHORT_WATCHES = wordSet('mocha:-w ava:-w vitest:-w tsc:-w');
const RUNS_BY_NAME = /^(npm|pnpm|yarn|bun|g?make|just|task|rake|(ba|z)?sh|node|python[\d.]*)$/;

function isListed([program, ...args]: string[], commands: Set<string>, programs?: Set<string>): boolean {
  const name = programName(program);
  // The words after these belong to another program, as in `cargo run -- test`.
  const own = args.slice(0, args.findIndex((word) => word === 'run' || word === '--') + 1 || undefined);
  return !!programs?.has(name) || own.some((word) => commands.has(`${name}:${word}`));
}

/** A test runner or a linter, whatever its arguments. */
export const onlyJudges = (program: string): boolean => TEST_RUNNERS.has(program) || LINTERS.has(program);

export function kindOf(argv: string[]): ProgramKind {
  if (isListed(argv, TEST_COMMANDS, TEST_RUNNERS)) return 'test';
  if (isListed(argv, LINT_COMMANDS, LINTERS)) return 'lint';
  const isFormatter = isListed(argv, FORMAT_COMMANDS, FORMATTERS);
  return isFormatter && argv.some((word) => ONLY_REPORTS.test(word)) ? 'lint' : 'other';
}

/** Whether a test runner or linter is told to rewrite files, as by `--fix` or `--update-snapshots`. */
export const rewritesFiles = (argv: string[]): boolean =>
  argv.some((word) => REWRITES.test(word)) || isListed(argv, SHORT_REWRITES);

export const isWatcher = (argv: string[]): boolean =>
  argv.some((word) => NEVER_ENDS.test(word)) || isListed(argv, SHORT_WATCHES);

/** Whether a script or task says by its name that it runs tests, as `npm test` and `./run-tests.sh` do. */
export const isNamedForTests = ([program, ...args]: string[]): boolean =>
  [programName(program), ...(RUNS_BY_NAME.test(programName(program)) ? args : [])].some((word) =>
    /^(run[-_]?)?tests?([:.-]|$)/.test(posix.basename(word)),
  ) && programName(program) !== 'test';
