import { RE2JS } from 're2js';
import { badInput, messageOf } from '../../shared/errors.ts';
import type { Search } from './output.ts';

// RE2 takes linear time, so no pattern can hang the daemon.

export function compilePattern(pattern: string): RE2JS {
  try {
    return RE2JS.compile(RE2JS.translateRegExp(pattern), RE2JS.MULTILINE);
  } catch (error) {
    const advice = 'Correct it. Lookaround and backreferences are not supported.';
    throw badInput(`The pattern ${pattern} is not a valid regular expression (${messageOf(error)}). ${advice}`);
  }
}

/** Marks between groups of three digits, as in 1,200 and 1_200, and in 1.200,5. */
const GROUPING =
  /(?<=\d)(?<!(?<![\d,.])0)[,_'\u00a0\u202f](?=\d{3}(?!\d))|(?<=\d)\.(?=(?:\d{3}\.)*\d{3},\d+(?![\d.,]))/g;
const DECIMAL_COMMA = /(?<![\d.,]\d*,\d*)(?<=\d),(?=\d+(?![\d]|[.,]\d))/;
const NUMBER = /-?(?:0x[\da-f]+|(?:\d+(?:\.\d+)?|(?<![\w.])\.\d+)(?:e[+-]?\d+)?)/i;
const REST_OF_NUMBER = /^(?:\.\d+)?e(?:[+-]\d+|\d+\b)/i;

function numberIn(text: string): number | undefined {
  const written = text.slice(0, 1_000).replace('−', '-').replace(GROUPING, '').replace(DECIMAL_COMMA, '.');
  const value = Number(NUMBER.exec(written)?.[0]);
  return Number.isFinite(value) ? value : undefined;
}

function lastMatch(regex: RE2JS, text: string) {
  const matcher = regex.matcher(text);
  let last: { start: number; end: number } | undefined;
  while (matcher.find()) last = { start: matcher.start(), end: matcher.end() };
  return last;
}

export function searchFor(pattern: string): Search {
  const regex = compilePattern(pattern);
  return (text) => lastMatch(regex, text);
}

/** The last match, since summaries come last, and the number that its first group captured. */
export function matchPattern(pattern: string, text: string): { value?: number } | undefined {
  const regex = compilePattern(pattern);
  const last = lastMatch(regex, text);
  if (!last) return undefined;
  const matcher = regex.matcher(text);
  const captured = regex.groupCount() > 0 && matcher.find(last.start) && matcher.group(1);
  if (!captured) return {};
  // A group such as ([\d.]+) stops before an exponent, without which the number is another.
  const exponent = REST_OF_NUMBER.exec(text.slice(matcher.end(1)))?.[0] ?? '';
  const value = numberIn(captured + exponent);
  return value === undefined ? {} : { value };
}
