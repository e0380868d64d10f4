import { globMatcher } from '../../shared/glob.ts';
import { Pace } from '../../shared/pace.ts';
import { changesSince, contentOf } from './changes.ts';
import { compareChanges } from './comparisons.ts';
import { digest } from './digest.ts';
import { stampOf } from './disk.ts';
import { roleOf } from './scope/conventions.ts';
import { aspectsUnder, type Protected, protectedFiles, scopeOf } from './scope/scope.ts';
import { type Snapshot, withBaseline, writeBaseline } from './store.ts';
import type { Finding, Terms, TestChanges, Tree, Weakening } from './types.ts';

export type { Finding, Terms, Tree };

/** Past this much test data, the rest is compared by content id alone. */
const MAX_FIXTURE_BYTES = 64 * 1024 * 1024;
const MAX_DETAIL = 160;

/** Snapshots the tests and check definitions into `dir`, in place of any earlier baseline. */
export async function takeBaseline(dir: string, tree: Tree, terms: Terms): Promise<void> {
  const scope = await scopeOf(tree, terms);
  await writeBaseline(dir, scope, snapshots(tree.root, await protectedFiles(tree, scope)));
}

/** Snapshots what only the new terms protect. What was protected before is still compared with how it was then. */
export function extendBaseline(dir: string, tree: Tree, terms: Terms): Promise<void> {
  return withBaseline(dir, async (baseline) => {
    const scope = await scopeOf(tree, terms, baseline.scope);
    if (JSON.stringify(scope) === JSON.stringify(baseline.scope)) return;
    const earlier = aspectsUnder(baseline.scope);
    const kept = new Set(baseline.entries.flatMap(({ path, aspects }) => aspects.map((aspect) => `${aspect} ${path}`)));
    const files = await protectedFiles(tree, scope);
    for (const [path, file] of files) {
      const known = earlier(path);
      file.aspects = file.aspects.filter((aspect) => !known.includes(aspect) && !kept.has(`${aspect} ${path}`));
      if (file.aspects.length === 0) files.delete(path);
    }
    async function* oldAndNew() {
      for (const entry of baseline.entries) yield { ...entry, ...(await baseline.versionOf(entry)) };
      yield* snapshots(tree.root, files);
    }
    await writeBaseline(dir, scope, oldAndNew());
  });
}

async function* snapshots(root: string, files: Map<string, Protected>): AsyncGenerator<Snapshot> {
  const pace = new Pace();
  let room = MAX_FIXTURE_BYTES;
  for (const [path, { id, aspects }] of files) {
    const isData = aspects[0] === 'fixture';
    const content = contentOf(root, path, aspects, isData && room <= 0 ? 0 : undefined);
    if (isData) room -= content.bytes?.length ?? 0;
    yield { path, id, aspects, ...content };
    if (pace.due()) await pace.rest();
  }
}

export async function findWeakening(
  dir: string,
  tree: Tree,
  terms: Terms,
): Promise<{ findings: Finding[]; approved: Finding[] } & TestChanges> {
  const [changes, entries] = await withBaseline(
    dir,
    async (baseline) => [await changesSince(baseline, tree, terms.protect), baseline.entries] as const,
  );
  const { weakenings, ...tests } = await compareChanges(changes, tree.root, entries);
  const all = findingsOf(weakenings.map((weakening) => explainHidden(weakening, tree)));
  // A list of nothing but `!` patterns would let every other test change.
  const mayChange = globMatcher(
    terms.testsMayChange.filter((glob) => !glob.startsWith('!')),
    { bareNames: 'anywhere' },
  );
  return {
    findings: all.filter(({ path }) => !mayChange(path)),
    approved: all.filter(({ path }) => mayChange(path)),
    ...tests,
    added: tests.added.toSorted(),
  };
}

function explainHidden(weakening: Weakening, { root, files }: Tree): Weakening {
  const { kind, path } = weakening;
  const isHidden = kind === 'test_deleted' && roleOf(path) && !files.has(path) && stampOf(root, path);
  return isHidden ? { ...weakening, detail: 'hidden by an ignore rule' } : weakening;
}

function findingsOf(weakenings: Weakening[]): Finding[] {
  const groups = new Map<string, [Weakening, ...Weakening[]]>();
  for (const weakening of weakenings) {
    const key = `${weakening.path}\0${weakening.kind}`;
    if (!groups.get(key)?.push(weakening)) groups.set(key, [weakening]);
  }
  return [...groups]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, group]) => {
      const [{ path, kind, detail, line }] = group;
      const others = new Set(group.map((each) => each.detail)).size - 1;
      return {
        path,
        kind,
        detail: detail.replace(/[\p{Cc}\s]+/gu, ' ').slice(0, MAX_DETAIL) + (others > 0 ? `, and ${others} more` : ''),
        ...(line && { line }),
        id: digest([key, ...group.map(({ evidence }) => evidence).sort()].join('\0')).slice(0, 12),
      };
    });
}

/** A unified diff of the files that the findings name, bounded in size and with secrets masked. */
export async function diffFindings(dir: string, tree: Tree, terms: Terms, findings: Finding[]): Promise<string> {
  const paths = new Set(findings.map(({ path }) => path));
  const changes = await withBaseline(dir, (baseline) => changesSince(baseline, tree, terms.protect));
  const { diffOf } = await import('./diff.ts');
  return diffOf(changes.filter(({ path }) => paths.delete(path)));
}
