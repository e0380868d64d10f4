/** A text as one word of a shell line. */
export const shellWord = (word: string): string =>
  /^[\w/.+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
