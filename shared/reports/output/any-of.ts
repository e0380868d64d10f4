/** One pattern from several, each of which can then stand on its own line with its own comment. */
export const anyOf = (patterns: RegExp[], flags = '') =>
  new RegExp(patterns.map(({ source }) => source).join('|'), flags);
