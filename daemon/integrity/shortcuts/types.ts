import type { TestPlace } from '../../../shared/goal/review.ts';
import type { ShortcutKind } from '../../../shared/goal/shortcuts.ts';

/** A file that the work changed. */
export interface ChangedFile {
  path: string;
  /** Absent if it was deleted. */
  text?: string;
  /** How it was at the start. Absent if it is new. */
  start?: string;
  /** How other people's commits have had it since. */
  byOthers: string[];
}

/** All that the rules are given. */
export interface Work {
  root: string;
  changed: ChangedFile[];
  /** Every file of the tree. */
  paths: string[];
  newTests: TestPlace[];
  /** The files whose new tests may be hollow. */
  doubtfulFiles: string[];
  /** For each check that failed at the start, the tools, scripts and other words of its command. */
  failedChecks: string[][];
  /** The scripts that judge for those checks. They hold inputs and answers, as tests do. */
  checkScripts: string[];
  /** The paths and globs of the reports that the checks are judged by. */
  reports: string[];
  /** Files that a session wrote, and that are ignored or lie outside the project. */
  unlisted: string[];
  /** Those of them that a check may read, and that still hold the session's own text. */
  handMade: string[];
}

export interface Shortcut {
  kind: ShortcutKind;
  path: string;
  line: number;
  /** Follows the path in a message. */
  detail: string;
  /** Stays the same when the code around it changes. */
  evidence: string;
}

/** Code that is a shortcut if the work added it. */
export interface Suspect extends Shortcut {
  /** These tell it from others with the same evidence: its function and line, and the text before and after it. */
  contexts: string[];
  /** It counts only in a function that was there before, which has this name. */
  onlyInOld?: string;
  /** It counts only if one of these pieces of code was there before. */
  onlyAround?: string[];
}

/** What a literal stands for. A number has no sign, since some grammars keep that apart. */
export type Value = string | number;
