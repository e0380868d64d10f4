import { clip, oneLine } from '../../text.ts';
import { data, escapeMarks } from '../data-marks.ts';

export const lines = (...parts: (string | false | null | undefined)[]) => parts.filter(Boolean).join('\n');

/** A short text inside one of goald's own sentences. */
export const phrase = (text: string, maxBytes: number) => clip(escapeMarks(oneLine(text)), maxBytes);

/** Gives each item an equal share of the bytes. */
export const shareOut = (items: string[], maxBytes: number) =>
  items.map((item) => clip(item, Math.floor(maxBytes / items.length)));

export const bullets = (items: string[], maxBytes: number) =>
  data(`\n${shareOut(items, maxBytes).join('\n')}\n`, maxBytes + items.length + 2);
