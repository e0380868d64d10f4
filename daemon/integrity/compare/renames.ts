import { roleOf } from '../scope/conventions.ts';
import type { Unit } from '../syntax/outline.ts';
import { has } from '../syntax/statement.ts';
import { mentions } from './names.ts';
import type { TestFile } from './types.ts';

/** Other files can use what this one declares. */
export const isShared = ({ path, language }: Unit): boolean =>
  roleOf(path) === 'support' || language === 'go' || path.endsWith('conftest.py');

/** Helpers, constants and fixtures that have a new name and the same code, and whose old name is gone. */
export class Renames {
  readonly #shared: Map<string, string>;
  readonly #byFile = new Map<string, Map<string, string>>();

  constructor(readonly inSource: Map<string, string>) {
    this.#shared = new Map(inSource);
  }

  /** Whether a test's title changed only by following the name of what it tests, as `TestSum` to `TestTotal`. */
  explainsTitle(old: string, now: string): boolean {
    const plain = (text: string) => text.replaceAll('_', '').toLowerCase();
    return (
      [...this.inSource].reduce((title, [from, to]) => title.replaceAll(plain(from), plain(to)), plain(old)) ===
        plain(now) && plain(old) !== plain(now)
    );
  }

  get isEmpty(): boolean {
    return [this.#shared, ...this.#byFile.values()].every(({ size }) => size === 0);
  }

  get = ({ path }: Unit, name: string): string | undefined =>
    this.#byFile.get(path)?.get(name) ?? this.#shared.get(name);

  /** `survives` has to consult this object, so that it sees each rename that is being tried. */
  find(files: TestFile[], survives: (old: Unit, now: Unit) => boolean): void {
    const candidates = files.map(({ before = [], after = [] }) => ({
      gone: onlyIn(before, after).filter(
        (unit) => isShared(unit) || before.some((other) => other !== unit && mentions(other, unit.name)),
      ),
      come: onlyIn(after, before),
    }));
    // A helper that calls a renamed one can be recognised only after that one.
    for (let found = true; found; ) {
      found = false;
      for (const { gone, come } of candidates) {
        for (const old of [...gone]) {
          const names = this.#namesOf(old);
          const at = come.findIndex(
            (now) => now.scope === old.scope && names.set(old.name, now.name) && survives(old, now),
          );
          if (at < 0) names.delete(old.name);
          else {
            gone.splice(gone.indexOf(old), 1);
            come.splice(at, 1);
            found = true;
          }
        }
      }
    }
  }

  #namesOf(unit: Unit): Map<string, string> {
    if (isShared(unit)) return this.#shared;
    const names = this.#byFile.get(unit.path) ?? new Map();
    this.#byFile.set(unit.path, names);
    return names;
  }
}

const onlyIn = (units: Unit[], others: Unit[]): Unit[] =>
  units.filter(
    ({ kind, declares, name, statement }) =>
      kind === 'declaration' &&
      declares.length === 1 &&
      !has(statement, 'overrides') &&
      !others.some((other) => other.kind !== 'import' && mentions(other, name)),
  );
