import { linesByTask } from '../output/output-lines.ts';
import { cargo } from './cargo.ts';
import { go } from './go.ts';
import { jest } from './jest.ts';
import { mocha } from './mocha.ts';
import { nodeTest } from './node-test.ts';
import { pytest, unittest } from './python.ts';
import { nameOf, type Reading } from './reading.ts';
import { vitest } from './vitest.ts';

const READERS = [vitest, jest, mocha, nodeTest, pytest, unittest, go, cargo];

/** The tests that any runners name in a check's output. In a monorepo, each name starts with its task's. */
export function readTestNames(output: string): Reading | undefined {
  const readings = [...linesByTask(output)].flatMap(([task, lines]) =>
    READERS.flatMap((reader) => reader(lines) ?? []).map((reading) => ({ task, ...reading })),
  );
  if (readings.length === 0) return undefined;
  return {
    failed: readings.flatMap(({ task, failed }) => failed.map((test) => ({ ...test, name: nameOf(task, test.name) }))),
    skipped: readings.flatMap(({ task, skipped }) => skipped.map((name) => nameOf(task, name))),
    passed: readings.flatMap(({ task, passed }) => passed.map((name) => nameOf(task, name))),
    finished: readings.every(({ finished }) => finished),
    accounted: readings.reduce((sum, { accounted }) => sum + accounted, 0),
  };
}
