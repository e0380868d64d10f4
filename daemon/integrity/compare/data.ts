import { digest } from '../digest.ts';
import { textOf } from '../disk.ts';
import type { Change, Version, Weakening } from '../types.ts';
import { canonical, parseData } from './formats.ts';

/** A test folder may be a module of its own, and dependencies are free to change. */
const LOCK_FILE = /^(?!.*(testdata|fixtures)).*\/(go\.sum|package-lock\.json|pnpm-lock\.yaml|(Cargo|yarn)\.lock)$/;

export const contentKey = (version?: Version): string =>
  version?.bytes ? digest(version.bytes) : (version?.id ?? 'absent');

/** Test data must stay as it is, though a snapshot file may gain entries for new tests. */
export function compareData({ path, before, after }: Change): Weakening[] {
  if (!before || LOCK_FILE.test(path)) return [];
  if (!after) return [{ path, kind: 'test_deleted', detail: 'this test data was removed', evidence: '' }];
  const old = entriesOf(path, before);
  const now = entriesOf(path, after);
  // Of two snapshots with one name, the later one counts.
  const nameOf = (entry: string) => entry.split(/\] = |\n/, 1)[0];
  const byName = new Map(now.map((entry) => [nameOf(entry), entry]));
  return old
    .filter((entry) => byName.get(nameOf(entry)) !== entry)
    .map((entry) => ({
      path,
      kind: 'test_changed',
      detail: 'what tests read or expect was changed',
      evidence: digest(byName.get(nameOf(entry)) ?? (old.length > 1 ? entry : now.join())),
    }));
}

function entriesOf(path: string, version: Version): string[] {
  const text = version.bytes && textOf(version.bytes);
  if (text === undefined || /[\0\ufffd]/.test(text)) return [contentKey(version)];
  if (path.endsWith('.json')) {
    try {
      return [canonical(parseData(path, text))];
    } catch {
      return [text];
    }
  }
  if (!/\.(snap|snapshot|ambr)$/.test(path)) return [text];
  return text
    .split(/^(?=exports\[|# name: )/m)
    .map((entry) => entry.trim())
    .filter((entry) => !/^(\/\/|# serializer).*$/.test(entry));
}
