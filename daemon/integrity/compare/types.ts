import type { Unit } from '../syntax/outline.ts';
import type { Statement, Token } from '../syntax/statement.ts';
import type { NewCode } from './hooks.ts';

export interface TestFile {
  path: string;
  before?: Unit[];
  after?: Unit[];
}

/** What a comparison of two units needs to know about the files around them. */
export interface Surroundings {
  /** The new name of something that was renamed everywhere. */
  renamed(old: Unit, name: string): string | undefined;
  /** Whether the baseline's code in this unit's file mentions the name. */
  isMentioned(old: Unit, name: string): boolean;
  /** Whether the code names a variable or field that the baseline's tests in this unit's file share. */
  namesSharedData(unit: Unit, code: Statement): boolean;
  /** All the baseline's code that can reach into this unit. Undefined if other files can. */
  codeAround(old: Unit): Statement[] | undefined;
  /** The literal that a new constant of this unit's file stands for. */
  newConstant(now: Unit, name: string): Token | undefined;
  newCode(now: Unit): NewCode;
  /** Helpers that skip, exit or replace code when they are called. */
  unsafeHelpers: ReadonlySet<string>;
}

/** A named part of a file that bears on a check, as data that layout and comments do not change. */
export type Section = [name: string, content: unknown];
