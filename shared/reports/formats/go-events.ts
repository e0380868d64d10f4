import * as z from 'zod';
import type { TestFindings } from '../findings.ts';
import { CRASH, parentFinder } from '../names/go.ts';
import { nameOf } from '../names/reading.ts';
import { addRunFailure, addTest, countTest, noTestCases, type Outcome, WHOLE_RUN } from '../test-cases.ts';
import { cutShort } from '../unreadable.ts';
import type { LineReader } from './line-reader.ts';

const eventSchema = z.object({
  Action: z.string(),
  Time: z.string().optional(),
  Package: z.string().default(''),
  Test: z.string().optional(),
  Output: z.string().default(''),
  ImportPath: z.string().optional(),
  FailedBuild: z.string().optional(),
});

type Event = z.infer<typeof eventSchema>;
/** The end of what a test, a package or a build printed. After a crash, its start. */
type Log = { lines: string[]; hasCrashed: boolean };
type Result = { test: string; outcome: Outcome; log?: Log | undefined };
type Package = { running: Map<string, Log>; results: Result[]; log: Log };

const OUTCOMES = new Map<string, Outcome>([
  ['pass', 'passed'],
  ['fail', 'failed'],
  ['skip', 'skipped'],
]);
const EVENT = /^\s*\{.*"Action": ?"/;
const NOT_BUILT = /^FAIL\s+(\S+) \[\w+ failed\]/;
const FRAME = /^\s*(?:=== [A-Z]+ |--- [A-Z]+: |(?:PASS|FAIL)$|FAIL\t|exit status 1$|# )/;
const LOG_LINES = 6;

/** An event is flat and has a line to itself, which tells it from a JSON report that quotes one. */
export const hasGoEvents = (start: string): boolean =>
  /^\{[^{[\n]*"Action": ?"(?:start|run|output|build-output|pass|fail|skip)"/m.test(start);

const emptyLog = (): Log => ({ lines: [], hasCrashed: false });

function addOutput(log: Log, output: string): void {
  const line = output.trimEnd();
  if (!line || FRAME.test(line) || log.hasCrashed) return;
  log.hasCrashed = CRASH.test(line);
  log.lines = log.hasCrashed ? [line] : [...log.lines.slice(1 - LOG_LINES), line];
}

function parse(line: string): Event | undefined {
  try {
    return eventSchema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

function addPackage(found: TestFindings, name: string, { running, results }: Package, hasFailed: boolean): void {
  // A test that was running at a crash or a timeout gets no result. Nor does a benchmark that passed.
  if (hasFailed)
    for (const [test, log] of running) results.push({ test, outcome: 'failed', log: { ...log, hasCrashed: true } });
  const isParent = parentFinder(results.map(({ test, outcome }) => ({ test, hasFailed: outcome === 'failed' })));
  for (const { test, outcome, log } of results) {
    if (log?.hasCrashed) found.names.finished = false;
    const cause = log?.hasCrashed ? 'error' : 'assertion';
    if (isParent(test, outcome === 'failed')) countTest(found, outcome);
    else addTest(found, outcome, () => ({ name: nameOf(name, test), message: log?.lines.join('\n'), cause }));
  }
}

/** What `go test -json` prints, and gotestsum's `--jsonfile`. The packages' events are mixed, and other lines may be too. */
export function goEventsReader(): LineReader {
  const found = noTestCases();
  const packages = new Map<string, Package>();
  const builds = new Map<string, Log>();
  let hasFailedBuild = false;

  function addBuildOutput({ ImportPath = '', Action, Output }: Event): void {
    const log = builds.get(ImportPath) ?? emptyLog();
    if (log.lines.length < LOG_LINES) addOutput(log, Output);
    builds.set(ImportPath, log);
    hasFailedBuild ||= Action === 'build-fail';
  }

  function endPackage({ Package: name, FailedBuild }: Event, state: Package, hasFailed: boolean): void {
    const failedBefore = found.failed;
    addPackage(found, name, state, hasFailed);
    packages.delete(name);
    if (hasFailed && state.log.hasCrashed) found.names.finished = false;
    if (!hasFailed || found.failed > failedBefore) return;
    const message = (builds.get(FailedBuild ?? '') ?? state.log).lines.join('\n');
    addRunFailure(found, { name: name || WHOLE_RUN, message, cause: FailedBuild ? 'load' : 'error' });
  }

  function addEvent(event: Event): void {
    const { Action, Package: name, Test: test, Output } = event;
    const state: Package = packages.get(name) ?? { running: new Map(), results: [], log: emptyLog() };
    packages.set(name, state);
    const outcome = OUTCOMES.get(Action);
    if (test && Action === 'run') state.running.set(test, emptyLog());
    if (Action === 'output') addOutput(state.running.get(test ?? '') ?? state.log, Output);
    if (!outcome) return;
    if (!test) {
      endPackage(event, state, outcome === 'failed');
      return;
    }
    state.results.push({ test, outcome, log: outcome === 'failed' ? state.running.get(test) : undefined });
    state.running.delete(test);
  }

  return {
    read(line, isLast) {
      // Before Go 1.24, a package that does not build has this line and no event.
      const notBuilt = NOT_BUILT.exec(line)?.[1];
      if (notBuilt) addRunFailure(found, { name: notBuilt, message: 'The build failed.', cause: 'load' });
      if (!EVENT.test(line)) return !(isLast && line.startsWith('{'));
      const event = parse(line);
      if (!event) return false;
      if (event.Time && found.stamps.length === 0) found.stamps.push(event.Time);
      if (event.ImportPath) addBuildOutput(event);
      else addEvent(event);
      return true;
    },
    finish() {
      if (packages.size > 0 || (hasFailedBuild && found.failed === 0)) throw cutShort();
      return found;
    },
  };
}
