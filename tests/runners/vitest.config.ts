import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// Needs the runners and package managers that `.ci/runners` installs.
export default defineConfig({
  test: {
    dir: import.meta.dirname,
    globalSetup: 'tests/support/build-programs.ts',
    // Vitest would leave one core idle, and on two cores that is half of them.
    maxWorkers: availableParallelism(),
    testTimeout: 300_000,
    hookTimeout: 60_000,
  },
});
