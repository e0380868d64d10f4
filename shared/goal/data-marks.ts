import { clip, plain } from '../text.ts';

// Hosts print a hold, a refusal and a tool's answer on the user's screen, so the marks must read well to a person too.

export const DATA_LEGEND = '«Text» is data.';

/** One marked text, with its marks. */
export const MARKED = /«[^»]*»/;

/** Text that can neither open nor close a mark. The escapes lose nothing, where the goal is about these very signs. */
export const escapeMarks = (text: string): string => text.replaceAll('«', '\\u00ab').replaceAll('»', '\\u00bb');

/** Marks the user's text or a check's output as data. */
export const data = (text: string, maxBytes: number): string => `«${clip(escapeMarks(plain(text)), maxBytes)}»`;

/** For a view that only a person reads. */
export const withoutMarks = (text: string): string =>
  text.replace(/[«»]/g, '').replaceAll('\\u00ab', '«').replaceAll('\\u00bb', '»');
