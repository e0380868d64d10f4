import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { Coverage, NOTHING, plus, type Totals } from './coverage.ts';
import { forEachPaced } from './pace.ts';

type Part = { path: string; coverage: Coverage };

const foldersAbove = (path: string): string[] =>
  dirname(path) === path ? [] : [dirname(path), ...foldersAbove(dirname(path))];

/** Two packages of a monorepo may each report their own `src/index.js`: only the disk can tell them apart. */
function locate(name: string, roots: string[], folders: string[]): string {
  const path = name.replaceAll('\\', '/');
  if (isAbsolute(path)) return resolve(path);
  const candidates = [...roots.filter(isAbsolute), ...folders].map((folder) => join(folder, path));
  return candidates.find(existsSync) ?? join(roots[0] ?? '', path);
}

async function unionOf(parts: Part[]): Promise<Coverage> {
  const union = new Coverage();
  for (const { path, coverage } of parts) {
    const folders = foldersAbove(resolve(path));
    await forEachPaced(coverage.sources, ([name, { lines, branches }]) => {
      const source = union.source(locate(name, coverage.roots, folders));
      source.lines.absorb(lines);
      source.branches.absorb(branches);
    });
    if (coverage.sources.size === 0 && coverage.stated) {
      union.source(path).lines.add('file', '', coverage.stated.lines);
      union.source(path).branches.add('file', '', coverage.stated.branches);
    }
  }
  return union;
}

/** The totals of one report, or of several with each source line counted once. */
export async function mergeCoverage(parts: Part[]): Promise<Totals> {
  const coverage = parts.length === 1 && parts[0] ? parts[0].coverage : await unionOf(parts);
  if (coverage.stated) return coverage.stated;
  const totals = { lines: NOTHING, branches: NOTHING };
  await forEachPaced(coverage.sources.values(), ({ lines, branches }) => {
    totals.lines = plus(totals.lines, lines.ratio);
    totals.branches = plus(totals.branches, branches.ratio);
  });
  return totals;
}
