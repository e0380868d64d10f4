import { defineConfig } from 'vitest/config';

// Needs `chromium` on PATH. `.ci/browser` installs it.
export default defineConfig({
  test: {
    dir: import.meta.dirname,
    globalSetup: `${import.meta.dirname}/../support/build-programs.ts`,
    fileParallelism: false,
    testTimeout: 240_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
