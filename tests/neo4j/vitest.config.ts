import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/neo4j/*.test.ts'],
    globalSetup: 'tests/support/build-programs.ts',
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
