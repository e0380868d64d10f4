import { statOf } from '../../shared/project/file-version.ts';
import { anyOf } from '../../shared/reports/output/any-of.ts';
import { Serial } from '../../shared/serial.ts';
import { hasFirstReleaseId } from './disk.ts';
import { groupBy } from './group.ts';
import { commitOf, originOf } from './history/origin.ts';
import { aspectsUnder, protectedFiles, scopeOf } from './scope/scope.ts';
import { snapshots } from './snapshots.ts';
import { isOfFirstRelease, snapshotsOf, withBaseline, writeBaseline } from './store.ts';
import type { Terms, Tree } from './types.ts';

/** The tests and settings that the first release knew by their paths. If the baseline lacks one, it is new. */
const KNOWN_THEN = anyOf([
  /(^|\/)([Tt]ests?|__\w+__|e2e|(unit|integration)[-_]tests?|fixtures|test[-_]?data)\/[^/]*\.(snap|[cm]?[jt]sx?|py|go|rs|java|kts?|groovy|scala)$/,
  /^(?!.*(cucumber|knip|markdownlint|step|features\/)).*\.([cm]?[jt]sx?|py|go|rs|java|kts?|groovy|gradle|scala|sbt|toml)$/,
  /(^|\/)(package|[jt]sconfig.*|jasmine|biome|deno|turbo|nx|project|(vitest|jest|playwright|cypress|karma|ava|c8|nyc).*|pyrightconfig)\.jsonc?$/,
  /(^|\/)(\.?(mocha|nyc|c8|tap|npm|yarn|coverage|eslint|oxlint|prettier|stylelint|golangci|pre-commit|flake8|pylint|isort|bandit|mypy|pytest|tox)[^/]*|\.cargo\/config)$/,
  /(^|\/)(pnpm-workspace\.yaml|setup\.cfg|pom\.xml|maven\.config|junit-platform\.properties|testng\.xml|staticcheck\.conf|Taskfile\.\w+|(checkstyle|pmd|spotbugs|detekt)[^/]*)$/,
]);

const upgrades = new Serial();

/**
 * Brings a baseline of the first release up to date. What it kept is still compared with how it was then.
 * What that release did not protect is protected from now on.
 */
export async function upgradeBaseline(dir: string, tree: Tree, terms: Terms): Promise<void> {
  if (isOfFirstRelease(dir)) await upgrades.run(async () => isOfFirstRelease(dir) && upgrade(dir, tree, terms));
}

function upgrade(dir: string, tree: Tree, terms: Terms): Promise<void> {
  return withBaseline(dir, async (baseline) => {
    const scope = await scopeOf(tree, { ...terms, protect: baseline.scope.protect }, baseline.scope);
    const [aspectsThen, aspectsNow] = [aspectsUnder(baseline.scope), aspectsUnder(scope)];
    const isNamed = aspectsUnder({ ...baseline.scope, protect: [] });
    const reached = new Set(baseline.scope.reached.map(([path]) => path));
    const wasProtected = (path: string) =>
      aspectsThen(path).length > 0 && (KNOWN_THEN.test(path) || reached.has(path) || isNamed(path).length === 0);
    // That release left some folders out of the tree.
    const isOlderThanGoal = (path: string) =>
      (statOf(`${tree.root}/${path}`)?.ctimeMs ?? Infinity) < Date.parse(terms.setAt ?? '');
    const kept = groupBy(baseline.entries, ({ path }) => path);
    const files = await protectedFiles(tree, scope);
    for (const path of files.keys())
      if (kept.has(path) || (wasProtected(path) && !isOlderThanGoal(path))) files.delete(path);

    async function* oldAndNew() {
      const seen = new Set<string>();
      for await (const snapshot of snapshotsOf(baseline, baseline.entries)) {
        const { path } = snapshot;
        const stored = kept.get(path)?.flatMap((each) => each.aspects) ?? [];
        // What is new about a file goes to its oldest content.
        const aspects = aspectsNow(path).filter(
          (aspect) => snapshot.aspects.includes(aspect) || (!seen.has(path) && !stored.includes(aspect)),
        );
        seen.add(path);
        // That release knew a very large file by its lstat.
        const id = (hasFirstReleaseId(tree.root, path, snapshot.id) && tree.files.get(path)) || snapshot.id;
        yield { ...snapshot, id, aspects: aspects.length > 0 ? aspects : snapshot.aspects };
      }
      yield* snapshots(tree.root, files);
    }
    const now = await originOf(tree);
    const commit = now && terms.setAt && (await commitOf(tree, `HEAD@{${terms.setAt}}`));
    // Which refs there were is not known, so only what was fetched counts as others' commits.
    const origin = now && { ...now, commit: commit || now.commit, tips: [] };
    await writeBaseline(dir, { scope, origin }, oldAndNew());
  });
}
