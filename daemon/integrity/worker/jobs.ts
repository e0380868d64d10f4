import { compare } from '../compare/compare.ts';

/** The work that needs a parser. Arguments and results cross between processes, so they are plain data. */
export const JOBS = { compare };

export type Jobs = typeof JOBS;
