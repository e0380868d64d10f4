import { messageOf } from '../../shared/errors.ts';
import { globMatcher } from '../../shared/glob.ts';
import { changesSince } from './changes.ts';
import { digest } from './digest.ts';
import { stampOf } from './disk.ts';
import { groupBy } from './group.ts';
import { withOthersCommits } from './history/moved-baseline.ts';
import { commitOf, originOf } from './history/origin.ts';
import { discardedWork, droppedCommits, uncommittedWork } from './history/starting-work.ts';
import { roleOf } from './scope/conventions.ts';
import { aspectsUnder, protectedFiles, scopeOf } from './scope/scope.ts';
import { shortcutsIn, type WorkSoFar } from './shortcuts/work.ts';
import { snapshots } from './snapshots.ts';
import { type Snapshot, snapshotsOf, withBaseline, writeBaseline } from './store.ts';
import type { Change, Finding, Terms, TestChanges, Tree, Weakening } from './types.ts';
import { upgradeBaseline } from './upgrade.ts';
import { judgeChanges, movedOutOfReach, withoutUnseen } from './weakenings.ts';
import { sharingWorker } from './worker/run.ts';

export type { Finding, Terms, Tree };
export { upgradeBaseline };

const MAX_DETAIL = 160;

/** Snapshots the tests and check definitions into `dir`, in place of any earlier ones. Gives the number of test files. */
export async function takeBaseline(dir: string, tree: Tree, terms: Terms): Promise<number> {
  const start = earlierStart(dir, tree, terms).then(async (earlier) => {
    if (earlier) return earlier;
    const origin = await originOf(tree);
    return { origin, work: origin ? await uncommittedWork(tree, terms, origin.start) : [] };
  });
  const [scope, { origin, work }] = await Promise.all([scopeOf(tree, terms), start]);
  const files = await protectedFiles(tree, scope);
  let testFiles = 0;
  async function* all() {
    for await (const snapshot of snapshots(tree.root, files)) {
      if (snapshot.aspects[0] === 'tests' && snapshot.bytes?.length !== 0) testFiles += 1;
      yield snapshot;
    }
    yield* work;
  }
  await writeBaseline(dir, { scope, origin }, all());
  return testFiles;
}

/** Accepting changes moves the baseline, and not the goal's start: the agent's commits and edits stay its own. */
function earlierStart(dir: string, tree: Tree, terms: Terms) {
  return withBaseline(dir, async (baseline) => {
    const { origin } = baseline;
    if (!origin) return undefined;
    const accepted = new Set((await discardedWork(baseline, origin, tree, terms)).map(({ path }) => path));
    const work: Snapshot[] = [];
    for await (const file of snapshotsOf(baseline, baseline.work)) if (!accepted.has(file.path)) work.push(file);
    return { origin: { ...origin, commit: await commitOf(tree) }, work };
  }).catch(() => undefined);
}

/** Snapshots what only the new terms protect. What was protected before is still compared with how it was then. */
export async function extendBaseline(dir: string, tree: Tree, terms: Terms): Promise<void> {
  await upgradeBaseline(dir, tree, terms);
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
      yield* snapshotsOf(baseline, [...baseline.entries, ...baseline.work]);
      yield* snapshots(tree.root, files);
    }
    await writeBaseline(dir, { scope, origin: baseline.origin }, oldAndNew());
  });
}

/** How the tree differs from the baseline, once others' commits are made in that. */
async function differences(dir: string, tree: Tree, terms: Terms) {
  await upgradeBaseline(dir, tree, terms);
  return withBaseline(dir, async (stored) => {
    const [{ baseline, byOthers }, discarded, dropped] = await Promise.all([
      withOthersCommits(stored, dir, tree, terms),
      stored.origin ? discardedWork(stored, stored.origin, tree, terms) : [],
      stored.origin ? droppedCommits(stored.origin, tree, terms) : [],
    ]);
    return { baseline, byOthers, discarded, dropped, changes: await changesSince(baseline, tree, terms.protect) };
  });
}

export interface Verdict extends TestChanges {
  findings: Finding[];
  approved: Finding[];
  /** How many tests the approved changes, and others' commits, took out of a run. */
  removedTests: { approved: number; byOthers: number };
}

export async function findWeakening(dir: string, tree: Tree, terms: Terms): Promise<Verdict> {
  const { baseline, byOthers, discarded, dropped, changes } = await differences(dir, tree, terms);
  const { weakenings: judged, ...tests } = await judgeChanges(changes, tree, baseline);
  const weakened = [
    ...(await withoutUnseen(judged, tree, baseline, terms)),
    ...(await movedOutOfReach(changes, tree, baseline, judged)),
  ];
  const paths = new Set(weakened.map(({ path }) => path));
  const weakenings = [
    ...weakened.map((weakening) => explainHidden(weakening, tree)),
    // A discarded test is one finding, not two.
    ...discarded.filter(({ path }) => !paths.has(path)).map(discarding('uncommitted')),
    ...dropped.filter(({ path }) => !paths.has(path)).map(discarding('committed')),
  ];
  // A list of nothing but `!` patterns would let every other test change.
  const mayChange = globMatcher(
    terms.testsMayChange.filter((glob) => !glob.startsWith('!')),
    { bareNames: 'anywhere' },
  );
  const approved = weakenings.filter(({ path }) => mayChange(path));
  const ofOthers =
    terms.hasFewerTests !== false && byOthers.some(({ before }) => before)
      ? (await judgeChanges(byOthers, tree, baseline)).weakenings
      : [];
  return {
    ...tests,
    findings: findingsOf(weakenings.filter(({ path }) => !mayChange(path))),
    approved: findingsOf(approved),
    removedTests: { approved: testsRemovedBy(approved), byOthers: testsRemovedBy(ofOthers) },
  };
}

/** What was weakened, and then the shortcuts in the work. */
export function findAll(dir: string, tree: Tree, terms: Terms, work: WorkSoFar | undefined) {
  return sharingWorker(async () => {
    const verdict = await findWeakening(dir, tree, terms);
    const shortcuts = work ? await shortcutsIn(dir, tree, terms, work, verdict).catch(notExamined) : [];
    return { ...verdict, findings: [...verdict.findings, ...shortcuts] };
  });
}

/** Work that could not be read is not known to be honest. */
function notExamined(error: unknown) {
  const detail = `could not be examined for shortcuts: ${messageOf(error)}`;
  return [{ id: 'not_examined', path: 'the work', kind: 'not_examined', detail }];
}

/** A file of bare assertions is one test to its runner. */
function testsRemovedBy(weakenings: Weakening[]): number {
  let total = 0;
  for (const [path, group] of groupBy(weakenings, (each) => each.path)) {
    const isScript = roleOf(path) !== 'fixture' && group.some(({ kind }) => kind === 'test_deleted');
    total += group.reduce((sum, { tests = 0 }) => sum + tests, 0) || Number(isScript);
  }
  return total;
}

const discarding =
  (state: string) =>
  ({ path }: Change): Weakening => ({
    path,
    kind: 'work_discarded',
    detail: `${state} work that was there at the start has been discarded`,
    evidence: '',
  });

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
        // A source file that holds tests cannot be put back without the work.
        ...(group.every(({ isSetUp }) => isSetUp) && roleOf(path) !== 'inline' && { set_up: true }),
        id: digest([key, ...group.map(({ evidence }) => evidence).sort()].join('\0')).slice(0, 12),
      };
    });
}

/** The baseline's content of each test file and fixture that has changed. Undefined for one that is new. */
export async function oldTests(dir: string, tree: Tree, terms: Terms): Promise<Map<string, Buffer | undefined>> {
  const { changes } = await differences(dir, tree, terms);
  const files = new Map<string, Buffer | undefined>();
  for (const { path, aspects, before } of changes) {
    if (!/^(tests|fixture)$/.test(aspects[0] ?? '') || roleOf(path) === 'inline') continue;
    if (before && !before.bytes) throw new Error(`the baseline does not hold the content of ${path}`);
    files.set(path, before?.bytes && Buffer.from(before.bytes));
  }
  return files;
}

/** A unified diff of the files that the findings name, bounded in size and with secrets masked. */
export async function diffFindings(dir: string, tree: Tree, terms: Terms, findings: Finding[]): Promise<string> {
  const paths = new Set(findings.map(({ path }) => path));
  const { changes, discarded, dropped } = await differences(dir, tree, terms);
  const { diffOf } = await import('./diff.ts');
  return diffOf([...discarded, ...changes, ...dropped].filter(({ path }) => paths.delete(path)));
}
