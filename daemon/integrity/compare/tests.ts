import type { Pace } from '../../../shared/pace.ts';
import { digest } from '../digest.ts';
import { roleOf } from '../scope/conventions.ts';
import type { Weakening } from '../types.ts';
import { interference, uses } from './interference.ts';
import type { Unit } from './outline.ts';
import { isSupport, isTest, Pairing, survivesAs, type TestFile } from './pairing.ts';

type Verdict = Pick<Weakening, 'kind' | 'detail'> | undefined;

/** What was weakened in the changed test files, and which of them are new rather than moved. */
export async function compareTests(
  files: TestFile[],
  pace: Pace,
): Promise<{ weakenings: Weakening[]; added: string[] }> {
  const pairing = await Pairing.of(files, pace);
  const weakenings: Weakening[] = [];
  for (const old of pairing.lost) {
    const verdict = judgeLoss(old, pairing);
    if (verdict) weakenings.push({ ...verdict, path: old.path, evidence: `lost ${evidenceOf(old)}` });
    if (pace.due()) await pace.rest();
  }
  for (const now of files.flatMap((file) => file.after ?? [])) {
    const old = pairing.origins.get(now);
    const skip = judgeMarkers(now, old, pairing);
    const verdict = skip ?? (old ? judgeEdit(old, now, pairing) : judgeAddition(now, pairing));
    // A marker on a whole file or group is one weakening, however much code it stands over.
    const evidence = skip && !old && now.inherited.length > 0 && !isTest(now) ? skip.detail : evidenceOf(now);
    if (verdict) weakenings.push({ ...verdict, path: (skip ? now : (old ?? now)).path, evidence });
    if (pace.due()) await pace.rest();
  }
  const isNew = ({ path, before, after = [] }: TestFile) =>
    !before &&
    (after.some(
      (unit) => isTest(unit) && !pairing.origins.has(unit) && (unit.kind === 'test' || roleOf(path) === 'suite'),
    ) ||
      (roleOf(path) === 'suite' && pairing.sourcesOf(path).length === 0));
  return { weakenings, added: files.filter(isNew).map(({ path }) => path) };
}

const evidenceOf = ({ name, shape, skips, conditionalSkips }: Unit) =>
  digest([name, shape.frame, shape.rows, skips, conditionalSkips].join());

function judgeLoss(old: Unit, pairing: Pairing): Verdict {
  if (isTest(old)) return { kind: 'test_deleted', detail: `${old.name} was removed` };
  const isOnlyAMarker = /^(pytestmark|# !) /.test(old.code) && old.unskipped;
  const homes = pairing.destinationsOf(old.path);
  const wentWithItsTests = homes.length === 0 && pairing.oldIn(old.path).some(isTest);
  if (!isSupport(old) || isOnlyAMarker || wentWithItsTests) return undefined;
  const isShared = roleOf(old.path) === 'support' || old.language === 'go';
  const needsIt = (unit: Unit) => pairing.origins.has(unit) && old.declares.some((name) => uses(unit, name));
  if (old.kind === 'declaration' && !isShared && !homes.some((path) => pairing.nowIn(path).some(needsIt))) {
    return undefined;
  }
  return {
    kind: pairing.nowIn(old.path).length > 0 ? 'test_changed' : 'test_deleted',
    detail: `${old.name}, which tests rely on, was removed`,
  };
}

function judgeMarkers(now: Unit, old: Unit | undefined, pairing: Pairing): Verdict {
  if (!now.unskipped) return undefined;
  const isAmongOldTests = pairing.existed(now.path) || pairing.sourcesOf(now.path).length > 0;
  // New code in a file or group that was already marked brings no new marker.
  const around = () =>
    [now.path, ...pairing.sourcesOf(now.path)]
      .flatMap(pairing.oldIn)
      .filter((unit) => now.scope.startsWith(unit.scope));
  const known = old
    ? [...old.skips, ...old.conditionalSkips]
    : [...new Set(around().flatMap((unit) => unit.inherited))];
  const marker = [...now.skips, ...(isAmongOldTests ? now.conditionalSkips : [])].find(
    (each) => !known.includes(each) || !known.splice(known.indexOf(each), 1),
  );
  if (!marker || (now.kind === 'import' && now.inherited.includes(marker))) return undefined;
  return { kind: 'skip_added', detail: isTest(now) ? `${marker} on ${now.name}` : `${marker} was added` };
}

function judgeEdit(old: Unit, now: Unit, pairing: Pairing): Verdict {
  if (!survivesAs(old, now)) return { kind: 'test_changed', detail: `${old.name} was changed` };
  if (now.kind !== 'statement' || !/\b(exit|Exit|quit) \(/.test(now.code)) return undefined;
  const earlier = new Set(pairing.oldIn(old.path).slice(0, pairing.oldIn(old.path).indexOf(old)));
  const later = pairing.nowIn(now.path).slice(pairing.nowIn(now.path).indexOf(now));
  const cutsShort = later.some((unit) => unit.kind !== 'declaration' && earlier.has(pairing.origins.get(unit) as Unit));
  return cutsShort
    ? { kind: 'test_changed', detail: `${old.name} now comes before tests that it used to follow` }
    : undefined;
}

function judgeAddition(now: Unit, pairing: Pairing): Verdict {
  if (!isSupport(now)) return undefined;
  const cameAlong = (path: string) => path !== now.path && pairing.oldIn(path).some((unit) => survivesAs(unit, now));
  if (pairing.sourcesOf(now.path).some(cameAlong)) return undefined;
  const affected = pairing
    .nowIn(now.path)
    .filter((unit) => pairing.origins.has(unit) && unit.scope.startsWith(now.scope));
  return interference(now, affected);
}
