import type { HostSetup } from '../host-setup.ts';

export const pi: HostSetup = {
  title: 'Pi',
  program: 'pi',
  additions: () => [],
  notes: () => [],
  diagnose: () => [],
};
