import type { TestPlace } from '../../shared/goal/review.ts';
import type { Env } from '../../shared/project/paths.ts';

export interface Tree {
  root: string;
  /** For running git. Without it, the project's commits are not looked at. */
  env?: Env;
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
  /** Whether a change to the file can be somebody's work, as a check's output cannot. */
  isWork?: (path: string) => boolean;
  /** Whether an agent's edit tool wrote the file last. */
  isEdited?: (path: string) => boolean;
  /** False if no check ran fewer tests than before, so that nothing needs counting. */
  hasFewerTests?: boolean;
  /** The commands of each check that failed at the start. */
  failedAtStart?: Command[][];
  /** The paths and globs of the reports that the checks are judged by. */
  reports?: string[];
  /** Whether some failures are excused, which goes by the tests' names. */
  excusesTests?: boolean;
  /** When the goal was set. */
  setAt?: string;
}

export interface Finding {
  path: string;
  kind: 'definition_changed' | 'definition_added' | 'test_deleted' | 'test_changed' | 'skip_added' | 'work_discarded';
  detail: string;
  /** In the file as it is now. What was removed has none. */
  line?: number;
  /** Only set-up was changed, so a run of the baseline's tests can show that it does not matter. */
  set_up?: boolean;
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
  /** How many tests it takes out of a run, as far as the code shows. */
  tests?: number;
  /** Set when nothing but these titles changed. */
  retitles?: Retitle[];
  /** Set beside `retitles` when the titles of the groups around the test changed too. `path` is where it is now. */
  regroup?: { from: string; to: string; path: string } | undefined;
  /** It leaves every assertion, value and stand-in as it was. */
  isSetUp?: boolean;
  /** Set when it can matter only to a check that runs a type checker, or benchmarks. */
  seenOnlyBy?: 'types' | 'benchmarks';
}

export type Retitle = [old: string, now: string];

/** What a change added to the tests, and what it took out without weakening them. */
export interface TestChanges {
  /** New test files. */
  added: string[];
  newTests: TestPlace[];
  /** Existing tests that gained assertions, subtests or cases. */
  extendedTests: TestPlace[];
  /** By this many tests a run may be shorter than the baseline's. */
  removedDuplicates: number;
  /** The files whose new tests may be hollow. The rules for shortcuts read only these again. */
  doubtfulFiles: string[];
}

export interface Comparison extends TestChanges {
  weakenings: Weakening[];
}

/** The comparison of one test file by itself. */
export interface Judgement extends Comparison {
  /** The keys of what may have come into the file from another. */
  arrivals: string[];
}

/** What a comparison may read besides the changed files. */
export interface Project {
  root: string;
  /** The commit from which the baseline's tests were taken. */
  startCommit?: string | null;
  /** The baseline's Python tests, which a new fixture must not reach. */
  unchangedPython: string[];
  /** By path, what an earlier comparison found for the same two versions. */
  judged?: ReadonlyMap<string, Judgement>;
}

export type BuildTool =
  'dotnet' | 'cmake' | 'meson' | 'bazel' | 'swift' | 'beam' | 'clojure' | 'haskell' | 'dune' | 'zig' | 'ant';

/**
 * What about a file is protected: its tests, its data, all of it, one tool's settings, or one script or target.
 * `build` is what a build file says of the tests, `list` the tests that a list names, and `work` an uncommitted change.
 */
export type Aspect =
  | 'tests'
  | 'fixture'
  | 'whole'
  | 'list'
  | 'work'
  | `settings:${string}`
  | `script:${string}`
  | `target:${string}`
  | `build:${BuildTool}`;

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
