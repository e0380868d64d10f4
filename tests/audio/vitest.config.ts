import { defineConfig } from 'vitest/config';

// Needs ffplay, paplay, aplay, mpv and PulseAudio. `.ci/audio` installs them.
export default defineConfig({
  test: {
    dir: import.meta.dirname,
    testTimeout: 120_000,
  },
});
