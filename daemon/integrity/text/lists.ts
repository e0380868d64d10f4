import { digest } from '../digest.ts';
import { textOf } from '../disk.ts';
import { isSkipList, itemsOf, type TestNames } from '../scope/test-lists.ts';
import type { Change, Version, Weakening } from '../types.ts';

export interface Names {
  before: TestNames;
  now: TestNames;
}

const itemsIn = (version?: Version) =>
  new Set(version?.bytes ? itemsOf(textOf(version.bytes)) : version ? [version.id] : []);

/** A list of tests to run may gain new tests and follow a renamed one. A list of tests to leave out may only shrink. */
export function compareList({ path, before, after }: Change, names: Names): Weakening[] {
  const [old, now] = [itemsIn(before), itemsIn(after)];
  const removed = [...old].filter((item) => !now.has(item));
  const added = [...now].filter((item) => !old.has(item));
  const isNewTest = (item: string) => names.now.isNamedBy(item) && !names.before.isNamedBy(item);
  const isGoneTest = (item: string) => names.before.isNamedBy(item) && !names.now.isNamedBy(item);
  const renamed = removed.filter(isGoneTest).slice(0, added.filter(isNewTest).length);
  const details = isSkipList(path)
    ? added.map((item) => `${item} was added`)
    : [
        ...removed.filter((item) => !renamed.includes(item)).map((item) => `${item} was taken off the list`),
        // Nothing tells a list of tests to run from one of tests to leave out, if its name does not.
        ...added.filter((item) => !isNewTest(item)).map((item) => `${item} was added`),
      ];
  const kind = before ? 'definition_changed' : 'definition_added';
  return details.map((detail) => ({ path, kind, detail, evidence: digest(detail) }));
}
