import { existsSync, readdirSync } from 'node:fs';

export const logFile = (folder: string, number: number): string => `${folder}/goald.${number}.log`;

/**
 * The numbers of the daemon's log files, oldest first.
 * A file keeps its name, and the highest is the one being written.
 */
export const logNumbers = (folder: string): number[] =>
  (existsSync(folder) ? readdirSync(folder) : [])
    .flatMap((name) => /^goald\.([1-9]\d*)\.log$/.exec(name)?.[1] ?? [])
    .map(Number)
    .sort((a, b) => a - b);
