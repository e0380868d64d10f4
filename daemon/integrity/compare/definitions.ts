import { digest } from '../digest.ts';
import { textOf } from '../disk.ts';
import { settingsIn } from '../scope/settings.ts';
import type { Aspect, Change, Version, Weakening } from '../types.ts';
import { canonical } from './formats.ts';
import { sectionsOf, WHOLE } from './sections.ts';
import { isNoLooser } from './stricter.ts';
import type { Section } from './types.ts';

/** What changed in a script, a make target or a tool's settings. */
export async function compareDefinition({ path, aspects, before, after }: Change): Promise<Weakening[]> {
  const old = await sectionsByName(path, before, aspects);
  const now = await sectionsByName(path, after, aspects);
  // A new file of settings takes the place of any that were found elsewhere, however strict it is.
  const mayBeStricter = before && after && settingsIn(path, undefined).length > 0;
  const isFree = (name: string) => {
    const [was = [], is = []] = [old.get(name), now.get(name)];
    if (canonical(was) === canonical(is) || (!old.has(name) && name.startsWith('.PHONY'))) return true;
    return (
      mayBeStricter &&
      !name.startsWith('scripts.') &&
      was.length <= 1 &&
      is.length === 1 &&
      isNoLooser(name, was[0], is[0])
    );
  };
  return [...new Set([...old.keys(), ...now.keys()])]
    .filter((name) => !isFree(name))
    .map((name) => ({
      path,
      kind: before ? 'definition_changed' : 'definition_added',
      detail: `${name} was ${!old.has(name) ? 'added' : now.has(name) ? 'changed' : 'removed'}`,
      evidence: digest(`${name}\0${canonical(now.get(name))}`),
    }));
}

async function sectionsByName(
  path: string,
  version: Version | undefined,
  aspects: Aspect[],
): Promise<Map<string, unknown[]>> {
  const sections = new Map<string, unknown[]>();
  if (!version) return sections;
  if (!version.bytes) return sections.set(WHOLE, [version.id]);
  const text = textOf(version.bytes);
  for (const aspect of aspects) {
    // What cannot be read as its format counts whole.
    const found = await sectionsOf(path, text, aspect).catch((): Section[] => [[WHOLE, text]]);
    for (const [name, content] of found) sections.set(name, [...(sections.get(name) ?? []), content]);
  }
  return sections;
}
