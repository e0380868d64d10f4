import type { Ratio } from './report.ts';
import { countOf, Unreadable } from './unreadable.ts';

export const HIT: Ratio = { covered: 1, total: 1 };
export const MISSED: Ratio = { covered: 0, total: 1 };
export const NOTHING: Ratio = { covered: 0, total: 0 };

export const plus = (a: Ratio, b: Ratio): Ratio => ({ covered: a.covered + b.covered, total: a.total + b.total });

export function ratioOf(covered: unknown, total: unknown, name: string): Ratio {
  const ratio = { covered: countOf(covered, name), total: countOf(total, name) };
  if (ratio.covered > ratio.total) throw new Unreadable(`has more covered than there are in "${name}"`);
  return ratio;
}

/** What a format counts by. Units of different schemes describe the same code and cannot be matched with each other. */
type Scheme = 'line' | 'block' | 'arm' | 'file';

/** The lines or branches of one source file. A unit seen twice counts once, at its best. */
export class Tally {
  readonly #schemes = new Map<Scheme, Map<string | number, Ratio>>();

  add(scheme: Scheme, unit: string | number, ratio: Ratio): void {
    let units = this.#schemes.get(scheme);
    if (!units) {
      units = new Map();
      this.#schemes.set(scheme, units);
    }
    const known = units.get(unit);
    if (!known || ratio.covered > known.covered) units.set(unit, ratio);
  }

  absorb(other: Tally): void {
    for (const [scheme, units] of other.#schemes) for (const [unit, ratio] of units) this.add(scheme, unit, ratio);
  }

  get ratio(): Ratio {
    let best = NOTHING;
    for (const units of this.#schemes.values()) {
      let sum = NOTHING;
      for (const ratio of units.values()) sum = plus(sum, ratio);
      if (best.total === 0 || sum.covered > best.covered) best = sum;
    }
    return best;
  }
}

export type Source = { lines: Tally; branches: Tally };
export type Totals = { lines: Ratio; branches: Ratio };

export class Coverage {
  readonly sources = new Map<string, Source>();
  /** Folders that the report says its source names are relative to. */
  readonly roots: string[] = [];
  /** The report's own totals, in formats where they are the answer. */
  stated: Totals | undefined;

  source(name: string): Source {
    let source = this.sources.get(name);
    if (!source) {
      source = { lines: new Tally(), branches: new Tally() };
      this.sources.set(name, source);
    }
    return source;
  }
}
