import { defineConfig } from 'vitest/config';

// Needs systemd's tools (but no running manager), tmux, zsh and fish. `.ci/systemd` installs them.
export default defineConfig({
  test: {
    dir: import.meta.dirname,
    globalSetup: `${import.meta.dirname}/../support/build-programs.ts`,
    testTimeout: 120_000,
    hookTimeout: 60_000,
  },
});
