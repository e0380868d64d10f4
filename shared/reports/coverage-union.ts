import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { forEachPaced } from '../pace.ts';
import { Coverage, NOTHING, plus, type Totals } from './coverage.ts';
import type { FileCoverage } from './report.ts';

type Part = { path: string; coverage: Coverage };

const NO_TOTALS: Totals = { lines: NOTHING, branches: NOTHING };

const sumOf = (a: Totals, b: Totals): Totals => ({
  lines: plus(a.lines, b.lines),
  branches: plus(a.branches, b.branches),
});

const foldersAbove = (path: string): string[] =>
  dirname(path) === path ? [] : [dirname(path), ...foldersAbove(dirname(path))];

/** Two packages of a monorepo may each report their own `src/index.js`: only the disk can tell them apart. */
function locate(name: string, roots: string[], folders: string[]): string {
  const path = name.replaceAll('\\', '/');
  if (isAbsolute(path)) return resolve(path);
  const candidates = [...roots.filter(isAbsolute), ...folders].map((folder) => join(folder, path));
  return candidates.find(existsSync) ?? join(roots[0] ?? '', path);
}

async function totalsOf(coverage: Coverage): Promise<Totals> {
  if (coverage.stated) return coverage.stated;
  let totals = NO_TOTALS;
  await forEachPaced(coverage.sources.values(), ({ lines, branches }) => {
    totals = sumOf(totals, { lines: lines.ratio, branches: branches.ratio });
  });
  return totals;
}

/** Reports are folded in as they are read, so that fifty shards of one suite take the memory of one. */
export class CoverageUnion {
  readonly #union = new Coverage();
  #count = 0;
  /** Held back, since most readings have only one report and need no union. */
  #first: Part | undefined;
  /** Exact while no two reports share a source, and it keeps whatever their totals count beyond their detail. */
  #sum = NO_TOTALS;
  #overlapping = false;

  async add(part: Part): Promise<void> {
    this.#sum = sumOf(this.#sum, await totalsOf(part.coverage));
    if (++this.#count === 1) {
      this.#first = part;
      return;
    }
    if (this.#first) await this.#absorb(this.#first);
    this.#first = undefined;
    await this.#absorb(part);
  }

  async totals(): Promise<Totals> {
    return this.#overlapping ? totalsOf(this.#union) : this.#sum;
  }

  async files(): Promise<FileCoverage[]> {
    const files: FileCoverage[] = [];
    await forEachPaced(
      (this.#first?.coverage ?? this.#union).sources,
      ([
        name,
        {
          lines: { ratio: lines },
        },
      ]) => {
        if (lines.total > 0) files.push({ name, lines, percent: (lines.covered * 100) / lines.total });
      },
    );
    return files;
  }

  async #absorb({ path, coverage }: Part): Promise<void> {
    const folders = foldersAbove(resolve(path));
    await forEachPaced(coverage.sources, ([name, { lines, branches }]) => {
      const location = locate(name, coverage.roots, folders);
      this.#overlapping ||= this.#union.sources.has(location);
      const source = this.#union.source(location);
      source.lines.absorb(lines);
      source.branches.absorb(branches);
    });
    if (coverage.sources.size > 0 || !coverage.stated) return;
    this.#union.source(path).lines.add('file', '', coverage.stated.lines);
    this.#union.source(path).branches.add('file', '', coverage.stated.branches);
  }
}
