import { defineConfig } from 'vitest/config';

// The suite that needs only Node and git. Each other suite has a vitest.config.ts in its folder under tests/.
export default defineConfig({
  test: {
    include: ['tests/{unit,system}/**/*.test.ts'],
    globalSetup: 'tests/support/build-programs.ts',
    testTimeout: 60_000,
    hookTimeout: 60_000,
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
