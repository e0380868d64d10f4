import { compare } from '../compare/compare.ts';
import { findShortcuts } from '../shortcuts/find.ts';

/** The work that needs a parser. Arguments and results cross between processes, so they are plain data. */
export const JOBS = { compare, findShortcuts };

export type Jobs = typeof JOBS;
