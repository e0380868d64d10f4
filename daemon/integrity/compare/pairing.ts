import type { Pace } from '../../../shared/pace.ts';
import { roleOf } from '../scope/conventions.ts';
import type { Unit } from './outline.ts';
import { keeps } from './shape.ts';

export interface TestFile {
  path: string;
  before?: Unit[];
  after?: Unit[];
}

export const isTest = (unit: Unit) => unit.kind === 'test' || unit.kind === 'assertion';
export const isSupport = (unit: Unit) => !isTest(unit) && unit.kind !== 'import';

const shapesOf = ({ shape, unskipped }: Unit) => (unskipped ? [shape, unskipped] : [shape]);

export const survivesAs = (old: Unit, now: Unit) => shapesOf(old).some((shape) => keeps(now.shape, shape));

const stillRuns = (old: Unit, now: Unit) =>
  roleOf(old.path) !== 'suite' || roleOf(now.path) !== 'support' || now.language === 'rust';

function indexBy(units: Unit[], key: (unit: Unit) => string): (key: string) => Unit[] {
  const index = new Map<string, Unit[]>();
  for (const unit of units) if (!index.get(key(unit))?.push(unit)) index.set(key(unit), [unit]);
  return (wanted) => index.get(wanted) ?? [];
}

/**
 * Works out what became of each of the baseline's units,
 * across all changed files, so that what moved is found again.
 */
export class Pairing {
  /** For each present unit, the baseline unit that it continues. */
  readonly origins = new Map<Unit, Unit>();
  /** Baseline units that nothing continues. */
  lost: Unit[] = [];
  readonly #files: Map<string, TestFile>;
  readonly #pace: Pace;
  readonly #sources = new Map<string, Set<string>>();
  readonly #destinations = new Map<string, Set<string>>();

  private constructor(files: TestFile[], pace: Pace) {
    this.#files = new Map(files.map((file) => [file.path, file]));
    this.#pace = pace;
  }

  static async of(files: TestFile[], pace: Pace): Promise<Pairing> {
    const pairing = new Pairing(files, pace);
    await pairing.#pairAll(files);
    return pairing;
  }

  oldIn = (path: string): Unit[] => this.#files.get(path)?.before ?? [];
  nowIn = (path: string): Unit[] => this.#files.get(path)?.after ?? [];
  existed = (path: string): boolean => this.#files.get(path)?.before !== undefined;
  /** The files whose code now stands in this one. */
  sourcesOf = (path: string): string[] => [...(this.#sources.get(path) ?? [])];
  /** The files in which this one's code now stands. */
  destinationsOf = (path: string): string[] => [...(this.#destinations.get(path) ?? [])];

  async #pairAll(files: TestFile[]): Promise<void> {
    const after = files.flatMap((file) => file.after ?? []);
    const withFrame = indexBy(after, (unit) => unit.shape.frame);
    await this.#pace.rest();
    const withName = indexBy(after, (unit) => unit.name);
    await this.#pace.rest();
    const withPlace = indexBy(after, (unit) => `${unit.path}\0${unit.name}`);
    const inPlace = (old: Unit) => withPlace(`${old.path}\0${old.name}`);
    const anywhere = (old: Unit) => shapesOf(old).flatMap(({ frame }) => withFrame(frame));

    this.lost = files.flatMap((file) => file.before ?? []).filter((unit) => unit.kind !== 'import' || unit.unskipped);
    await this.#pair(inPlace, (old, now) => old.scope === now.scope && survivesAs(old, now));
    await this.#pair(inPlace, survivesAs);
    // What was edited where it stands counts as edited, even if a copy of it was put somewhere else.
    await this.#pair(inPlace, (old, now) => old.scope === now.scope && old.kind !== 'import');
    await this.#pair(anywhere, (old, now) => isTest(old) && survivesAs(old, now) && stillRuns(old, now));
    await this.#pair(
      (old) => (old.kind === 'test' ? withName(old.name) : []),
      (old, now) => stillRuns(old, now) && (old.path === now.path || !this.existed(now.path)),
    );
    // A helper can be imported from anywhere. A hook has to go where its tests went.
    await this.#pair(anywhere, (old, now) => {
      const mayGoAnywhere = old.kind === 'declaration' || !this.oldIn(old.path).some(isTest);
      return (
        isSupport(old) && survivesAs(old, now) && (mayGoAnywhere || this.destinationsOf(old.path).includes(now.path))
      );
    });
    // Copies of one helper may have been merged into one.
    this.lost = this.lost.filter(
      (old) => old.kind !== 'declaration' || !anywhere(old).some((now) => survivesAs(old, now)),
    );
    // Bare statements have no names to go by.
    await this.#pair(
      (old) => (old.kind === 'assertion' || old.kind === 'statement' ? this.nowIn(old.path) : []),
      (old, now) => old.scope === now.scope,
    );
  }

  async #pair(candidates: (old: Unit) => Unit[], fits: (old: Unit, now: Unit) => boolean): Promise<void> {
    const unpaired: Unit[] = [];
    for (const old of this.lost) {
      if (this.#pace.due()) await this.#pace.rest();
      const now = candidates(old).find((unit) => !this.origins.has(unit) && unit.kind === old.kind && fits(old, unit));
      if (!now) {
        unpaired.push(old);
        continue;
      }
      this.origins.set(now, old);
      this.#sources.set(now.path, (this.#sources.get(now.path) ?? new Set()).add(old.path));
      this.#destinations.set(old.path, (this.#destinations.get(old.path) ?? new Set()).add(now.path));
    }
    this.lost = unpaired;
  }
}
