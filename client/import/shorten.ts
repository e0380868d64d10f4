import { MAX } from '../../shared/goal/limits.ts';

/** Whole words and an ellipsis, for text that the brief also holds whole. */
export const shortened = (text: string, limit = MAX.item): string =>
  text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/ \S{0,40}$|[\uD800-\uDBFF]$/, '')}…`;

/** As many whole sentences as fit on one line, if any do. */
export function startOf(text: string, limit: number): string {
  const line = text.replace(/\n+/g, ' ');
  if (line.length <= limit) return line;
  const sentences = /^.{40,}(?:(?<!\b(?:e\.g|i\.e|vs|\d))[.!?](?= )|。)/.exec(line.slice(0, limit))?.[0];
  return sentences ?? shortened(line, limit);
}
