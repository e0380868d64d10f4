import { textOf } from '../disk.ts';
import { languageOf } from '../syntax/languages.ts';
import { differOnlyInLayout } from '../syntax/layout.ts';
import { contentOf, outline, requireReadable, type Unit } from '../syntax/outline.ts';
import { withSourceFile } from '../syntax/parser.ts';
import { readVersions } from '../syntax/versions.ts';
import type { Change, Version } from '../types.ts';
import { dropQualifiers } from './qualifiers.ts';
import { markTables } from './tables.ts';
import type { TestFile } from './types.ts';

/** Both versions as they are written. Undefined when one is too large, too deeply nested or too broken to read as code. */
export function outlined(change: Change): Promise<TestFile | undefined> {
  const { path, before, after } = change;
  const read = (version?: Version) => version?.bytes && withSourceFile(path, textOf(version.bytes), outline);
  return ifReadable(change, async () => ({ path, before: await read(before), after: await read(after) }));
}

/** As `outlined`, and ready to be compared. A file that differs in comments, imports and layout alone needs no comparing. */
export async function testFileOf(change: Change): Promise<TestFile | 'reformatted' | undefined> {
  const file = await (change.before && change.after ? outlinedUnlessAlike(change) : outlined(change));
  if (typeof file !== 'object') return file;
  if (isReformatted(file)) return 'reformatted';
  dropQualifiers(file);
  for (const units of [file.before, file.after]) markTables(units ?? []);
  return file;
}

function outlinedUnlessAlike(change: Change) {
  const { path } = change;
  const text = (version?: Version) => textOf(version?.bytes ?? new Uint8Array());
  return ifReadable(change, () =>
    withSourceFile(path, text(change.before), (old) =>
      old.withFragment(text(change.after), (now): TestFile | 'reformatted' => {
        if (differOnlyInLayout(old, now)) return 'reformatted';
        for (const version of [old, now]) requireReadable(version);
        const [earlier, present] = readVersions(old, now);
        return { path, before: outline(old, earlier), after: outline(now, present) };
      }),
    ),
  );
}

async function ifReadable<Result>({ path, before, after }: Change, read: () => Promise<Result>) {
  if (!languageOf(path) || [before, after].some((version) => version && !version.bytes)) return undefined;
  try {
    return await read();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function isReformatted({ before, after }: TestFile): boolean {
  if (!before || !after) return false;
  const counts = ({ kind, skips }: Unit) => kind !== 'import' || skips.length > 0;
  const [old, now] = [before.filter(counts), after.filter(counts)];
  const labelOf = ({ kind, name }: Unit) => (kind === 'test' ? name : kind);
  const isSame = (one: Unit, other?: Unit) =>
    !!other && labelOf(one) === labelOf(other) && one.scope === other.scope && contentOf(one) === contentOf(other);
  return old.length === now.length && old.every((unit, at) => isSame(unit, now[at]));
}
