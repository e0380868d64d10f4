import type { Grammar } from '../languages.ts';
import { CSHARP } from './csharp.ts';
import { GO } from './go.ts';
import { JAVASCRIPT, TYPESCRIPT } from './javascript.ts';
import { GROOVY, JAVA, KOTLIN, SCALA } from './jvm.ts';
import { PHP } from './php.ts';
import { PYTHON } from './python.ts';
import { RUBY } from './ruby.ts';
import { RUST } from './rust.ts';

/** The captures that every language's query uses. The code that compares tests knows these and no grammar. */
export type Idiom =
  // What a statement is, when the statement starts with the captured node.
  | 'import'
  | 'test'
  /** Only gathers tests, so its head can change without changing them. */
  | 'group'
  /** A class or another list of members. */
  | 'class'
  /** Defines something without running it. */
  | 'definition'
  /** Runs around tests without being called by them. */
  | 'hook'
  | 'assertion'
  /** Can be added without weakening a test. */
  | 'harmless'
  /** Runs once the test around it has ended. */
  | 'cleanup'
  /** Only prints, and so can be taken out as well. */
  | 'log'
  /** A condition, a loop, or another statement that only runs those inside it. */
  | 'control'
  /** Belongs to the statement after it. */
  | 'prefix'
  /** Belongs to the statement before it. */
  | 'suffix'
  /** Its skip markers apply to the statements beside it. */
  | 'filewide'
  // What a statement has anywhere in its head.
  | 'test.annotation'
  | 'hook.annotation'
  /** Rust code that is compiled only for tests. */
  | 'test.only'
  /** A test's title, or a name that a group can change. */
  | 'title'
  /** The type that a Go method belongs to. */
  | 'receiver'
  /** A pytest fixture. */
  | 'fixture'
  /** A member that the runner or a base class calls in place of another. */
  | 'overrides'
  /** The bases of a class whose members need not say that they override. */
  | 'inherits'
  // Names.
  | 'declares'
  /** A parameter or a loop's variable. */
  | 'binds'
  /** A parameter whose name matters: pytest picks fixtures by it, and callers may pass it by keyword. */
  | 'parameter'
  /** Looks like a variable, and names a field or a keyword argument. */
  | 'member'
  | 'writes'
  /** The receiver of a method that changes a collection, or a variable whose address is taken. */
  | 'mutates'
  // Effects.
  /** Turns tests off outright. */
  | 'skip'
  | 'skip.conditional'
  /** A call that skips: outright at the top of a test's body, and conditional anywhere else. */
  | 'skip.call'
  /** A part of a skip marker that has a node of its own. */
  | 'skip.argument'
  /** Ends the run, or silences its failures. */
  | 'exit'
  /** Replaces the code under test, or the assertions, with something else. */
  | 'replaces'
  /** Replaces a module for the whole file, wherever it stands. */
  | 'hoisted'
  /** Leaves a block early. */
  | 'jump'
  /** A failure inside this statement does not fail the test. */
  | 'catches'
  /** A failure after this statement does not fail the test. */
  | 'catches.later'
  // How to read the code.
  /** A list of test cases. */
  | 'table'
  /** A list that is a table if its variable is named like one, or is only looped over. */
  | 'list'
  /** An attribute that gives a test one more case. */
  | 'row'
  /** What a loop goes through. */
  | 'iterated'
  | 'block'
  /** A C# `#if`, whose condition is followed by statements with no block around them. */
  | 'directive'
  /** One statement or expression that stands where a block could. */
  | 'body'
  /** An expression that a function returns without saying so. */
  | 'result'
  /** The path of a module, which changes when either file moves. */
  | 'module'
  /** Code that the grammar leaves as bare tokens: the arguments of a Rust macro. */
  | 'macro'
  /** The number of assertions that a test expects to make. */
  | 'count'
  /** A type annotation, which does not change what runs. */
  | 'type'
  /** Makes an assertion about an error more exact. */
  | 'narrows'
  /** Quiets a type checker. */
  | 'cast'
  /** A comment that a runner reads. */
  | 'kept'
  /** Makes no difference to what a test checks. */
  | 'ignored'
  /** A package or a global under another of its names. It is still a variable, which new code could hide. */
  | 'alias'
  /** Spellings that mean the same are all read as the name after the dot. */
  | `as.${string}`;

export const IDIOMS: Record<Grammar, string> = {
  javascript: JAVASCRIPT,
  typescript: TYPESCRIPT,
  tsx: TYPESCRIPT,
  python: PYTHON,
  go: GO,
  rust: RUST,
  java: JAVA,
  kotlin: KOTLIN,
  scala: SCALA,
  groovy: GROOVY,
  ruby: RUBY,
  php: PHP,
  csharp: CSHARP,
};
