/** What differs between two runs of the same failure. Counts, values and line numbers are left alone. */
const VOLATILE: [RegExp, string][] = [
  [/\b\d{4}-\d\d-\d\d[T _]\d\d[:_-]\d\d[:_-]\d\d(?:[.,_]\d+)?(?:Z|[+-]\d\d:?\d\d)?/g, '<time>'],
  [/(?<![\w:.])(?:\d{4}\/\d\d\/\d\d )?\d\d?:\d\d:\d\d(?:[.,]\d+)?\b/g, '<time>'],
  [/\b1[5-9]\d{8}(?:\d{3})?\b/g, '<time>'],
  [/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi, '<id>'],
  // The random part of a temporary path is its first folder; the rest may name the file that failed.
  [/\/pytest-\d+\b/g, '/pytest'],
  [/(?:\/private)?(?:\/var\/folders\/[\w+-]+\/[\w+-]+\/T|(?<![\w.])(?:\/var)?\/tmp)\/[^\s/'"`:)]+/g, '<tmp>'],
  [/\b0x[\da-f]{6,}\b|\+0x[\da-f]+\b|(?<=\w)@[\da-f]{6,8}\b/gi, '<address>'],
  [/-[\da-f]{16}\b/g, '-<hash>'],
  [/(localhost|127\.0\.0\.1|0\.0\.0\.0|\[?::1\]?):\d{5}\b/g, '$1:<port>'],
  [/\b(pid|process|goroutine|seed|duration_ms)([ :=]{1,3})\d+(?:\.\d+)?/gi, '$1$2<n>'],
  [/' \(\d+\) panicked/g, "' panicked"],
  [/(?<![\w.])(?:\d+[hm] ?){0,2}\d+(?:\.\d+)? ?(?:[nµμum]?s|secs?|(?:milli)?seconds?|mins?|minutes?)\b/g, '<duration>'],
  // Some runners give a time only when a test was slow.
  [/[([] ?<duration>[)\]]|<duration>|\(cached\)/g, ''],
];

/** The same text for the same failure. Its lines are sorted, since parallel tests finish in any order. */
export function failureSignature(excerpt: string): string {
  const steady = VOLATILE.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), excerpt);
  const lines = steady.split('\n').map((line) => line.replace(/\s+/g, ' ').trim());
  return lines.filter(Boolean).sort().join('\n');
}
