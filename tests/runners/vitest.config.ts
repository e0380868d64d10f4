import { defineConfig } from 'vitest/config';

// Needs Go, Cargo, pytest in .cache/venv, and the package managers of ./tools. `.ci/runners` installs them.
export default defineConfig({
  test: {
    dir: import.meta.dirname,
    globalSetup: 'tests/support/build-programs.ts',
    testTimeout: 300_000,
    hookTimeout: 60_000,
  },
});
