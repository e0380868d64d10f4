import { posix } from 'node:path';

/** Whether a path leads out of the folder that it is read from, by its text alone. */
export const leadsOut = (path: string): boolean => posix.isAbsolute(path) || /^\.\.(\/|$)/.test(posix.normalize(path));
