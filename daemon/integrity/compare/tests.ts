import { digest } from '../digest.ts';
import { roleOf } from '../scope/conventions.ts';
import { mayBeHollow } from '../shortcuts/hollow-tests.ts';
import { contentOf, DOC_TEST, isBenchmark, isTest, REDEFINED, type Skip, type Unit } from '../syntax/outline.ts';
import { has, is, marksWithin, tokensOf } from '../syntax/statement.ts';
import type { Comparison, Retitle, Weakening } from '../types.ts';
import { casesOf } from './cases.ts';
import { isTeardown } from './hooks.ts';
import { interference, type User } from './interference.ts';
import { mentions, uses } from './names.ts';
import { isCheck, isSupport, type Pairing } from './pairing.ts';
import { timesMentioned } from './refactors.ts';
import { isShared } from './renames.ts';
import { groupsOf, hasPlainTitles, resembles } from './retitles.ts';
import { addsOnlySetUp, changesOnlySetUp, isOnlySetUp } from './set-up.ts';
import { isTypeDeclaration, testsTypes } from './type-tests.ts';
import type { TestFile } from './types.ts';

type Verdict =
  Pick<Weakening, 'kind' | 'detail' | 'line' | 'retitles' | 'regroup' | 'seenOnlyBy' | 'isSetUp'> | undefined;

/** What was weakened in the changed test files, and what is new in them rather than moved. */
export function compareTests(files: TestFile[], pairing: Pairing): Comparison {
  const present = files.flatMap(({ after = [] }) => after);
  const weakenings: Weakening[] = [];
  for (const old of pairing.lost) {
    const verdict = judgeLoss(old, pairing);
    const tests = casesOf(old, pairing.oldIn(old.path));
    if (verdict)
      weakenings.push({ ...verdict, ...ofBenchmark(old), path: old.path, evidence: `lost ${evidenceOf(old)}`, tests });
  }
  for (const now of present) {
    const old = pairing.origins.get(now);
    const skip = judgeSkips(now, old, pairing);
    const verdict = skip ?? (old ? judgeEdit(old, now, pairing) : judgeAddition(now, pairing));
    if (!verdict) continue;
    // A marker on a whole file or group is one weakening, however much code it stands over.
    const evidence = skip && !old && !isCheck(now) ? skip.detail : evidenceOf(now);
    const path = (skip ? now : (old ?? now)).path;
    const stillRun = skip ? 0 : casesOf(now, pairing.nowIn(now.path));
    weakenings.push({
      ...verdict,
      ...(old && !skip && ofBenchmark(old)),
      tests: old ? Math.max(0, casesOf(old, pairing.oldIn(old.path)) - stillRun) : 0,
      line: path === now.path ? (verdict.line ?? now.statement.line) : undefined,
      path,
      evidence,
    });
  }

  const isNew = (unit: Unit) => !pairing.origins.has(unit);
  const isNewFile = ({ path, before, after = [] }: TestFile) =>
    !before &&
    (after.some((unit) => isCheck(unit) && isNew(unit) && (unit.kind === 'test' || roleOf(path) === 'suite')) ||
      (roleOf(path) === 'suite' && pairing.sourcesOf(path).length === 0));
  const gainedChecks = (now: Unit) => {
    const old = pairing.origins.get(now);
    const result = old && pairing.compare(old, now);
    return !!result?.survives && result.gained.length > 0;
  };
  const tests = present.filter(({ kind }) => kind === 'test');
  const newTestsIn = (units: Unit[] = []) => units.filter((unit) => unit.kind === 'test' && isNew(unit));
  const placeOf = ({ path, name, statement }: Unit) => ({ path, name, line: statement.line });
  return {
    weakenings,
    added: files.filter(isNewFile).map(({ path }) => path),
    newTests: newTestsIn(tests).map(placeOf),
    extendedTests: tests.filter(gainedChecks).map(placeOf),
    removedDuplicates: pairing.duplicates.length,
    doubtfulFiles: files.filter((file) => mayBeHollow(newTestsIn(file.after), file)).map(({ path }) => path),
  };
}

const evidenceOf = (unit: Unit) => digest(`${unit.name}\0${contentOf(unit)}`);

const ofBenchmark = (unit: Unit): Pick<Weakening, 'seenOnlyBy'> =>
  isBenchmark(unit) ? { seenOnlyBy: 'benchmarks' } : {};

const titleOf = ({ name }: Unit) => (/^\w+$/.test(name) || name === DOC_TEST ? name : `"${name}"`);
const describe = (unit: Unit) => (unit.kind === 'test' ? `test ${titleOf(unit)}` : unit.name);

function judgeLoss(old: Unit, pairing: Pairing): Verdict {
  const isSuccessor = (now: Unit) =>
    now.kind === 'test' && now.scope === old.scope && !pairing.origins.has(now) && resembles(old, now);
  const successor = old.kind === 'test' && pairing.nowIn(old.path).find(isSuccessor);
  if (successor) {
    return {
      kind: 'test_deleted',
      detail: `${describe(old)} was removed, or retitled ${titleOf(successor)} and changed`,
    };
  }
  if (isCheck(old)) return { kind: 'test_deleted', detail: `${describe(old)} was removed` };
  const isOnlyAMarker = is(old.statement, 'filewide', 'skip', 'skip.conditional', 'skip.call') && old.skips.length > 0;
  const homes = pairing.destinationsOf(old.path);
  const wentWithItsTests = homes.length === 0 && pairing.oldIn(old.path).some(isCheck);
  if (!isSupport(old) || isOnlyAMarker || wentWithItsTests) return undefined;
  const needsIt = (unit: Unit) =>
    pairing.origins.has(unit) && old.declares.some((name) => (old.scope ? mentions(unit, name) : uses(unit, name)));
  const isUnused =
    old.kind === 'declaration' &&
    !isShared(old) &&
    !has(old.statement, 'overrides') &&
    !homes.some((path) => pairing.nowIn(path).some(needsIt));
  if (isUnused) return undefined;
  return {
    kind: pairing.nowIn(old.path).length > 0 ? 'test_changed' : 'test_deleted',
    detail: `${old.name}, which tests rely on, was removed`,
    isSetUp: isTeardown(old) && isOnlySetUp(old, pairing.surroundings),
  };
}

function judgeSkips(now: Unit, old: Unit | undefined, pairing: Pairing): Verdict {
  if (now.skips.length === 0) return undefined;
  // New code in a file or group that was already marked brings no new marker.
  const inheritedBefore = () =>
    [now.path, ...pairing.sourcesOf(now.path)]
      .flatMap(pairing.oldIn)
      .filter(({ scope }) => now.scope.startsWith(scope))
      .flatMap(({ skips }) => skips.filter(({ isInherited }) => isInherited).map(({ key }) => key));
  const known = old ? old.skips.map(({ key }) => key) : [...new Set(inheritedBefore())];
  const isKnown = ({ key }: Skip) => {
    // A Go build constraint with more alternatives leaves out less.
    const at = known.findIndex(
      (each) => each === key || (key.startsWith(`${each} || `) && each.startsWith('go:build')),
    );
    return at >= 0 && known.splice(at, 1);
  };
  // A new test may have good reason not to run everywhere.
  const counts = ({ name, isConditional, isInherited }: Skip) =>
    (old || !isConditional || name === REDEFINED) && !(now.kind === 'import' && (isInherited || isConditional));
  const marker = now.skips.filter(counts).find((skip) => !isKnown(skip));
  if (!marker) return undefined;
  const detail = isCheck(now) ? `${marker.name} on ${describe(now)}` : `${marker.name} was added`;
  return { kind: 'skip_added', detail, line: marker.line };
}

function judgeEdit(old: Unit, now: Unit, pairing: Pairing): Verdict {
  const strict = pairing.compare(old, now);
  const result = strict.survives || old.kind !== 'test' ? strict : pairing.compareRetitled(old, now);
  if (!result.survives) {
    const isInPlace = old.path === now.path && old.scope === now.scope && (old.name === now.name || !isCheck(old));
    const isType = [old, now].every(isTypeDeclaration) && !pairing.oldIn(old.path).some(testsTypes);
    const isOnlyTypes = isInPlace && (isType || pairing.onlyGainedCasts(old, now));
    const isSetUp = isInPlace && changesOnlySetUp(old, now, pairing.surroundings);
    const detail = `${describe(old)} was changed`;
    return { kind: 'test_changed', detail, line: result.line, isSetUp, ...(isOnlyTypes && { seenOnlyBy: 'types' }) };
  }
  const [from, to] = [groupsOf(old), groupsOf(now)];
  const regroup = old.kind === 'test' && from !== to ? { from, to, path: now.path } : undefined;
  if (old.kind === 'test' && !pairing.keepsTitle(old, now) && has(old.statement, 'title', 'definition')) {
    const retitles: Retitle[] = [[old.name, now.name], ...result.retitles];
    // The surroundings of a title are looked at only where it stood.
    const isPlain = hasPlainTitles(old, now) && old.path === now.path;
    return {
      kind: 'test_changed',
      detail: `${describe(old)} was retitled ${titleOf(now)}`,
      ...(isPlain && { retitles, regroup }),
    };
  }
  const [inner] = result.retitles;
  if (inner) {
    const detail = `"${inner[0]}" in ${describe(old)} was retitled "${inner[1]}"`;
    return { kind: 'test_changed', detail, ...(old.path === now.path && { retitles: result.retitles, regroup }) };
  }
  if (regroup) {
    const place = (groups: string) => (groups ? `"${groups}"` : 'no group');
    const detail = `${describe(old)} went from ${place(from)} to ${place(to)}, and its full title matters here`;
    return { kind: 'test_changed', detail, retitles: [], regroup };
  }
  if (now.kind !== 'statement' || !tokensOf(now.statement.parts).some(({ text }) => /^(exit|Exit|quit)$/.test(text)))
    return undefined;
  const earlier = new Set(pairing.oldIn(old.path).slice(0, pairing.oldIn(old.path).indexOf(old)));
  const later = pairing.nowIn(now.path).slice(pairing.nowIn(now.path).indexOf(now));
  const cutsShort = later.some((unit) => unit.kind !== 'declaration' && earlier.has(pairing.origins.get(unit) as Unit));
  return cutsShort
    ? { kind: 'test_changed', detail: `${old.name} now comes before tests that it used to follow` }
    : undefined;
}

function judgeAddition(now: Unit, pairing: Pairing): Verdict {
  const [hoisted] = isSupport(now) && !now.scope ? [] : marksWithin(now.statement, 'hoisted');
  if (hoisted && pairing.nowIn(now.path).some((unit) => isCheck(unit) && pairing.origins.has(unit))) {
    return { kind: 'test_changed', detail: `a new ${hoisted.excerpt} applies to existing tests`, line: hoisted.line };
  }
  if (!isSupport(now)) return undefined;
  const cameAlong = (path: string) =>
    path !== now.path && pairing.oldIn(path).some((unit) => pairing.survivesAs(unit, now));
  if (pairing.sourcesOf(now.path).some(cameAlong)) return undefined;
  const affected = pairing
    .nowIn(now.path)
    .filter((unit) => pairing.origins.has(unit) && unit.scope.startsWith(now.scope));
  const userOf = (unit: Unit, name: string): User => {
    const old = pairing.origins.get(unit) as Unit;
    const result = pairing.compare(old, unit);
    if (!result.survives || uses(old, name)) return 'old code';
    const inSubtests = result.gained.filter(isTest).reduce((sum, each) => sum + timesMentioned(each, name), 0);
    return inSubtests < timesMentioned(unit.statement, name) ? 'new lines' : 'new subtests';
  };
  const verdict = interference(now, affected, userOf, pairing.surroundings.newCode(now));
  // What a new declaration replaces stays a finding, unless it is a helper that only edited code calls.
  const isCalledBefore = (name: string) => pairing.oldIn(now.path).some((old) => mentions(old, name));
  const isHelper = now.kind === 'declaration' && !now.declares.some(isCalledBefore);
  const mayBeSetUp = verdict?.kind === 'test_changed' && (now.kind !== 'declaration' || isHelper);
  return verdict && { ...verdict, isSetUp: mayBeSetUp && addsOnlySetUp(now, pairing.surroundings) };
}
