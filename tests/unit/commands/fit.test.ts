import { expect, test } from 'vitest';
import { fitToScreen } from '../../../client/terminal/fit.ts';

const numbered = (count: number) => Array.from({ length: count }, (_, index) => `line ${index + 1}`).join('\n');

test('live text that fits is left alone, whatever its colour codes', () => {
  const text = '\u001b[1m0123456789\u001b[22m\nend';
  expect(fitToScreen(text, { rows: 3, columns: 10 })).toBe(text);
});

test('live text that is too tall keeps its first and last lines', () => {
  expect(fitToScreen(numbered(30), { rows: 8, columns: 80 })).toBe(
    'line 1\nline 2\nline 3\n…\nline 28\nline 29\nline 30',
  );
});

test('a line that wraps counts for each of its rows', () => {
  expect(fitToScreen(numbered(6), { rows: 8, columns: 4 })).toBe('line 1\nline 2\n…\nline 6');
});
