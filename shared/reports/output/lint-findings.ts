import { clip } from '../../text.ts';
import { outputLines } from './output-lines.ts';

type Finding = { text: string; isError: boolean };
/** The finding that starts at a line. `file` is the latest line that was only a path. */
type Format = (line: string, next: string, file: string) => Finding | undefined;

const SUMMARY = /^(?:Found \d+ errors?|✖ \d+ problems?)/;
const PATH = /^(?:\/|[\w@.-]+\/)[^:]*\.\w+$|^[\w@.-]+\.\w+$/;
const MAX_FINDING_BYTES = 240;

const ruff: Format = (line, next) => {
  const [, rule, message] = /^([A-Z]+\d+|invalid-syntax:) (?:\[\*\] )?(.+)/.exec(line) ?? [];
  return rule && next.startsWith('--> ') ? { text: `${next.slice(4)} ${rule} ${message}`, isError: true } : undefined;
};

/** Stylelint prints the same way. */
const eslint: Format = (line, _next, file) => {
  const [, place, level, message] = /^(\d+:\d+) +(error|warning|✖|⚠) +(.+)/.exec(line) ?? [];
  return place && file
    ? { text: `${file}:${place} ${message}`, isError: level === 'error' || level === '✖' }
    : undefined;
};

const biome: Format = (line, next) => {
  const [, place, rule] = /^(\S+) (\S+) +(?:FIXABLE +)?━+$/.exec(line) ?? [];
  const [, level, message] = /^([×✖!⚠]) (.+)/.exec(next) ?? [];
  return place && level ? { text: `${place} ${message} (${rule})`, isError: /[×✖]/.test(level) } : undefined;
};

/**
 * For linters that spread a finding over several lines: the first findings, each whole on one line and errors first, and
 * then the summary. Undefined if no such linter failed.
 */
export function lintFindings(output: string, maxBytes: number): string | undefined {
  const lines = outputLines(output);
  const findings: Finding[] = [];
  let file = '';
  for (const [index, line] of lines.entries()) {
    if (PATH.test(line)) file = line;
    for (const format of [ruff, eslint, biome]) {
      const finding = format(line, lines[index + 1] ?? '', file);
      if (finding) findings.push(finding);
    }
  }
  const warningsFail = lines.some((line) => /found too many warnings|warnings were emitted/.test(line));
  if (!findings.some(({ isError }) => isError || warningsFail)) return undefined;
  const summary = clip(lines.findLast((line) => SUMMARY.test(line)) ?? '', MAX_FINDING_BYTES);
  const shown: string[] = [];
  let left = maxBytes - Buffer.byteLength(summary);
  for (const { text } of findings.sort((a, b) => Number(b.isError) - Number(a.isError))) {
    const line = clip(text.replace(/\s+/g, ' '), MAX_FINDING_BYTES);
    left -= Buffer.byteLength(line) + 1;
    if (left < 0) break;
    shown.push(line);
  }
  return [...shown, summary].join('\n').trim();
}
