import { Pace } from '../../../shared/pace.ts';
import { TestNames } from '../scope/test-lists.ts';
import { languageOf } from '../syntax/languages.ts';
import type { Aspect, BuildTool, Change, Tree, Weakening } from '../types.ts';
import { compareBuildFile } from './build-files.ts';
import { compareList } from './lists.ts';
import { compareTestsAsText } from './tests.ts';

const isReadAsText = (aspect: Aspect) => aspect === 'list' || aspect.startsWith('build:');

/** Compares the files that goald has no grammar for. `others` are the changes that are left. */
export async function compareAsText(changes: Change[], tree: Tree, baselinePaths: string[]) {
  const pace = new Pace();
  const names = { before: new TestNames(tree, baselinePaths), now: new TestNames(tree) };
  const isGone = (name: string) => names.before.isNamedBy(name) && !names.now.isNamedBy(name);
  const weakenings: Weakening[] = [];
  const tests: Change[] = [];
  const others: Change[] = [];
  for (const change of changes) {
    const { path, aspects, before, after } = change;
    const isWhole = [before, after].every((version) => !version || version.bytes);
    const rest = isWhole ? aspects.filter((aspect) => !isReadAsText(aspect)) : aspects;
    for (const aspect of aspects.filter((each) => !rest.includes(each))) {
      const tool = aspect.slice('build:'.length) as BuildTool;
      weakenings.push(...(aspect === 'list' ? compareList(change, names) : compareBuildFile(change, tool, isGone)));
    }
    if (rest[0] === 'tests' && isWhole && !languageOf(path)) tests.push(change);
    else if (rest.length > 0) others.push({ ...change, aspects: rest });
    if (pace.due()) await pace.rest();
  }
  const found = compareTestsAsText(tests);
  return { weakenings: [...weakenings, ...found.weakenings], added: found.added, others };
}
