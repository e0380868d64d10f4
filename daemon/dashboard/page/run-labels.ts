import { isDone, isParked, needsUser, type RunState } from '../../../shared/runs/run.ts';
import { stateName } from '../../../shared/runs/summary.ts';
import type { RunRow } from '../api.ts';
import { capitalize, formatClock } from './format.ts';
import type { Label } from './labels.ts';
import type { Tone } from './parts.tsx';

const TONES: Partial<Record<RunState, Tone>> = {
  queued: 'quiet',
  stopped: 'quiet',
  proven: 'good',
  signed_off: 'good',
  ready: 'warn',
  needs_you: 'bad',
  failed: 'bad',
};

export const isOpen = ({ merged_at, removed_at }: RunRow): boolean => !merged_at && !removed_at;

export const isMergeable = (run: RunRow): boolean => isOpen(run) && isDone(run) && !!run.worktree && !!run.commit;

export function runLabel(run: RunRow): Label {
  if (!isOpen(run)) return { tone: run.merged_at ? 'good' : 'quiet', text: run.merged_at ? 'Merged' : 'Removed' };
  return { tone: TONES[run.state] ?? 'busy', text: capitalize(stateName(run)) };
}

export const reasonOf = ({ state, reason, until }: RunRow): string =>
  capitalize(state === 'waiting' && until ? `${reason}, until ${formatClock(until)}` : reason);

/** Resuming starts an agent, which needs a terminal's sign-in. So the page only names that command. */
export const terminalStep = (run: RunRow): string | null =>
  isOpen(run) && isParked(run) && (run.needs === 'resume' || run.problem) ? run.next_command : null;

/** The board's groups, in order. A run is in the first that takes it. */
export const GROUPS: [title: string, takes: (run: RunRow) => boolean][] = [
  ['Needs you', (run) => isOpen(run) && needsUser(run)],
  ['Ready to merge', isMergeable],
  ['Stopped', (run) => isOpen(run) && run.needs === 'resume'],
  ['Under way', (run) => isOpen(run) && !isParked(run)],
  ['Over', () => true],
];
