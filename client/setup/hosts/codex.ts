import type { HostSetup } from '../host-setup.ts';

export const codex: HostSetup = {
  title: 'Codex',
  program: 'codex',
  additions: () => [],
  notes: () => [],
  diagnose: () => [],
};
