import { defineConfig } from 'vitest/config';

const TESTS = 'tests/{unit,system}/**/*.test.ts';

/** These replace a module or a global, so each needs a process of its own. */
const ISOLATED = [
  'tests/unit/integrity/**/*.test.ts',
  'tests/unit/reports/junit.test.ts',
  'tests/system/{races,telemetry}/*.test.ts',
  'tests/system/{picker,store}.test.ts',
];

/** These play whole goals with real runners, copies and processes, and would take `npm test` past three minutes. */
const LONG = [
  'tests/system/shared-runs.test.ts',
  'tests/system/agents/launch.test.ts',
  'tests/system/{promises,released,runs}/*.test.ts',
  'tests/system/{check-processes,copies,excused-tests,final-checks,phone,protection,recipes,reuse,reviewer,verify}.test.ts',
  'tests/system/{head,moved,notices,review,tree}.test.ts',
];

const timeouts = { testTimeout: 180_000, hookTimeout: 60_000 };

// The suites that need only Node and git. Each other suite has a vitest.config.ts in its folder under tests/.
export default defineConfig({
  test: {
    projects: [
      // Loading the daemon's source anew for each file would take a tenth of the time.
      { test: { name: 'shared', include: [TESTS], exclude: [...ISOLATED, ...LONG], isolate: false, ...timeouts } },
      { test: { name: 'isolated', include: ISOLATED, ...timeouts } },
      { test: { name: 'long', include: LONG, isolate: false, ...timeouts } },
    ],
    globalSetup: 'tests/support/build-programs.ts',
    // Much of a test's time is spent waiting for other processes, so no core need be left free.
    maxWorkers: '100%',
    reporters: ['default', 'junit', 'json'],
    outputFile: { junit: 'test-results/junit.xml', json: 'test-results/timing.json' },
    coverage: {
      include: ['{shared,daemon,client,hooks}/**/*.ts'],
      // The page runs in a browser: tests/browser covers it.
      exclude: ['**/*.d.ts', 'daemon/dashboard/page/**'],
      reportsDirectory: 'test-results/coverage',
      reporter: ['text-summary', 'html', 'json-summary'],
      thresholds: {
        lines: 90,
        'shared/goal/**': { lines: 95 },
        'daemon/**': { lines: 90 },
        'hooks/**': { lines: 90 },
        'daemon/alarm/**': { lines: 85 },
      },
    },
  },
});
