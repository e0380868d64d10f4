import { Pace } from '../../shared/pace.ts';
import { readText } from './disk.ts';
import { protectedFiles } from './scope/scope.ts';
import type { Baseline } from './store.ts';
import type { Aspect, Terms, Tree } from './types.ts';

/** Options and settings with which runners pick tests by title, or order them by it. */
export const PICKS_BY_TITLE =
  /grep|name[-_]?pattern|(skip|test)[-_]?pattern|--(filter|exclude-filter|match|example|name|tests|skip|deselect|exact|exclude|shard|partition)\b|[\s"'=.]-{0,2}test\.(run|skip)\b|[\s"'=]-(run|skip)\b|-D(it\.)?test\b|<(it\.)?test>|TestsMatching|TestCaseFilter|default-filter|python_functions|testMethodPrefix|modifyitems|full_description|TESTOPTS|\bmatch["']?:|MethodOrder/i;

/** What shows how the tests are run. */
export interface CheckTexts {
  /** The protected code and settings. */
  files: { path: string; text: string }[];
  /** The commands, and what their scripts and settings say. */
  definitions: string;
}

/** Undefined if the goal has no command, or a file cannot be read. */
export async function checkTexts(baseline: Baseline, tree: Tree, terms: Terms): Promise<CheckTexts | undefined> {
  if (terms.commands.length === 0) return undefined;
  const files: CheckTexts['files'] = [];
  const definitions = terms.commands.map(({ argv }) => argv.join(' '));
  const pace = new Pace();
  for (const [path, { aspects }] of await protectedFiles(tree, baseline.scope)) {
    if (aspects[0] === 'fixture') continue;
    const text = readText(tree.root, path);
    if (text === undefined) return undefined;
    files.push({ path, text });
    if (aspects.some((aspect) => aspect !== 'tests')) definitions.push(aboutTests(aspects, text));
    if (pace.due()) await pace.rest();
  }
  return { files, definitions: definitions.join('\n') };
}

/** A manifest's other lines, such as its description, pick no tests. */
function aboutTests(aspects: Aspect[], text: string): string {
  if (!aspects.every((aspect) => /^(settings|build|script):/.test(aspect))) return text;
  const isRelevant = (line: string) =>
    /test|spec|mocha|jest|\bava\b|^\s*["']?-/i.test(line) || PICKS_BY_TITLE.test(line);
  return text.split('\n').filter(isRelevant).join('\n');
}
