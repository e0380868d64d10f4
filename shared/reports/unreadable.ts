import { LIMITS } from './limits.ts';

/** Unwinds a parser from inside its callbacks. The message continues a sentence that starts with the file's name. */
export class Unreadable extends Error {
  readonly incomplete: boolean;

  constructor(message: string, { incomplete = false } = {}) {
    super(message);
    this.incomplete = incomplete;
  }
}

export const cutShort = () => new Unreadable('is cut short', { incomplete: true });

export const tooDeep = () => new Unreadable(`is nested more than ${LIMITS.nesting} levels deep`);

export const foreign = (what: string) =>
  new Unreadable(
    `is not a report that goald reads (${what}). Use JUnit XML, TRX, NUnit XML, TAP, CTRF, go test -json or RSpec JSON; ` +
      'lcov, Cobertura, JaCoCo, Clover, Istanbul, coverage.py, SimpleCov or Go coverage; ' +
      'or SARIF, ESLint JSON, golangci-lint JSON or Checkstyle',
  );

export function countOf(value: unknown, name: string): number {
  const count = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
  if (typeof count === 'number' && Number.isInteger(count) && count >= 0) return count;
  throw new Unreadable(`has no valid count in "${name}"`);
}
