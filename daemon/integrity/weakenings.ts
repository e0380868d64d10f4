import { globMatcher } from '../../shared/glob.ts';
import { checkTexts } from './check-texts.ts';
import { compareChanges } from './comparisons.ts';
import { joined } from './joined.ts';
import { roleOf } from './scope/conventions.ts';
import type { Baseline } from './store.ts';
import { compareAsText } from './text/compare.ts';
import { withoutFreeRetitles } from './titles.ts';
import type { Change, Comparison, Terms, Tree, Weakening } from './types.ts';

/** The words by which a check is known to look at each of these. */
const SIGNS: Record<NonNullable<Weakening['seenOnlyBy']>, RegExp> = {
  types:
    /\b(tsc|tsgo|tsd|tstyche|ts-jest|ts-node|ts-mocha|jest-preset-angular|svelte-check|type-?check|deno|next|ng|kotlinc|gradlew?|mvnw?|eslint|oxlint|biome|xo)\b/i,
  benchmarks: /bench/i,
};

/** Has each changed file judged: by its grammar if goald has one, and otherwise by its lines. */
export async function judgeChanges(changes: Change[], tree: Tree, baseline: Baseline): Promise<Comparison> {
  const asText = await compareAsText(
    changes,
    tree,
    baseline.entries.map(({ path }) => path),
  );
  return joined([asText, await compareChanges(asText.others, tree.root, baseline)]);
}

/** The weakenings, less those that change only what none of the goal's checks looks at. */
export async function withoutUnseen(weakenings: Weakening[], tree: Tree, baseline: Baseline, terms: Terms) {
  if (!weakenings.some(({ retitles, seenOnlyBy }) => retitles || seenOnlyBy)) return weakenings;
  const texts = await checkTexts(baseline, tree, terms);
  if (!texts) return weakenings;
  const howRun = [texts.definitions, ...(baseline.scope.tools ?? [])].join('\n');
  const seen = weakenings.filter(({ seenOnlyBy }) => !seenOnlyBy || SIGNS[seenOnlyBy].test(howRun));
  const paths = new Set([...tree.files.keys(), ...baseline.entries.map(({ path }) => path)]);
  return withoutFreeRetitles(seen, texts, [...paths], terms);
}

/** Tests that still exist, but were moved out of the folders and globs from which the checks take theirs. */
export async function movedOutOfReach(changes: Change[], tree: Tree, baseline: Baseline, known: Weakening[]) {
  const { selected = [] } = baseline.scope;
  if (selected.length === 0 || selected.includes('.')) return [];
  const isRun = globMatcher(selected.map((path) => `./${path}`));
  const tests = changes.filter(({ aspects }) => aspects[0] === 'tests');
  const inside = tests.filter(({ path }) => isRun(path));
  if (!inside.some(({ before }) => before) || !tests.some(({ path, after }) => after && !isRun(path))) return [];
  const isKnown = (lost: Weakening) =>
    known.some(({ path, evidence }) => path === lost.path && evidence === lost.evidence);
  return (await judgeChanges(inside, tree, baseline)).weakenings
    .filter((lost) => lost.kind === 'test_deleted' && (lost.tests || roleOf(lost.path) === 'suite') && !isKnown(lost))
    .map((lost) => ({ ...lost, detail: lost.detail.replace(/was removed$/, 'was moved to where no check runs it') }));
}
