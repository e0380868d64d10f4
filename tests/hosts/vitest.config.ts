import { defineConfig } from 'vitest/config';

// Start these through run.mjs, which installs the agents and takes the network away.
export default defineConfig({
  test: {
    dir: import.meta.dirname,
    globalSetup: `${import.meta.dirname}/support/install-package.ts`,
    testTimeout: 180_000,
    hookTimeout: 60_000,
    // One more than CI's cores, since a host spends much of a test waiting on its own timers.
    maxWorkers: 3,
  },
});
