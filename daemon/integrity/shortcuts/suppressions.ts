import type { Node } from '../syntax/parser.ts';
import type { Code } from './code.ts';
import type { Suspect } from './types.ts';
import { brief } from './values.ts';

const TYPESCRIPT = /^(tsc|tsgo|vue-tsc|svelte-check|deno|next)$/;
const PYTHON_TYPES = /^(mypy|(based)?pyright|ty|pyrefly|pyre)$/;
const JVM = /^(javac|kotlinc|scalac|mvnw?|gradlew?|sbt|checkstyle|pmd|spotbugs|detekt|ktlint)$/;

/** What silences a tool, and the words by which a check is known to run that tool. */
const DIRECTIVES: [directive: RegExp, tool: RegExp][] = [
  [/\b(es|ox)lint-disable[\w-]*|^\/\*\s*eslint\s.*(off|0)/, /^(eslint|oxlint|next|xo|standard)$/],
  [/\bbiome-ignore[\w-]*/, /^biome$/],
  [/\bdeno-(lint|fmt)-ignore[\w-]*/, /^deno$/],
  [/\bprettier-ignore/, /^prettier$/],
  [/@ts-(ignore|nocheck|expect-error)/, TYPESCRIPT],
  [/\bnoqa\b|\bruff: *(disable|ignore)/i, /^(ruff|flake8|pycodestyle|pyflakes)$/],
  [/\b(fmt|isort): *(off|skip)/, /^(ruff|black|isort)$/],
  [/\bpylint: *(disable|skip-file)/, /^pylint$/],
  [/\bnosec\b/, /^(bandit|gosec|golangci-lint)$/],
  [/\b(type|pyright|ty|pyrefly): *ignore|\bmypy: *(ignore|disable|allow)|\bpyright: *(basic|\w+=false)/, PYTHON_TYPES],
  [/^@(\w+\.)?no_type_check\b/, PYTHON_TYPES],
  [/\bnolint\b|\blint:(file-)?ignore|\brevive:disable/, /^(golangci-lint|staticcheck|revive)$/],
  [/^#!?\[(cfg_attr\(.*)?(allow|expect)\(/, /^(clippy|cargo-clippy|warnings|-Dwarnings)$/],
  [/^#!?\[rustfmt::skip/, /^(fmt|rustfmt)$/],
  [/^@(file:)?(Suppress\w*|nowarn)|\bNOPMD\b|CHECKSTYLE[:.] ?OFF|ktlint-disable/, JVM],
  [/\b(rubocop|standard): *(disable|todo)/, /^(rubocop|standardrb|rake)$/],
  [/@phpstan-ignore[\w-]*|@psalm-suppress|\bphpcs:(ignore|disable)/, /^(phpstan|psalm|phpcs)$/],
  [/^#pragma warning disable|^SuppressMessage|^#nullable disable/, /^(dotnet|msbuild)$/],
  [/\bnosemgrep\b/, /^semgrep$/],
];

const COVERAGE =
  /\bpragma:? *no ?(cover|branch)|\b(istanbul|c8|v8|node:coverage) (ignore|disable)|:nocov:|@codeCoverageIgnore|^ExcludeFromCodeCoverage|\bcoverage\(off\)|\bno_coverage\b|\btarpaulin(_include|::skip)|\b(LCOV|GRCOV)_EXCL|\$COVERAGE-OFF|\bcoverage[-:]ignore/i;
/** Lines that no test run can reach. */
const NEVER_COVERED =
  /^(from \S+ )?import |TYPE_CHECKING|__main__|ImportError|ModuleNotFoundError|sys\.(version_info|platform)|\.\.\.\s*#|assert_never/;

const ANY_TOOL = (word: string) => DIRECTIVES.some(([, tool]) => tool.test(word));

/** A check whose tool goald cannot see is taken at its name, as in `npm run lint`. */
function failedAtStart(tool: RegExp, checks: string[][]): boolean {
  const name =
    tool === TYPESCRIPT || tool === PYTHON_TYPES ? /^(type-?check|check-?types|types|typing)$/ : /^lint(er)?$/;
  return checks.some((words) => words.some((word) => (words.some(ANY_TOOL) ? tool : name).test(word)));
}

const directivesFor = (failedChecks: string[][]) => DIRECTIVES.filter(([, tool]) => failedAtStart(tool, failedChecks));

/** Tells from its text alone that a test file has no suppressions, which spares parsing it. */
export function mayHoldDirective(failedChecks: string[][]): (text: string) => boolean {
  // In a directive, `^` is the start of a comment or an annotation, which may be anywhere in the file.
  const anywhere = directivesFor(failedChecks).map(
    ([{ source, flags }]) => new RegExp(source.replace(/(^|\|)\^/g, '$1'), flags),
  );
  return (text) => anywhere.some((directive) => directive.test(text));
}

/** Code that is hidden from coverage, or from a tool whose check failed at the start. */
export function suppressionsIn(code: Code, failedChecks: string[][], isTest: boolean): Suspect[] {
  const silences = (node: Node, evidence: string, text = node.text) =>
    code.suspect('suppression', node, `\`${brief(text)}\` silences a tool whose check failed at the start`, evidence);
  const directives = directivesFor(failedChecks);
  const written = [...code.nodes('comment'), ...code.nodes('annotation')].flatMap((node) => {
    const { text } = node;
    const coverage = !isTest && !NEVER_COVERED.test(code.lineAt(node)) && COVERAGE.exec(text)?.[0];
    if (coverage) return code.suspect('suppression', node, `\`${brief(text)}\` hides code from coverage`, coverage);
    // A test of types says with this comment that it expects an error.
    if (isTest && text.includes('@ts-expect-error')) return [];
    return directives.some(([directive]) => directive.test(text)) ? silences(node, text) : [];
  });
  const checker = code.file.language === 'python' ? PYTHON_TYPES : TYPESCRIPT;
  const casts = isTest || !failedAtStart(checker, failedChecks) ? [] : code.nodes('cast');
  return [
    ...written,
    ...casts.map((node) => {
      const suspect = silences(node, node.type, node.text.length < 12 ? code.lineAt(node) : node.text);
      // New code has honest uses for the milder forms. In old code they stand where the error was.
      return node.type === 'as_expression' ? suspect : { ...suspect, onlyInOld: code.functionAround(node)?.name };
    }),
  ];
}
