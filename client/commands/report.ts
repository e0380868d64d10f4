import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { glob } from 'tinyglobby';
import { badInput } from '../../shared/errors.ts';
import { describeFigures, figuresOf } from '../../shared/reports/figures.ts';
import { readReports } from '../../shared/reports/read.ts';
import { oneLine } from '../../shared/text.ts';
import { EXIT, type Run } from './command.ts';

export const report: Run = async ({ cwd, args: [pattern = ''], flags }) => {
  const literal = resolve(cwd, pattern);
  const matches = existsSync(literal)
    ? []
    : await glob(pattern, { cwd, absolute: true, dot: true, expandDirectories: false });
  const read = await readReports(matches.length > 0 ? matches.sort() : [literal]);
  if (read.kind === 'error') {
    if (flags.json) return { text: '', json: { kind: read.kind, reason: read.reason }, exit: EXIT.bad_input };
    throw badInput(`Could not read the report: ${read.reason}`);
  }
  const detail = read.kind === 'coverage' ? ` (${read.covered} of ${read.total})` : '';
  const listed = read.kind === 'tests' ? read.failures : read.kind === 'lint' ? read.problems : [];
  const lines = [
    `${read.kind}: ${describeFigures(figuresOf(read))}${detail}`,
    ...listed.map((item) => `  ${oneLine(item)}`),
  ];
  return { text: lines.join('\n'), json: read };
};
