import type { HostProfile } from './profile.ts';

export const opencode: HostProfile = {
  // At its start, OpenCode installs its plugin package here.
  ownFiles: /(^|\/)\.opencode\/(\.gitignore$|package(-lock)?\.json$|bun\.lockb?$|node_modules\/)/,
};
