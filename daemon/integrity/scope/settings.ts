import type { Aspect, BuildTool } from '../types.ts';

/**
 * Files that configure a check's tools, by name. A test runner's settings are always protected, as tests are.
 * Those with a `tool` are protected only when a check uses that tool. `part` names the reader in compare/sections.ts
 * that picks the relevant settings from a file that holds other things too.
 */
interface Settings {
  file: RegExp;
  tool?: RegExp;
  part?: string;
  /** For a build file that also lists the tests: the rules in text/build-files.ts that pick what it says of them. */
  build?: BuildTool;
}

const PYTHON_MANIFEST = /^(pyproject\.toml|setup\.cfg|tox\.ini)$/;
const PYTHON_TOOLS = 'ruff mypy pyright flake8 pylint black isort bandit tox poe hatch pdm codespell'.split(' ');

const SETTINGS: Settings[] = [
  {
    file: /^(vitest|jest|playwright|cypress|karma|ava|c8|nyc)([.-][\w-]+)*[.-](conf|config|setup|workspace|projects)(\.[\w-]+)*\.([cm]?[jt]sx?|json)$/,
  },
  { file: /^(\.(mocharc|nycrc|c8rc|taprc)(\.\w+)?|mocha\.opts|jasmine\.json|setupTests\.[jt]sx?)$/ },
  { file: /^vite\.config\.[cm]?[jt]s$/, part: 'vite' },
  { file: /^package\.json$/, part: 'runners' },
  { file: /^(\.npmrc|\.yarnrc(\.yml)?|pnpm-workspace\.yaml)$/, part: 'npmrc' },
  { file: /^bunfig\.toml$/, part: 'bun' },
  { file: /^(conftest\.py|\.?pytest\.(ini|toml)|\.coveragerc|(site|user)customize\.py)$/ },
  { file: PYTHON_MANIFEST, part: 'pytest' },
  { file: PYTHON_MANIFEST, part: 'coverage' },
  { file: /^Cargo\.toml$/, part: 'cargo' },
  { file: /^(nextest|\.?tarpaulin)\.toml$/ },
  { file: /^pom\.xml$/, part: 'maven' },
  { file: /^(maven\.config|junit-platform\.properties|testng\.xml)$/ },
  { file: /\.gradle(\.kts)?$|^build\.sbt$/, part: 'gradle' },
  { file: /^(\.rspec(-local|_parallel)?|\.simplecov|[Rr]akefile(\.rb)?|[\w-]*(test|spec|cucumber)s?\.rake)$/ },
  { file: /^(\.?cucumber\.(ya?ml|json|[cm]?js|properties)|behat\.(dist\.)?ya?ml(\.dist)?|behave\.ini|\.behaverc)$/ },
  { file: /^((specflow|reqnroll|testconfig|([\w.]+\.)?xunit\.runner)\.json|.*\.runsettings)$/ },
  { file: /^(phpunit([.-]\w+)*\.xml(\.dist)?|codeception\.(dist\.)?ya?ml|\w+\.suite\.ya?ml|phpspec\.ya?ml)$/ },
  {
    file: /^(CTest(Custom|Config)\.cmake(\.in)?|dart_test\.yaml|flutter_test_config\.dart|tests\.edn|\.proverc|\.hspec)$/,
  },
  { file: /^test_helper\.exs$/ },
  { file: /\.(csproj|fsproj|vbproj|slnx?)$|^Directory\.Build\.(props|targets)$/, build: 'dotnet' },
  { file: /^(CMakeLists\.txt|CMake(User)?Presets\.json)$/, build: 'cmake' },
  { file: /^meson\.build$/, build: 'meson' },
  { file: /^(BUILD(\.bazel)?|BUCK|\.bazelrc|\.bazelignore)$/, build: 'bazel' },
  { file: /^Package\.swift$|\.(xcscheme|xctestplan)$/, build: 'swift' },
  { file: /^(mix\.exs|rebar\.config)$/, build: 'beam' },
  { file: /^(project\.clj|deps\.edn)$/, build: 'clojure' },
  { file: /.\.cabal$|^(package\.yaml|cabal\.project)$/, build: 'haskell' },
  { file: /^dune$/, build: 'dune' },
  { file: /^build\.zig$/, build: 'zig' },
  { file: /^build\.xml$/, tool: /^ant$/, build: 'ant' },
  {
    file: /^(eslint\.config\.\w+|\.eslintrc(\.\w+)?|\.eslintignore|eslint-suppressions\.json)$/,
    tool: /^(eslint|next|xo)$/,
  },
  { file: /^package\.json$/, tool: /^(eslint|next|xo|standard|prettier|stylelint)$/, part: 'linters' },
  { file: /^biome\.jsonc?$/, tool: /^biome$/ },
  { file: /^\.oxlintrc\.json$/, tool: /^oxlint$/ },
  { file: /^(\.prettierrc(\.\w+)?|prettier\.config\.\w+|\.prettierignore)$/, tool: /^prettier$/ },
  { file: /^(\.stylelintrc(\.\w+)?|stylelint\.config\.\w+|\.stylelintignore)$/, tool: /^stylelint$/ },
  { file: /^[jt]sconfig(\.[\w-]+)*\.json$/, tool: /^(tsc|tsgo|vue-tsc|svelte-check|tsd|next)$/ },
  { file: /^deno\.jsonc?$/, tool: /^deno$/, part: 'deno' },
  { file: /^turbo\.json$/, tool: /^turbo$/ },
  { file: /^(nx|project)\.json$/, tool: /^nx$/ },
  ...PYTHON_TOOLS.flatMap((name) => {
    const tool = new RegExp(`^(based)?${name}$`);
    return [
      { file: PYTHON_MANIFEST, tool, part: name },
      { file: new RegExp(`^(\\.${name}|\\.?${name}(rc|\\.toml|\\.ini|\\.cfg|config\\.json))$`), tool },
    ];
  }),
  { file: /^noxfile\.py$/, tool: /^nox$/ },
  { file: /^\.pre-commit-config\.yaml$/, tool: /^pre-commit$/ },
  { file: /^\.golangci\.\w+$/, tool: /^golangci-lint$/ },
  { file: /^staticcheck\.conf$/, tool: /^staticcheck$/ },
  { file: /^Cargo\.toml$/, tool: /^clippy$/, part: 'lints' },
  { file: /^\.?clippy\.toml$/, tool: /^clippy$/ },
  { file: /^\.?rustfmt\.toml$/, tool: /^(fmt|rustfmt)$/ },
  { file: /^(checkstyle|pmd|spotbugs|detekt)[\w-]*\.(xml|yml)$/, tool: /^(mvnw?|gradlew?)$/ },
  { file: /^Taskfile\.ya?ml$/, tool: /^task$/ },
  { file: /^\.rubocop(_todo)?\.yml$/, tool: /^(rubocop|rake)$/ },
  { file: /^phpstan([.-]\w+)*\.neon(\.dist)?$/, tool: /^phpstan$/ },
  { file: /^psalm([.-]\w+)*\.xml(\.dist)?$/, tool: /^psalm$/ },
  { file: /^\.?phpcs\.xml(\.dist)?$/, tool: /^phpcs$/ },
  { file: /^\.swiftlint\.ya?ml$/, tool: /^swiftlint$/ },
  { file: /^analysis_options\.yaml$/, tool: /^analyze$/ },
  { file: /^\.credo\.exs$/, tool: /^credo$/ },
  { file: /^\.clang-tidy$/, tool: /^(run-)?clang-tidy$/ },
  { file: /^[._]clang-format(-ignore)?$/, tool: /^clang-format$/ },
  { file: /^\.editorconfig$/, tool: /^(ktlint|shfmt)$/ },
  { file: /^\.?shellcheckrc$/, tool: /^shellcheck$/ },
  { file: /^\.markdownlint(-cli2)?(rc|ignore|\.\w+)$/, tool: /^markdownlint(-cli2)?$/ },
  { file: /^\.?knip(\.config)?\.\w+$/, tool: /^knip$/ },
  { file: /^\.hadolint\.ya?ml$/, tool: /^hadolint$/ },
  { file: /^\.yamllint(\.ya?ml)?$/, tool: /^yamllint$/ },
  { file: /^actionlint\.ya?ml$/, tool: /^actionlint$/ },
  { file: /^\.tflint\.hcl$/, tool: /^tflint$/ },
  { file: /^\.semgrep(ignore|\.ya?ml)$/, tool: /^semgrep$/ },
];

const ANY_FILE = new RegExp(SETTINGS.map(({ file }) => file.source).join('|'));
const CARGO_CONFIG = /(^|\/)\.cargo\/config(\.toml)?$/;

export const isTool = (word: string): boolean => SETTINGS.some(({ tool }) => tool?.test(word));

/** With `tools` undefined, nothing is known of how the checks run, and every tool's settings count. */
export function settingsIn(path: string, tools: string[] | undefined): Aspect[] {
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (!ANY_FILE.test(name)) return CARGO_CONFIG.test(path) ? ['whole'] : [];
  return SETTINGS.filter(
    ({ file, tool }) => file.test(name) && (!tool || !tools || tools.some((used) => tool.test(used))),
  ).map(({ part, build }): Aspect => (build ? `build:${build}` : part ? `settings:${part}` : 'whole'));
}
