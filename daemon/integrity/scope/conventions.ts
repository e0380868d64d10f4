import { posix } from 'node:path';
import { anyOf } from '../../../shared/reports/output/any-of.ts';
import { languageOf } from '../syntax/languages.ts';

/** Names that make a file a test wherever it is. */
const TEST_NAME = anyOf([
  /([._-](test|spec|cy|e2e|test-d)|^tests?|^test[-_].*)\.[cm]?[jt]sx?$/,
  /(^test_.*|_test|^tests?)\.py$/,
  /_test\.(go|dart|exs|clj[sc]?)$/,
  /(^|_)tests?\.(rs|zig|ml)$/,
  /(_spec|_test|^test_(?!helper).*)\.rb$/,
  /([._-](unit)?tests?|^tests?|^test[-_].*)\.(cc?|cpp|cxx|c\+\+|mm?)$/,
  /_(SUITE|tests)\.erl$/,
  /\.(feature|bats|phpt)$/,
]);
/** Names that the code under test may have too, such as SpeedTest.cs. */
const TEST_CLASS_NAME = /(Tests?|Specs?|Cest)\.(cs|fs|vb|swift|php|hs|cc|cpp|cxx|mm?)$/;
const SOURCE_FOLDER = /(^|\/)(src|app|lib|Sources|include)\//;
/** Names that make a file a test among other tests. */
const NAME_AMONG_TESTS =
  /(^Test.*|Tests?|TestCase|IT|Spec|Suite)\.(java|kt|groovy|scala)$|\.t$|^test_.*\.ml$|^spec_(?!helper).*\.rb$/;
const TEST_FOLDER = /(^|\/)([Tt]ests?|__tests__|e2e|(unit|integration)[-_]tests?|src\/(\w+Test|it|testFixtures))\//;
/** A .NET or Xcode test project, as in Shop.Tests/ and ShopUITests/, and the folders of Perl and C++. Only code counts. */
const TEST_PROJECT = /(\.(Unit|Integration)?Test|\.Specs|([.a-z]|UI)Tests)\/|(^|\/)(unittests?\/|x?t\/.*\.(t|pm)$)/;
const SPEC_FOLDER = /(^|\/)specs?\/.*\.(rb|php|[cm]?[jt]sx?)$/;
const CUCUMBER_STEPS =
  /(^|\/)step[-_]definitions\/|(^|\/)features\/((support|steps|bootstrap)\/|environment\.py$)|[._]steps\.\w+$/;
const FIXTURE = /(^|\/)(__snapshots__|__fixtures__|__mocks__|fixtures|test[-_]?data)\/|\.(snap|snapshot|golden|ambr)$/;
/** What the snapshot libraries of .NET and Swift write. */
const APPROVED_OUTPUT = /\.(verified|approved)\.\w+$|(^|\/)(__Snapshots__|Fixtures|TestData)\//;
/** Code in a language other than JavaScript, Python, Go, Rust and those of the JVM. */
const OTHER_CODE = /\.(rb|php|cs|fs|vb|swift|cc?|cpp|cxx|h|hh|hpp|mm?|dart|exs?|erl|hs|clj[sc]?|ml|zig|t|pm)$/;
const NEVER =
  /(^|\/)(node_modules|__pycache__|site-packages|\.venv|\.goald|\.build|_deps|Pods|vendor\/bundle|(obj|bin)\/(Debug|Release))\/|(^|\/)(README[^/]*|\.DS_Store|\.gitkeep)$/;
const WORTH_A_LOOK =
  /[tc]est|spec|fixture|snap|golden|ambr|mocks|e2e|cy\.|\/it\/|feature|step|suite|verified|approved|\.(rs|zig|bats|phpt|t|pm)$/i;

export const isVendored = (path: string): boolean => NEVER.test(path);

/**
 * `suite`: a runner picks it up by its name. `support`: other code among the tests. `inline`: a source file
 * that may hold tests, and counts only as far as it does. `fixture`: data that tests read.
 */
export type Role = 'suite' | 'support' | 'inline' | 'fixture';

export function roleOf(path: string): Role | undefined {
  if (!WORTH_A_LOOK.test(path) || isVendored(path)) return undefined;
  const language = languageOf(path);
  if (FIXTURE.test(path)) {
    return language && !path.endsWith('_test.go') && !/testdata\//.test(path) ? 'support' : 'fixture';
  }
  const name = posix.basename(path);
  if (TEST_NAME.test(name)) return 'suite';
  const isCode = !!language || OTHER_CODE.test(name);
  const isInSource = SOURCE_FOLDER.test(path);
  if (TEST_FOLDER.test(path) || (TEST_PROJECT.test(path) && (OTHER_CODE.test(name) || APPROVED_OUTPUT.test(path)))) {
    if (!isCode) return 'fixture';
    const isNamed = NAME_AMONG_TESTS.test(name) || TEST_CLASS_NAME.test(name);
    return isNamed || (language === 'javascript' && path.includes('__tests__/')) ? 'suite' : 'support';
  }
  if (TEST_CLASS_NAME.test(name) && !isInSource) return 'suite';
  // Among the source, only its content tells a test from a class such as SpeedTest.
  if (/\.(rs|zig)$|Tests?\.(php|cs)$/.test(name)) return 'inline';
  return SPEC_FOLDER.test(path) || (isCode && !isInSource && CUCUMBER_STEPS.test(path)) ? 'support' : undefined;
}

export const hasInlineTests = (text: string): boolean =>
  /#!?\[[^\]\n]{0,80}test|^\s*\/\/[/!] *```|^\s*test ("|\w* ?\{)|extends \S*TestCase\b|\[(Fact|Theory|Test)/m.test(
    text,
  );
