import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/notices/*.test.ts'],
    globalSetup: 'tests/support/build-programs.ts',
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
