/** Ways to say a comparison before or after its number. The first that fits wins. */
const PHRASES: [operator: string, leads: RegExp, follows?: RegExp][] = [
  [
    '>=',
    /(?:>=|=>|≥|\bat least|\bat or (?:above|over)|\b(?:greater|more|higher) than or equal to|\bmin(?:imum)?(?: of)?|\b(?:no|not|never)(?: \w+)? (?:less than|lower than|below|under))$/,
    /^(?:\+|(?:or|and) (?:more|higher|above|better|greater|over|up)\b|min(?:imum)?\b)/,
  ],
  [
    '<=',
    /(?:<=|≤|\bat most|\bat or (?:below|under)|\b(?:less|lower) than or equal to|\bmax(?:imum)?(?: of)?|\b(?:no|not|never)(?: \w+)? (?:more than|higher than|greater than|above|over|exceeds?))$/,
    /^(?:(?:or|and) (?:less|lower|below|under)\b|max(?:imum)?\b)/,
  ],
  ['>', /(?:(?<![-=])>|\b(?:above|over|exceeds?|(?:more|greater|higher) than))$/],
  ['<', /(?:<|\b(?:below|under|(?:less|lower) than))$/],
  ['==', /(?:(?<!!)=|\b(?:equals|exactly))$/],
];
const NEGATION = /\b(?:no|not|never|fails?|unless)\b|n't\b/;
const DIGITS = /\\d|0-9|:digit:/;

/** The source of a pattern's first capturing group, and what follows it. */
function firstCapture(pattern: string): { inside: string; after: string } | undefined {
  let start = -1;
  let depth = 0;
  for (const { 0: token, index } of pattern.matchAll(/\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?(?!P?<\w))?|\)/g)) {
    if (start < 0 && token === '(') start = index;
    if (start >= 0 && token.startsWith('(')) depth++;
    if (start >= 0 && token === ')' && --depth === 0) {
      return { inside: pattern.slice(start + 1, index), after: pattern.slice(index + 1) };
    }
  }
  return undefined;
}

/** The first capturing group holds digits, and a percent sign is inside it or comes right after it. */
function capturesPercentage(pattern: string): boolean {
  const capture = firstCapture(pattern);
  if (!capture || !DIGITS.test(capture.inside)) return false;
  const filler = /\\[sd.]|\[[^\]]*\d[^\]]*\]|\(\?:|[ )*+?\\[]/g;
  return capture.inside.includes('%') || capture.after.replace(filler, '').startsWith('%');
}

/** The expectation that a description such as "Coverage >= 90%" states for a pattern that captures a percentage. */
export function inferExpectation(description: string, pattern: string): string | undefined {
  if (!capturesPercentage(pattern)) return undefined;
  const text = description.toLowerCase().replace(/\s+/g, ' ');
  const comparisons = [...text.matchAll(/(?<![\w.,])(\d+(?:\.\d+)?)(?![.,]?\d) ?(%|percent\b)?/g)].flatMap((match) => {
    const before = text.slice(Math.max(0, match.index - 60), match.index).replace(/[ :]+$/, '');
    const after = text.slice(match.index + match[0].length).trimStart();
    const [operator] = PHRASES.find(([, leads, follows]) => leads.test(before) || follows?.test(after)) ?? [];
    if (!operator) return [];
    // "No file is left under 80%" means the opposite of its comparison.
    const doubtful = operator.length === 1 && NEGATION.test(before);
    const isPercentage = match[2] !== undefined || /^(?:\+ ?%|[.,;)]|$)/.test(after);
    return { expectation: `${operator} ${match[1]}`, usable: isPercentage && !doubtful };
  });
  return comparisons.length === 1 && comparisons[0]?.usable ? comparisons[0].expectation : undefined;
}
