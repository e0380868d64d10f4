import { defineConfig } from 'vitest/config';

// These measure with the rig of the hosts' tests, and are started as those are: with no network. See runs.ts.
export default defineConfig({
  test: {
    dir: import.meta.dirname,
    include: ['*.measure.ts'],
    globalSetup: 'tests/hosts/support/install-package.ts',
    testTimeout: 900_000,
    hookTimeout: 60_000,
    maxWorkers: 1,
  },
});
