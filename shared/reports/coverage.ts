import { LIMITS } from './limits.ts';
import type { Ratio } from './report.ts';
import { countOf, Unreadable } from './unreadable.ts';

export const HIT: Ratio = { covered: 1, total: 1 };
export const MISSED: Ratio = { covered: 0, total: 1 };
export const NOTHING: Ratio = { covered: 0, total: 0 };

/** Tools also write negative, fractional and "NaN" hit counts. Only a positive one shows that the code ran. */
export const hitIf = (hits: unknown): Ratio => (Number(hits) > 0 ? HIT : MISSED);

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
  readonly #onNewUnit: () => void;

  constructor(onNewUnit: () => void) {
    this.#onNewUnit = onNewUnit;
  }

  add(scheme: Scheme, unit: string | number, ratio: Ratio): void {
    let units = this.#schemes.get(scheme);
    if (!units) {
      units = new Map();
      this.#schemes.set(scheme, units);
    }
    const known = units.get(unit);
    if (!known) this.#onNewUnit();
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
  #units = 0;

  readonly #countUnit = () => {
    if (++this.#units > LIMITS.coverageUnits) {
      throw new Unreadable(`goes over the limit of ${LIMITS.coverageUnits / 1e6} million lines and branches`);
    }
  };

  source(name: string): Source {
    let source = this.sources.get(name);
    if (!source) {
      source = { lines: new Tally(this.#countUnit), branches: new Tally(this.#countUnit) };
      this.sources.set(name, source);
    }
    return source;
  }
}
