import { type Addition, put } from '../../shared/setup/additions.ts';

/** The text of a file as `init` would write it, were there none. */
export const textOf = (additions: Addition[], file: string): string =>
  additions.filter((addition) => addition.file === file).reduce(put, '');
