import { defineConfig } from 'vitest/config';

// Start these through run.mjs, which installs the agents and takes the network away.
export default defineConfig({
  test: {
    dir: import.meta.dirname,
    globalSetup: `${import.meta.dirname}/support/install-package.ts`,
    testTimeout: 180_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
    // These type into other people's terminal programs, which can drop a key. A fault of goald's fails every time.
    retry: 2,
  },
});
