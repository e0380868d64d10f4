import { stripVTControlCharacters } from 'node:util';

const LAST_LINES_KEPT = 3;

/** What scrolls off cannot be redrawn. The top says what this is and the end what to do, so the middle goes. */
export function fitToScreen(text: string, screen: { rows?: number; columns?: number }): string {
  const rowsOf = (line: string) => Math.ceil(stripVTControlCharacters(line).length / (screen.columns || 80)) || 1;
  const heightOf = (lines: string[]) => lines.reduce((sum, line) => sum + rowsOf(line), 0);
  // The cursor takes a row too.
  const room = (screen.rows || 24) - 1;
  const lines = text.split('\n');
  if (heightOf(lines) <= room) return text;

  const end = lines.slice(1).slice(-LAST_LINES_KEPT);
  while (end.length > 0 && heightOf(end) > room / 2) end.shift();
  let left = room - heightOf(end) - 1;
  const cut = lines.findIndex((line) => {
    left -= rowsOf(line);
    return left < 0;
  });
  return [...lines.slice(0, cut), '…', ...end].join('\n');
}
