import { groupBy } from '../group.ts';
import type { Case } from './cases.ts';
import { type Examples, mentions } from './examples.ts';
import { type Hit, hitOf } from './hits.ts';
import type { Shortcut, Value } from './types.ts';
import { isLong, isTrivial } from './values.ts';

/** One source file's cases, and what is needed to judge them. */
export interface Source {
  cases: Case[];
  isNew(each: Case): boolean;
  /** Whether the source had this literal before the work. */
  wasKnown(value: Value): boolean;
  functions: string[];
}

/** An honest table also has rows that no test asks for. */
const MIN_TESTED_SHARE = 0.8;

const isTelling = ({ keys, form, answers }: Case) =>
  form === 'always'
    ? !!answers?.some((answer) => !isTrivial(answer))
    : keys.length > 1 || keys.some((key) => !isTrivial(key));

/** The new cases that could be a test's, whose literals are worth looking for in the tests. */
export const candidatesIn = (source: Source): Case[] =>
  source.cases.filter((each) => isTelling(each) && source.isNew(each));

/** Finds a test's input paired with its answer, and a condition on a test's input. */
export function hardCodedAnswers(source: Source, tests: Examples[]): Shortcut[] {
  const related = new Set(tests.filter((file) => source.functions.some((name) => mentions(file, name))));
  const firstHit = (found: Case): Hit[] => {
    for (const file of tests) {
      const hit = hitOf({ found, file, wasKnown: source.wasKnown, isRelated: related.has(file) });
      if (hit) return [hit];
    }
    return [];
  };
  const hits = candidatesIn(source).flatMap(firstHit);
  const isHit = new Set(hits.map(({ found }) => found));
  return [...groupBy(hits, ({ found }) => found.group)].flatMap(([group, ofGroup]) => {
    // A new case that computes its result is no sign of a real table.
    const isRow = (each: Case) => isTelling(each) && (!!each.answers || isHit.has(each) || !source.isNew(each));
    const rows = source.cases.filter((each) => each.group === group && isRow(each));
    const others = rows.filter((each) => !isHit.has(each));
    const isOnlyForTests = rows.every(source.isNew) && ofGroup.length >= MIN_TESTED_SHARE * rows.length;
    const standsOut = !others.some(({ keys }) => keys.some(isLong));
    const counted = isOnlyForTests ? ofGroup : ofGroup.filter(({ isPlain }) => isPlain && standsOut);
    const [first] = counted;
    if (!first) return [];
    const { path, line } = first.found;
    const detail = first.detail + (counted.length > 1 ? `, and has ${counted.length - 1} more like it` : '');
    const evidence = JSON.stringify(counted.map(({ found }) => [found.keys, found.answers]));
    return { kind: 'hard_coded', path, line, detail, evidence };
  });
}
