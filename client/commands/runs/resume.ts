import { refused } from '../../../shared/errors.ts';
import { findRun, readRuns } from '../../../shared/runs/files.ts';
import { hostOf, isFinished, isParked, type Run as StoredRun } from '../../../shared/runs/run.ts';
import { nextCommand, stateName } from '../../../shared/runs/summary.ts';
import { callRunner } from '../../runner/connection.ts';
import type { Run } from '../command.ts';
import { followOrDetach } from './follow.ts';
import { limitsOf, noDollars } from './limits.ts';
import { placeOfUser } from './place.ts';

/** Nothing is asked of the user but to say that it may go on. */
const canResume = (run: StoredRun) => !isParked(run) || run.needs === 'resume' || (isFinished(run) && !!run.problem);

function requireResumable(run: StoredRun): void {
  if (!run.removed_at && (canResume(run) || run.needs === 'answer')) return;
  const next = nextCommand(run);
  throw refused(
    `${run.id} cannot be resumed: ${run.removed_at ? 'it was removed' : `${stateName(run)}, ${run.reason}`}.${next ? ` Next: ${next}` : ''}`,
  );
}

export const resume: Run = async (context) => {
  const [name] = context.args;
  const place = await placeOfUser(context);
  const { env } = place;
  const limits = limitsOf(context.flags);
  const { runs } = readRuns(place.queue);
  const present = runs.filter(({ removed_at }) => !removed_at);
  const chosen = name ? [findRun(runs, name)] : present.filter(canResume);
  chosen.forEach(requireResumable);
  for (const host of limits.max_usd ? new Set(chosen.map(hostOf)) : []) {
    const { checkHost } = await import('../../agents/readiness.ts');
    if (!host || !(await checkHost(host, env)).reportsDollars) throw noDollars(host ?? '--agent');
  }
  // These go on when the user answers them, from anywhere.
  const awaiting = name ? [] : present.filter(({ needs }) => needs === 'answer' || needs === 'review');
  if (awaiting.length > 0) await callRunner(place, 'supply', { ids: awaiting.map(({ id }) => id), env });
  const ids = chosen.map(({ id }) => id);
  if (ids.length === 0) return { text: 'No run is stopped or failed. `goalctl runs` lists them.', json: [] };
  await callRunner(place, 'resume', { ids, env, limits });
  return followOrDetach(context, place, ids);
};
