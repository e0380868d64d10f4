import { anyOf } from './any-of.ts';

/** Loose on purpose: a line too many costs only memory. */
const SIGN = anyOf(
  [
    /\b(?:PASS|FAIL|SKIP|ERROR|XFAIL|XPASS)(?:ED|PED)?\b|^ *(?:not ok|ok|OK|[✓✔✕✖×●↓○﹣ℹ]|# \w+)[ \t\n]/,
    /\b\d+ (?:tests?|examples?|specs?|runs|pass\w*|fail\w*|skip\w*|pending)\b|\bTests?(?: run)?:|\.\.\. (?:ok|ign|skip)/,
    /"Action":"(?:pass|fail|skip)"|^ +(?:Running|Doc-tests) /,
  ],
  'm',
);
const LINE = /^.{1,400}\n/gm;

/** The lines that may give a test's result or a runner's summary, each with its offset. */
export function* resultLinesIn(text: string): Generator<RegExpExecArray> {
  if (!SIGN.test(text)) return;
  for (const line of text.matchAll(LINE)) if (SIGN.test(line[0])) yield line;
}
