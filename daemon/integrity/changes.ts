import { Pace } from '../../shared/pace.ts';
import { digest } from './digest.ts';
import { hasFirstReleaseId, readFile, textOf } from './disk.ts';
import { hasInlineTests, roleOf } from './scope/conventions.ts';
import { aspectsUnder, protectedFiles } from './scope/scope.ts';
import type { Baseline } from './store.ts';
import type { Aspect, Change, Tree } from './types.ts';

/** A file's bytes, as far as its aspects need them. Source without inline tests counts as empty. */
export function protectedPart(path: string, aspects: Aspect[], bytes: Buffer | undefined): Buffer | undefined {
  const isPlainSource =
    aspects[0] === 'tests' && roleOf(path) === 'inline' && !(bytes && hasInlineTests(textOf(bytes)));
  return isPlainSource ? Buffer.alloc(0) : bytes;
}

export function contentOf(root: string, path: string, aspects: Aspect[], limit?: number) {
  const file = readFile(root, path, limit);
  return { ...file, bytes: protectedPart(path, aspects, file.bytes) };
}

/** The protected files that differ from the baseline. Only those whose content id moved are read. */
export async function changesSince(baseline: Baseline, tree: Tree, protect: string[]): Promise<Change[]> {
  const pace = new Pace();
  // Narrowing holds at once. Widening needs a snapshot first, which extending the baseline takes.
  const widening = baseline.scope.protect.filter((glob) => !glob.startsWith('!'));
  const scope = { ...baseline.scope, protect: [...widening, ...protect.filter((glob) => glob.startsWith('!'))] };
  const aspectsOf = aspectsUnder(scope);
  const present = await protectedFiles(tree, scope);
  const changes: Change[] = [];
  const covered = new Map<string, Aspect[]>();

  for (const entry of baseline.entries) {
    if (pace.due()) await pace.rest();
    const { path, aspects: stored } = entry;
    covered.set(path, [...(covered.get(path) ?? []), ...stored]);
    const now = present.get(path);
    if (now?.id === entry.id && (!entry.link || entry.id.startsWith('link:'))) continue;
    if (hasFirstReleaseId(tree.root, path, entry.id)) continue;
    const current = aspectsOf(path);
    const aspects = current.includes('whole') ? stored : stored.filter((aspect) => current.includes(aspect));
    if (aspects.length === 0) continue;
    const after = now && { id: now.id, bytes: contentOf(tree.root, path, aspects).bytes };
    const isSame = entry.kept ? after?.bytes && digest(after.bytes) === entry.kept[2] : after?.id === entry.id;
    if (!isSame) changes.push({ path, aspects, before: await baseline.versionOf(entry), after });
  }

  const dataWentMissing = changes.some(({ aspects }) => aspects[0] === 'fixture');
  for (const [path, now] of present) {
    if (pace.due()) await pace.rest();
    const aspects = now.aspects.filter((aspect) => !covered.get(path)?.includes(aspect));
    if (aspects.length === 0) continue;
    // New data matters only as the place that old data moved to.
    const isNeeded = aspects[0] !== 'fixture' || dataWentMissing;
    const bytes = isNeeded ? contentOf(tree.root, path, aspects).bytes : undefined;
    changes.push({ path, aspects, after: { id: now.id, bytes } });
  }
  return changes;
}
