import { digest } from '../digest.ts';
import type { Pace } from '../pace.ts';
import { roleOf } from '../scope/conventions.ts';
import type { Weakening } from '../types.ts';
import { interference, uses } from './interference.ts';
import type { Unit } from './outline.ts';
import { keeps } from './shape.ts';

export interface TestFile {
  path: string;
  before?: Unit[];
  after?: Unit[];
}

function indexBy(units: Unit[], key: (unit: Unit) => string): (key: string) => Unit[] {
  const index = new Map<string, Unit[]>();
  for (const unit of units) if (!index.get(key(unit))?.push(unit)) index.set(key(unit), [unit]);
  return (wanted) => index.get(wanted) ?? [];
}

const isTest = (unit: Unit) => unit.kind === 'test';
const isSupport = (unit: Unit) => unit.kind !== 'test' && unit.kind !== 'import';
const shapesOf = ({ shape, unskipped }: Unit) => (unskipped ? [shape, unskipped] : [shape]);
const survivesAs = (old: Unit, now: Unit) => shapesOf(old).some((shape) => keeps(now.shape, shape));
const evidenceOf = (unit: Unit) => digest([unit.name, unit.shape.frame, ...unit.shape.rows].join());
const stillRuns = (old: Unit, now: Unit) =>
  roleOf(old.path) !== 'suite' || roleOf(now.path) !== 'support' || now.language === 'rust';

function surplus(now: string[], old: string[]): string[] {
  const left = [...old];
  return now.filter((marker) => !left.includes(marker) || !left.splice(left.indexOf(marker), 1));
}

/** Compares all changed test files together, so that what moved between them is found again. */
export async function compareTests(
  files: TestFile[],
  pace: Pace,
): Promise<{ weakenings: Weakening[]; moved: Set<string> }> {
  const before = files.flatMap((file) => file.before ?? []);
  const after = files.flatMap((file) => file.after ?? []);
  const existed = new Set(files.flatMap((file) => (file.before ? [file.path] : [])));
  const withFrame = indexBy(after, (unit) => unit.shape.frame);
  const withPlace = indexBy(after, (unit) => `${unit.path}\0${unit.name}`);
  const withName = indexBy(after, (unit) => unit.name);
  const oldIn = indexBy(before, (unit) => unit.path);
  const nowIn = indexBy(after, (unit) => unit.path);
  const weakenings: Weakening[] = [];
  const report = (path: string, kind: Weakening['kind'], detail: string, unit?: Unit) =>
    weakenings.push({ path, kind, detail, evidence: detail + (unit ? evidenceOf(unit) : '') });

  /** For each present unit, the baseline unit that it continues. */
  const origins = new Map<Unit, Unit>();
  async function pair(olds: Unit[], candidates: (old: Unit) => Unit[], fits: (old: Unit, now: Unit) => boolean) {
    const unpaired: Unit[] = [];
    for (const old of olds) {
      const now = candidates(old).find((unit) => !origins.has(unit) && unit.kind === old.kind && fits(old, unit));
      if (now) origins.set(now, old);
      else unpaired.push(old);
      if (pace.due()) await pace.rest();
    }
    return unpaired;
  }
  const inPlace = (old: Unit) => withPlace(`${old.path}\0${old.name}`);
  const anywhere = (old: Unit) => shapesOf(old).flatMap(({ frame }) => withFrame(frame));

  let missing = await pair(before, inPlace, (old, now) => old.scope === now.scope && survivesAs(old, now));
  missing = await pair(missing, inPlace, survivesAs);
  // A test that was edited where it stands counts as edited, even if a copy of it was put somewhere else.
  const keptUnchanged = new Set(origins.keys());
  missing = await pair(missing, inPlace, (old, now) => old.scope === now.scope && old.kind !== 'import');
  let lost = await pair(missing.filter(isTest), anywhere, (old, now) => survivesAs(old, now) && stillRuns(old, now));
  lost = await pair(
    lost,
    (old) => withName(old.name),
    (old, now) =>
      old.name.startsWith('test ') && stillRuns(old, now) && (old.path === now.path || !existed.has(now.path)),
  );
  for (const old of lost) report(old.path, 'test_deleted', `${old.name} was removed`);

  /** For each file, the files that its tests came from, and the reverse. */
  const sources = new Map<string, Set<string>>();
  const destinations = new Map<string, Set<string>>();
  for (const [now, old] of origins) {
    sources.set(now.path, (sources.get(now.path) ?? new Set()).add(old.path));
    destinations.set(old.path, (destinations.get(old.path) ?? new Set()).add(now.path));
  }

  for (const old of missing.filter(isSupport)) {
    if (pace.due()) await pace.rest();
    const homes = [...(destinations.get(old.path) ?? [])];
    const isShared = roleOf(old.path) === 'support' || old.language === 'go';
    const mayGoAnywhere = old.kind === 'declaration' || !oldIn(old.path).some(isTest);
    const copies = anywhere(old).filter((now) => survivesAs(old, now) && (mayGoAnywhere || homes.includes(now.path)));
    for (const copy of copies)
      if (!origins.has(copy) && (homes.includes(copy.path) || !sources.has(copy.path))) origins.set(copy, old);
    if (copies.length > 0 || isOnlyAMarker(old)) continue;
    const isUsed =
      isShared ||
      old.kind !== 'declaration' ||
      homes.some((path) =>
        nowIn(path).some((unit) => origins.has(unit) && old.declares.some((name) => uses(unit, name))),
      );
    const wentWithItsTests = homes.length === 0 && oldIn(old.path).some(isTest);
    if (isUsed && !wentWithItsTests)
      report(
        old.path,
        nowIn(old.path).length > 0 ? 'test_changed' : 'test_deleted',
        `${old.name}, which tests rely on, was changed or removed`,
      );
  }

  for (const now of after) {
    if (pace.due()) await pace.rest();
    const old = origins.get(now);
    const amongOldTests = existed.has(now.path) || sources.has(now.path);
    const markers = (unit?: Unit) => (unit ? [...unit.skips, ...(amongOldTests ? unit.conditionalSkips : [])] : []);
    // A new test in a file or group that was already marked brings no new marker.
    const inherited = old
      ? markers(old)
      : oldIn(now.path)
          .filter((unit) => now.scope.startsWith(unit.scope))
          .flatMap((unit) => unit.inherited);
    const [marker] = surplus(markers(now), inherited);
    if (marker && (old || now.kind !== 'import' || now.inherited.length === 0))
      report(
        now.path,
        'skip_added',
        isTest(now) ? `${marker} on ${now.name}` : `${marker} was added`,
        isTest(now) ? now : undefined,
      );
    else if (old && !keptUnchanged.has(now) && !survivesAs(old, now))
      report(old.path, 'test_changed', `${old.name} was changed`, now);
    else if (!old && isSupport(now)) {
      const isCopy = [...(sources.get(now.path) ?? [])].some(
        (path) => path !== now.path && oldIn(path).some((unit) => survivesAs(unit, now)),
      );
      const affected = nowIn(now.path).filter(
        (unit) => origins.has(unit) && unit.kind !== 'import' && unit.scope.startsWith(now.scope),
      );
      const found = isCopy ? undefined : interference(now, affected);
      if (found) report(now.path, found.kind, found.detail, now);
    }
  }
  const moved = [...sources.keys()].filter((path) => nowIn(path).every((unit) => !isTest(unit) || origins.has(unit)));
  return { weakenings, moved: new Set(moved) };
}

const isOnlyAMarker = (unit: Unit) => /^(pytestmark|# !) /.test(unit.code) && unit.unskipped !== undefined;
