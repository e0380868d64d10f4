import type { TestPlace } from '../../shared/goal/review.ts';

export interface Tree {
  root: string;
  /** Project-relative posix path to an opaque content id. */
  files: ReadonlyMap<string, string>;
}

export interface Command {
  /** Project-relative, '' for the root. */
  cwd: string;
  argv: string[];
}

export interface Terms {
  commands: Command[];
  /** Globs that widen what is protected; with a leading '!' they narrow it. */
  protect: string[];
  /** Globs whose edits the user approved in advance. */
  testsMayChange: string[];
}

export interface Finding {
  path: string;
  kind: 'definition_changed' | 'definition_added' | 'test_deleted' | 'test_changed' | 'skip_added';
  detail: string;
  /** In the file as it is now. What was removed has none. */
  line?: number;
  /** The same weakening keeps its id; a further one gets a new id. */
  id: string;
}

/** One weakened thing. Those of one path and kind become one finding, whose id is made from their evidence. */
export interface Weakening {
  path: string;
  kind: Finding['kind'];
  detail: string;
  line?: number;
  evidence: string;
}

/** What a change added to the tests, and what it took out without weakening them. */
export interface TestChanges {
  /** New test files. */
  added: string[];
  newTests: TestPlace[];
  /** Existing tests that gained assertions, subtests or cases. */
  extendedTests: TestPlace[];
  /** By this many tests a run may be shorter than the baseline's. */
  removedDuplicates: number;
}

export interface Comparison extends TestChanges {
  weakenings: Weakening[];
}

/** What a comparison may read besides the changed files. */
export interface Project {
  root: string;
  /** The baseline's Python tests, which a new fixture must not reach. */
  unchangedPython: string[];
}

/** What about a file is protected: its tests, its data, all of it, one tool's settings, or one script or target. */
export type Aspect = 'tests' | 'fixture' | 'whole' | `settings:${string}` | `script:${string}` | `target:${string}`;

export interface Version {
  id: string;
  /** Absent when the file is too large to keep or cannot be read. */
  bytes?: Uint8Array;
}

export interface Change {
  path: string;
  aspects: Aspect[];
  before?: Version;
  after?: Version;
}
