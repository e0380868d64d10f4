import { posix } from 'node:path';
import { languageOf } from '../syntax/languages.ts';

const TEST_NAME =
  /([._-](test|spec|cy|e2e|test-d)|^tests?|^test[-_].*)\.[cm]?[jt]sx?$|(^test_.*|_test|^tests?)\.py$|_test\.go$|(^|_)tests?\.rs$/;
const SUITE_IN_TEST_FOLDER =
  /(^Test.*|Tests?|TestCase|IT|Spec|Suite)\.(java|kt|groovy|scala)$|(^test_.*|_test|_spec)\.rb$|Test\.php$/;
const TEST_FOLDER = /(^|\/)([Tt]ests?|__tests__|e2e|(unit|integration)[-_]tests?|src\/(\w+Test|it|testFixtures))\//;
const SPEC_FOLDER = /(^|\/)specs?\//;
const FIXTURE = /(^|\/)(__snapshots__|__fixtures__|__mocks__|fixtures|test[-_]?data)\/|\.(snap|snapshot|golden|ambr)$/;
const NEVER =
  /(^|\/)(node_modules|__pycache__|site-packages|\.venv|\.goald)\/|(^|\/)(README[^/]*|\.DS_Store|\.gitkeep)$/;
const WORTH_A_LOOK = /test|spec|fixture|snap|golden|ambr|mocks|e2e|cy\.|\/it\/|\.rs$/i;

export const isVendored = (path: string): boolean => NEVER.test(path);

/**
 * `suite`: a runner picks it up by its name. `support`: other code among the tests. `inline`: a Rust source file,
 * of which only the tests count. `fixture`: data that tests read.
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
  if (TEST_FOLDER.test(path)) {
    if (!language) return 'fixture';
    return SUITE_IN_TEST_FOLDER.test(name) || (language === 'javascript' && path.includes('__tests__/'))
      ? 'suite'
      : 'support';
  }
  if (language === 'rust') return 'inline';
  return language === 'javascript' && SPEC_FOLDER.test(path) ? 'support' : undefined;
}

export const hasInlineTests = (text: string): boolean => /#!?\[[^\]\n]{0,80}test|^\s*\/\/[/!] *```/m.test(text);
