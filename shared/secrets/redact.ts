import { setImmediate } from 'node:timers/promises';
import { SHAPES, type Shape } from './shapes.ts';

export const MASK = '[redacted]';
/** Text this long is worth a pause between patterns. */
export const LONG_TEXT = 100_000;

/** Each stretch of the text that looks like a secret. */
export function* shapesIn(text: string): Generator<{ shape: Shape; value: string; context: string; rest: string }> {
  for (const shape of SHAPES) {
    if (text.search(shape.pattern) < 0) continue;
    for (const { 0: all, 1: context = '', 2: value = all, index } of text.matchAll(shape.pattern)) {
      if (shape.isReal?.(value, context) === false) continue;
      yield { shape, value, context, rest: text.slice(index + all.length) };
    }
  }
}

/** Masks what looks like a secret. `Secrets.mask` also masks the values that the daemon has learnt. */
export async function redact(text: string): Promise<string> {
  let masked = text;
  for (const { pattern, isReal } of SHAPES) {
    if (text.length > LONG_TEXT) await setImmediate();
    masked = masked.replace(pattern, (all: string, first: unknown, second: string) => {
      const [context, value] = typeof first === 'string' ? [first, second] : ['', all];
      return !isReal || isReal(value, context) ? context + MASK : all;
    });
  }
  return masked;
}
