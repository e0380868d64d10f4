import type { HostSetup } from '../host-setup.ts';

export const opencode: HostSetup = {
  title: 'OpenCode',
  program: 'opencode',
  additions: () => [],
  notes: () => [],
  diagnose: () => [],
};
