import { RE2JS } from 're2js';
import { badInput, messageOf } from '../../shared/errors.ts';

// RE2 takes linear time, so no pattern can hang the daemon.

export function compilePattern(pattern: string): RE2JS {
  try {
    return RE2JS.compile(RE2JS.translateRegExp(pattern), RE2JS.MULTILINE);
  } catch (error) {
    const advice = 'Correct it. Lookaround and backreferences are not supported.';
    throw badInput(`The pattern ${pattern} is not a valid regular expression (${messageOf(error)}). ${advice}`);
  }
}

const numberIn = (text: string) => /-?\d+(\.\d+)?/.exec(text.replace(/(?<=\d),(?=\d{3}\b)/g, ''))?.[0];

/** The last match, since summaries come last, and the number that its first group captured. */
export function matchPattern(pattern: string, text: string): { value?: number } | undefined {
  const regex = compilePattern(pattern);
  const matcher = regex.matcher(text);
  let captured: string | undefined;
  while (matcher.find()) captured = regex.groupCount() > 0 ? (matcher.group(1) ?? '') : '';
  if (captured === undefined) return undefined;
  const value = numberIn(captured);
  return value === undefined ? {} : { value: Number(value) };
}
