import { textOf } from '../disk.ts';
import type { Change, Judgement } from '../types.ts';
import { keyElsewhere, Pairing } from './pairing.ts';
import { isShared } from './renames.ts';
import { suspectedRenames } from './source-renames.ts';
import { compareTests } from './tests.ts';
import type { TestFile } from './types.ts';

const WORD = /[\p{L}\p{N}_$]+/gu;

const wordsOf = (text: string): string[] => text.match(WORD) ?? [];

/**
 * Judges each test file of a large change by itself, where no other file can bear on it, and keeps only the result.
 * Holding the code of thousands of files until all are read takes hundreds of megabytes.
 */
export class SeparateFiles {
  readonly #earlier: ReadonlyMap<string, Judgement>;
  readonly #judged = new Map<Change, Judgement>();

  constructor(earlier: ReadonlyMap<string, Judgement> = new Map()) {
    this.#earlier = earlier;
  }

  /** By path. */
  get judgements(): Map<string, Judgement> {
    return new Map([...this.#judged].map(([{ path }, judgement]) => [path, judgement]));
  }

  /** Whether an earlier comparison has judged this very change. */
  recall(change: Change): boolean {
    const judgement = this.#earlier.get(change.path);
    if (judgement) this.#judged.set(change, judgement);
    return !!judgement;
  }

  /** False if the file has to be judged together with the others. */
  judge(change: Change, file: TestFile): boolean {
    const pairing = new Pairing([file]);
    if (pairing.displaced.length > 0 || pairing.hasRenames || pairing.surroundings.unsafeHelpers.size > 0) return false;
    const comparison = compareTests([file], pairing);
    if (comparison.weakenings.length > 0 && suspectedRenames([file]).length > 0) return false;
    const arrivals = (file.after ?? []).filter((unit) => !pairing.origins.has(unit) || unit.kind === 'declaration');
    this.#judged.set(change, { ...comparison, arrivals: arrivals.map(keyElsewhere) });
    return true;
  }

  /** Gives back the files to which code of the others may have moved, or that name something which changed there. */
  takeRelated(others: TestFile[]): Change[] {
    if (this.#judged.size === 0 || others.length === 0) return [];
    const { displaced, surroundings } = new Pairing(others);
    const departures = new Set(displaced.map(keyElsewhere));
    const names = [
      ...surroundings.unsafeHelpers,
      ...suspectedRenames(others).flat(),
      ...others.flatMap(sharedNamesLost),
    ];
    const words = new Set(names.flatMap(wordsOf));
    const mentionsOne = ({ before, after }: Change) =>
      words.size > 0 &&
      [before, after].some(
        (version) => version?.bytes && wordsOf(textOf(version.bytes)).some((word) => words.has(word)),
      );
    const related = [...this.#judged]
      .filter(([change, { arrivals }]) => arrivals.some((key) => departures.has(key)) || mentionsOne(change))
      .map(([change]) => change);
    for (const change of related) this.#judged.delete(change);
    return related;
  }
}

/** What a file declared for other files to use, and no longer does. */
function sharedNamesLost({ before = [], after = [] }: TestFile): string[] {
  const present = new Set(after.flatMap(({ declares }) => declares));
  return before.filter(isShared).flatMap(({ declares }) => declares.filter((name) => !present.has(name)));
}
