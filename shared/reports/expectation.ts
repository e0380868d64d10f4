import { badInput } from '../errors.ts';
import { formatFigure, PERCENT_METRICS } from './figures.ts';
import { type Figures, METRICS, type Metric } from './report.ts';

export { inferExpectation } from './infer-expectation.ts';

const COMPARISONS = {
  '>=': (actual: number, target: number) => actual >= target,
  '<=': (actual: number, target: number) => actual <= target,
  '==': (actual: number, target: number) => actual === target,
  '!=': (actual: number, target: number) => actual !== target,
  '>': (actual: number, target: number) => actual > target,
  '<': (actual: number, target: number) => actual < target,
};

export type Operator = keyof typeof COMPARISONS;
export type Expectation = { metric: Metric; operator: Operator; target: number };
export type Judgement = { kind: 'met' } | { kind: 'unmet'; reason: string } | { kind: 'unknown'; reason: string };

const MAX_LENGTH = 500;
const SPELLINGS: Record<string, Operator> = { '=': '==', '===': '==', '≥': '>=', '≤': '<=', '≠': '!=' };
const CLAUSE = /^([a-z][a-z_ -]*?)? ?(>=|<=|!=|={1,3}|[<>≥≤≠]) ?(-?(?:\d+(?:\.\d+)?|\.\d+)) ?(%?)$/;
const VALID_FORMS =
  'Write a comparison such as ">= 90", "lines >= 90" or "failed == 0, skipped <= 2". ' +
  `The figures are ${METRICS.join(', ')}.`;

function parseClause(clause: string): Expectation {
  const invalid = (cause: string) => badInput(`Cannot use the expectation "${clause}": ${cause}. ${VALID_FORMS}`);
  const [, name = 'value', sign, number, percentSign] = CLAUSE.exec(clause.toLowerCase()) ?? [];
  if (!sign) throw invalid('it is not a comparison with a number');
  const metric = METRICS.find((known) => known === name.replace(/[ -]/g, '_'));
  if (!metric) throw invalid(`there is no figure named "${name}"`);
  const target = Number(number);
  const isPercent = PERCENT_METRICS.includes(metric);
  if (metric !== 'value' && target < 0) throw invalid(`${metric} is never negative`);
  if (isPercent && target > 100) throw invalid(`${metric} is a percentage, from 0 to 100`);
  if (percentSign && !isPercent && metric !== 'value') throw invalid(`${metric} is a count, not a percentage`);
  // Taken literally, "lines >= 0.9" would be met by almost any report.
  if (isPercent && !percentSign && target > 0 && target < 1) {
    throw invalid(
      `${metric} is a percentage, so write ${Number((target * 100).toFixed(8))}, or ${target}% if you mean it`,
    );
  }
  return { metric, operator: SPELLINGS[sign] ?? (sign as Operator), target };
}

export function parseExpectation(text: string): Expectation[] {
  if (text.length > MAX_LENGTH) throw badInput(`The expectation is over ${MAX_LENGTH} characters. ${VALID_FORMS}`);
  const clauses = text.replace(/\s+/g, ' ').split(/,|&&|\band\b/i);
  const expectations = clauses.flatMap((clause) => (clause.trim() ? parseClause(clause.trim()) : []));
  if (expectations.length === 0) throw badInput(`The expectation is empty. ${VALID_FORMS}`);
  return expectations;
}

function shortfall({ metric, operator, target }: Expectation, actual: number): string {
  const unit = PERCENT_METRICS.includes(metric) ? '%' : '';
  const short = formatFigure(metric, actual);
  // The short form may itself pass, as 90% does for 90.001 against "<= 90".
  const shown = COMPARISONS[operator](Number.parseFloat(short), target) ? `${actual}${unit}` : short;
  return `${metric} is ${shown}, expected ${operator} ${target}${unit}`;
}

/** One comparison that is known to fail decides it, even if the figure for another is missing. */
export function judgeExpectation(text: string, figures: Figures): Judgement {
  const shortfalls: string[] = [];
  const missing = new Set<Metric>();
  for (const expectation of parseExpectation(text)) {
    const actual = figures[expectation.metric];
    if (actual === undefined || Number.isNaN(actual)) missing.add(expectation.metric);
    else if (!COMPARISONS[expectation.operator](actual, expectation.target)) {
      shortfalls.push(shortfall(expectation, actual));
    }
  }
  if (shortfalls.length > 0) return { kind: 'unmet', reason: shortfalls.join('; ') };
  if (missing.size === 0) return { kind: 'met' };
  const present = METRICS.filter((metric) => Number.isFinite(figures[metric])).join(', ');
  const only = present ? `, only for ${present}` : '';
  return { kind: 'unknown', reason: `there is no figure for ${[...missing].join(' or ')}${only}` };
}
