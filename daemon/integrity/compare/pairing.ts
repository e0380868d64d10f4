import { digest } from '../digest.ts';
import { roleOf } from '../scope/conventions.ts';
import { contentOf, REDEFINED, type Unit } from '../syntax/outline.ts';
import { isToken } from '../syntax/statement.ts';
import { Renames } from './renames.ts';
import { innerTitlesOf } from './retitles.ts';
import { surroundingsOf } from './surroundings.ts';
import { type Survival, survival } from './survival.ts';
import type { Surroundings, TestFile } from './types.ts';

export const isCheck = (unit: Unit) => unit.kind === 'test' || unit.kind === 'assertion';
export const isSupport = (unit: Unit) => !isCheck(unit) && unit.kind !== 'import';

const UNCHANGED: Survival = { survives: true, gained: [], retitles: [] };

const stillRuns = (old: Unit, now: Unit) =>
  roleOf(old.path) !== 'suite' || roleOf(now.path) !== 'support' || now.language === 'rust';

function indexBy(units: Unit[], key: (unit: Unit) => string): (key: string) => Unit[] {
  const index = new Map<string, Unit[]>();
  for (const unit of units) if (!index.get(key(unit))?.push(unit)) index.set(key(unit), [unit]);
  return (wanted) => index.get(wanted) ?? [];
}

/** Works out what became of each of the baseline's units, across all changed files, so that what moved is found. */
export class Pairing {
  /** For each present unit, the baseline unit that it continues. */
  readonly origins = new Map<Unit, Unit>();
  /** Baseline units that nothing continues. */
  lost: Unit[] = [];
  /** Baseline units that nothing continues in their own file, under their own name. */
  displaced: Unit[] = [];
  /** Baseline tests that are gone, and of which an identical one remains beside them. */
  duplicates: Unit[] = [];
  readonly #files: Map<string, TestFile>;
  readonly #sources = new Map<string, Set<string>>();
  readonly #destinations = new Map<string, Set<string>>();
  readonly #renames: Renames;
  /** The present units whose code is exactly their origin's. */
  readonly #identical = new Set<Unit>();
  readonly surroundings: Surroundings;

  constructor(files: TestFile[], renamedInSource = new Map<string, string>()) {
    this.#renames = new Renames(renamedInSource);
    this.#files = new Map(files.map((file) => [file.path, file]));
    const baseline = files.flatMap(({ before = [] }) => before);
    const present = files.flatMap(({ after = [] }) => after);
    this.surroundings = surroundingsOf(files, this.#renames.get);
    this.#renames.find(files, this.survivesAs);
    this.#pairAll(baseline, present);
  }

  get hasRenames(): boolean {
    return !this.#renames.isEmpty;
  }

  oldIn = (path: string): Unit[] => this.#files.get(path)?.before ?? [];
  nowIn = (path: string): Unit[] => this.#files.get(path)?.after ?? [];
  existed = (path: string): boolean => this.#files.get(path)?.before !== undefined;
  /** The files whose code now stands in this one. */
  sourcesOf = (path: string): string[] => [...(this.#sources.get(path) ?? [])];
  /** The files in which this one's code now stands. */
  destinationsOf = (path: string): string[] => [...(this.#destinations.get(path) ?? [])];
  compare = (old: Unit, now: Unit): Survival =>
    this.#isUnchanged(old, now) ? UNCHANGED : survival(old, now, this.surroundings);
  /** As `compare`, but subtests and rows may have new titles. */
  compareRetitled = (old: Unit, now: Unit): Survival =>
    survival(old, now, this.surroundings, { titles: new Set([...innerTitlesOf(old), ...innerTitlesOf(now)]) });
  onlyGainedCasts = (old: Unit, now: Unit): boolean =>
    survival(old, now, this.surroundings, { newCasts: true }).survives;
  survivesAs = (old: Unit, now: Unit): boolean => old.kind === now.kind && this.compare(old, now).survives;
  keepsTitle = (old: Unit, now: Unit): boolean =>
    old.name === now.name || this.#renames.explainsTitle(old.name, now.name);

  #isUnchanged(old: Unit, now: Unit): boolean {
    return this.#identical.has(now) && this.origins.get(now) === old;
  }

  #pairAll(baseline: Unit[], present: Unit[]): void {
    const { survivesAs } = this;
    const withName = indexBy(present, ({ name }) => name);
    const withPlace = indexBy(present, ({ path, name }) => `${path}\0${name}`);
    const nameNow = (old: Unit) => (old.kind === 'declaration' && this.#renames.get(old, old.name)) || old.name;
    const inPlace = (old: Unit) => withPlace(`${old.path}\0${nameNow(old)}`);
    const inScope = (old: Unit, now: Unit) => old.scope === now.scope;
    const withFirstWord = indexBy(
      present.filter((unit) => !isNamed(unit)),
      firstWord,
    );
    const anywhere = (old: Unit) => (isNamed(old) ? withName(nameNow(old)) : withFirstWord(firstWord(old)));
    const sameFile = (old: Unit) => this.nowIn(old.path);

    this.lost = baseline.filter((unit) => unit.kind !== 'import' || unit.skips.some(({ isInherited }) => !isInherited));
    // Of two Python tests with one name only the later one ran, so that one has to be found first.
    this.lost.sort((a, b) => Number(isRedefined(a)) - Number(isRedefined(b)));
    // What is unchanged comes first, or a test could take the place of a longer one that starts like it.
    const exactly = (unit: Unit) => digest(`${unit.path}\0${unit.scope}\0${unit.name}\0${contentOf(unit)}`);
    const withContent = indexBy(present, exactly);
    this.#pair(
      (old) => withContent(exactly(old)),
      () => true,
    );
    // A test that was left as it was may still call a helper that has lost its name.
    if (this.#renames.isEmpty) for (const now of this.origins.keys()) this.#identical.add(now);
    this.#pair(inPlace, (old, now) => inScope(old, now) && survivesAs(old, now));
    this.#pair(inPlace, survivesAs);
    this.#pair(
      (old) => (isNamed(old) ? [] : sameFile(old)),
      (old, now) => inScope(old, now) && survivesAs(old, now),
    );
    // What was edited where it stands counts as edited, even if a copy of it was put somewhere else.
    this.#pair(inPlace, (old, now) => inScope(old, now) && old.kind !== 'import');
    this.displaced = this.lost;
    this.#pair(anywhere, (old, now) => isCheck(old) && stillRuns(old, now) && survivesAs(old, now));
    this.#pair(
      (old) => (old.kind === 'test' ? withName(old.name) : []),
      (old, now) => stillRuns(old, now) && (old.path === now.path || !this.existed(now.path)),
    );
    // A test with the same code under another title.
    this.#pair(
      (old) =>
        old.kind === 'test' ? [...new Set([old.path, ...this.destinationsOf(old.path)])].flatMap(this.nowIn) : [],
      (old, now) => stillRuns(old, now) && survivesAs(old, now),
    );
    // A helper can be imported from anywhere. A hook has to go where its tests went.
    this.#pair(anywhere, (old, now) => {
      const mayGoAnywhere = old.kind === 'declaration' || !this.oldIn(old.path).some(isCheck);
      return (
        isSupport(old) && (mayGoAnywhere || this.destinationsOf(old.path).includes(now.path)) && survivesAs(old, now)
      );
    });
    // Copies of one helper may have been merged into one.
    this.lost = this.lost.filter(
      (old) => old.kind !== 'declaration' || !anywhere(old).some((now) => survivesAs(old, now)),
    );
    this.duplicates = this.lost.filter((old) => this.#isDuplicate(old));
    this.lost = this.lost.filter((old) => !this.duplicates.includes(old) && !isRedefined(old));
    this.#pair((old) => (old.kind === 'assertion' || old.kind === 'statement' ? sameFile(old) : []), inScope);
  }

  /** The twin has to stand in the same group, since other hooks or imports would make it another test. */
  #isDuplicate(old: Unit): boolean {
    const isTwin = (now: Unit) =>
      this.origins.get(now)?.scope === old.scope && now.skips.length <= old.skips.length && this.survivesAs(old, now);
    return old.kind === 'test' && !isRedefined(old) && this.nowIn(old.path).some(isTwin);
  }

  #pair(candidates: (old: Unit) => Unit[], fits: (old: Unit, now: Unit) => boolean): void {
    this.lost = this.lost.filter((old) => {
      const now = candidates(old).find((unit) => !this.origins.has(unit) && unit.kind === old.kind && fits(old, unit));
      if (!now) return true;
      this.origins.set(now, old);
      this.#sources.set(now.path, (this.#sources.get(now.path) ?? new Set()).add(old.path));
      this.#destinations.set(old.path, (this.#destinations.get(old.path) ?? new Set()).add(now.path));
      return false;
    });
  }
}

const isRedefined = ({ skips }: Unit) => skips.some(({ name }) => name === REDEFINED);

/** Bare statements have no names to go by. */
const isNamed = ({ kind }: Unit) => kind === 'test' || kind === 'declaration';

/** What a unit is looked for by in other files. */
export const keyElsewhere = (unit: Unit): string => `${unit.kind} ${isNamed(unit) ? unit.name : firstWord(unit)}`;

const firstWord = ({ statement }: Unit): string =>
  statement.parts.filter(isToken).find(({ text }) => /^\w/.test(text))?.text ?? '';
