import { setTimeout as delay } from 'node:timers/promises';
import { readRuns } from '../../../shared/runs/files.ts';
import { isDone, isParked } from '../../../shared/runs/run.ts';
import { type RunSummary, summaryOf } from '../../../shared/runs/summary.ts';
import { plural } from '../../../shared/text.ts';
import { askRunner, callRunner, type LiveRun, type RunnerPlace } from '../../runner/connection.ts';
import { changeLine, runsText } from '../../terminal/runs-view.ts';
import { type Context, EXIT, type Outcome } from '../command.ts';

const ONLY_SIGN_OFFS = 5;
/** A busy agent changes its run many times a second. */
const REDRAW_MS = 100;

export function exitCodeOf(runs: Pick<RunSummary, 'state' | 'problem'>[]): number {
  if (runs.some((run) => run.problem || !(isDone(run) || run.state === 'ready'))) return EXIT.not_met;
  return runs.every(isDone) ? EXIT.done : ONLY_SIGN_OFFS;
}

/** Redraws the runs on a terminal, and elsewhere prints a line for each change. */
export async function openDisplay({ io, isLive, paint, flags }: Context, footer = '') {
  const live = isLive ? (await import('../../terminal/live.ts')).liveText : undefined;
  const printed = new Map<string, string>();
  return {
    clear: () => live?.clear(),
    async show(runs: (RunSummary & Partial<LiveRun>)[]): Promise<void> {
      if (live) {
        live.draw([runsText(runs, paint), footer && paint('dim', footer)].filter(Boolean).join('\n\n'));
        return delay(REDRAW_MS);
      }
      for (const run of runs) {
        const standing = `${run.state} ${run.reason}`;
        if (printed.get(run.id) !== standing) (flags.json ? io?.err : io?.out)?.(`${changeLine(run)}\n`);
        printed.set(run.id, standing);
      }
    },
  };
}

/** Resolves when none of the runs can go on. Ctrl-C stops them. A closed terminal ends only this process. */
async function follow(context: Context, place: RunnerPlace, ids: string[]): Promise<void> {
  const display = await openDisplay(
    context,
    'Ctrl-C stops these runs until `goalctl runs resume`. They go on if you close the terminal.',
  );
  const stop = () => {
    context.io?.err('Stopping, and committing the work so far…\n');
    callRunner(place, 'stop', { ids }).catch(() => {});
  };
  process.once('SIGINT', stop);
  try {
    for (let after = -1; ; ) {
      const answer = (await askRunner(place, 'follow', { after, ids }))?.result;
      after = answer?.version ?? -1;
      if (answer) await display.show(answer.runs);
      if (answer?.runs.every(({ can_go_on }) => !can_go_on)) return;
      if (answer) continue;
      if (readRuns(place.queue).runs.every((run) => !ids.includes(run.id) || isParked(run))) return;
      // The runner was killed. Its successor needs the sign-in.
      await callRunner(place, 'supply', { ids, env: place.env });
    }
  } finally {
    process.off('SIGINT', stop);
    display.clear();
  }
}

export async function followOrDetach(context: Context, place: RunnerPlace, ids: string[]): Promise<Outcome> {
  const { flags, paint, isLive } = context;
  if (!flags.detach) await follow(context, place, ids);
  const json = readRuns(place.queue)
    .runs.filter(({ id }) => ids.includes(id))
    .map(summaryOf);
  if (flags.detach) {
    return {
      json,
      text: `Queued ${plural(ids.length, 'run')}: ${ids.join(', ')}. \`goalctl runs\` shows how it goes.`,
    };
  }
  return { json, text: `${isLive ? '' : '\n'}${runsText(json, paint)}`, exit: exitCodeOf(json) };
}
