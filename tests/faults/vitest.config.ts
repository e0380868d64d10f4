import { defineConfig } from 'vitest/config';

// Needs Linux, root, util-linux and curl. `.ci/faults` sees to that.
export default defineConfig({
  test: {
    dir: import.meta.dirname,
    globalSetup: 'tests/support/build-programs.ts',
    // Most of these tests wait for a process rather than compute.
    maxWorkers: 3,
    testTimeout: 180_000,
    hookTimeout: 60_000,
  },
});
