import { isObject } from '../../../shared/project/json-file.ts';
import { canonical } from './formats.ts';

// Each pattern is matched against the end of a setting's dotted path, with `-` written as `_`.
const ON_IS_STRICTER =
  /(^|\.)(strict\w*|alwaysStrict|noImplicit(?!UseStrict)\w+|noUnused\w+|noUnchecked\w+|noFallthroughCasesInSwitch|noPropertyAccessFromIndexSignature|exactOptionalPropertyTypes|useUnknownInCatchVariables|forceConsistentCasingInFileNames|isolatedModules|verbatimModuleSyntax|erasableSyntaxOnly|checkJs|disallow_\w+|warn_\w+|check_untyped_defs|no_implicit_\w+|extra_checks|xfail_strict|forbidOnly|forbid_only|check_coverage|checkCoverage|check_leaks|perFile|requireAssertions|failOnFlakyTests|overflow_checks|debug_assertions|run\]?\.branch|phpunit\.@(failOn|beStrictAbout)\w+)$/;
const OFF_IS_STRICTER =
  /(^|\.)(skipLibCheck|allowUnreachableCode|allowUnusedLabels|passWithNoTests|allowOnly|dangerouslyIgnoreUnhandledErrors|ignore_errors|ignore_missing_imports|ignoreFailures)$/;
const HIGHER_IS_STRICTER = /(^|\.)(fail_under|lines|branches|functions|statements)$/;
const LOWER_IS_STRICTER = /(^|\.)(retry|retries|max_complexity|max_warnings|maxWarnings)$/;
const MORE_IS_STRICTER = /(^|\.)((extend_)?select|enable|enable_error_code)$/;
const FEWER_IS_STRICTER =
  /(^|\.)((extend_)?(ignore|exclude)|ignores|omit|disable|disable_error_code|\w*[iI]gnorePatterns|norecursedirs|per_file_ignores\..+|exclude\.(directory|file))$/;
/** These say how results look, or help an editor. Each is matched whole, since a test may read a nested key of that name. */
const NO_EFFECT =
  /^the file\.(\$schema|phpunit\.@(colors|columns|xmlns:xsi|xsi:noNamespaceSchemaLocation|displayDetailsOn\w+))$|^(tool\.pytest\.ini_options|the file\.\[pytest\])\.(minversion|console_output_style)$|^(tool\.coverage\.report|the file\.\[report\])\.show_missing$/;
/** Lists of options, with the entries that they may gain. */
const STRICTER_ENTRY: [RegExp, RegExp][] = [
  [/(^|\.)addopts$/, /^(--strict(-markers|-config)?|-W ?error|-r[a-zA-Z]+|-v+|--durations=\d+)$/],
  [/(^|\.)filterwarnings$/, /^error(:|$)/],
  [/(^|\.)markers$/, /./],
];
const RULE = /(^|\.)(rules|lints)\.|(^|\.)(report[A-Z]\w+|typeCheckingMode)$/;
const SEVERITIES = [/^(off|allow|none|0)$/, /^(warn|warning|basic|1)$/, /^standard$/, /^(error|deny|forbid|strict|2)$/];

/** Whether every difference between two versions of some settings is known to make a check harder to pass. */
export function isNoLooser(path: string, old: unknown, now: unknown): boolean {
  if (canonical(old) === canonical(now) || NO_EFFECT.test(path)) return true;
  const isTable = (value: unknown) => isObject(value) || value === undefined;
  if (isTable(old) && isTable(now)) {
    const [before, after] = [old ?? {}, now ?? {}] as Record<string, unknown>[];
    const keys = Object.keys({ ...before, ...after });
    return (
      keys.length > 0 &&
      keys.every((key) =>
        isNoLooser(`${path}.${key.replace(/^…+/, '').replaceAll('-', '_')}`, before?.[key], after?.[key]),
      )
    );
  }
  if (Array.isArray(old) && Array.isArray(now) && old.length === now.length && old.some(isObject) && !RULE.test(path)) {
    return old.every((item, at) => isNoLooser(path, item, now[at]));
  }
  return isStricter(path, old, now);
}

function isStricter(path: string, old: unknown, now: unknown): boolean {
  // An INI file holds every value as lines of text.
  const [was, is] = [old, now].map((value) => (value === undefined ? undefined : String(value).toLowerCase()));
  if (ON_IS_STRICTER.test(path)) return is === 'true';
  if (OFF_IS_STRICTER.test(path)) return is === 'false' || (was === 'true' && is === undefined);
  if (HIGHER_IS_STRICTER.test(path)) return Number(was ?? 0) >= 0 && Number(is) > Number(was ?? 0);
  if (LOWER_IS_STRICTER.test(path)) return Number(is) >= 0 && Number(is) < Number(was);
  if (RULE.test(path)) return isMoreSevere(old, now);

  const [before, after] = [entriesOf(path, old), entriesOf(path, now)];
  const gained = after.filter((entry) => !before.includes(entry));
  const lost = before.filter((entry) => !after.includes(entry));
  // A new `select`, like a removed `exclude`, takes the place of the tool's defaults.
  if (MORE_IS_STRICTER.test(path)) return lost.length === 0 && (old !== undefined || !path.endsWith('.select'));
  if (FEWER_IS_STRICTER.test(path)) return gained.length === 0 && !lost.some((entry) => entry.startsWith('!'));
  const allowed = STRICTER_ENTRY.find(([key]) => key.test(path))?.[1];
  const keepsOrder = canonical(after.filter((entry) => before.includes(entry))) === canonical(before);
  return !!allowed && keepsOrder && gained.every((entry) => allowed.test(entry));
}

function entriesOf(path: string, value: unknown): string[] {
  const separator = /addopts$/.test(path) ? /\s+(?=-)/ : /markers$|filterwarnings$/.test(path) ? '\n' : /\s*,\s*/;
  return [value ?? []]
    .flat()
    .flatMap((entry) => (typeof entry === 'string' ? entry.split(separator) : canonical(entry)))
    .filter(Boolean);
}

/** A lint rule is a severity, or a list of a severity and options. */
function isMoreSevere(old: unknown, now: unknown): boolean {
  const [[was, ...oldOptions], [is, ...options]] = [[old].flat(), [now].flat()];
  const rank = (severity: unknown) => SEVERITIES.findIndex((pattern) => pattern.test(String(severity)));
  if (rank(was) === 0) return rank(is) > 0;
  // A rule that was not named may be an error already, through a preset.
  if (old === undefined) return rank(is) === SEVERITIES.length - 1 && options.length === 0;
  return rank(was) > 0 && rank(is) > rank(was) && canonical(oldOptions) === canonical(options);
}
