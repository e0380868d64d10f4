import type { HostSetup } from '../host-setup.ts';

export const gemini: HostSetup = {
  title: 'Gemini CLI',
  program: 'gemini',
  additions: () => [],
  notes: () => [],
  diagnose: () => [],
};
