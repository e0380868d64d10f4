import type { Unit } from '../syntax/outline.ts';

export interface TestFile {
  path: string;
  before?: Unit[];
  after?: Unit[];
}

/** A named part of a file that bears on a check, as data that layout and comments do not change. */
export type Section = [name: string, content: unknown];
