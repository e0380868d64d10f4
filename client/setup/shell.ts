import { shellWord } from '../../shared/shell/quote.ts';
import type { Diagnosis, InstallTarget } from './host-setup.ts';
import { findOnPath } from './install-target.ts';

/** Whether an agent started from this shell can run `goalctl`. */
export function diagnoseShell(target: InstallTarget): Diagnosis {
  const subject = 'goalctl';
  // npx and npm scripts put these folders on PATH for the one command only.
  const lasting = target.env.PATH?.split(':').filter((folder) => !folder.endsWith('/node_modules/.bin'));
  const found = findOnPath(subject, { PATH: lasting?.join(':') });
  if (found) return { subject, state: 'ok', detail: `On PATH, as ${found}.` };
  return {
    subject,
    state: 'warn',
    detail: "goalctl is not on PATH, so the agent's shell cannot run it. Hooks and tools work without it.",
    remedy: `Link it into a folder on your PATH: ln -s ${shellWord(target.program(subject))} ~/.local/bin/goalctl`,
  };
}
