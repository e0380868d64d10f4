import { defineConfig } from 'vitest/config';

// The suite that needs only Node and git. Each other suite has a vitest.config.ts in its folder under tests/.
export default defineConfig({
  test: {
    include: ['tests/{unit,system}/**/*.test.ts'],
    globalSetup: 'tests/support/build-programs.ts',
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
