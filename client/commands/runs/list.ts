import { setTimeout as delay } from 'node:timers/promises';
import { readRuns } from '../../../shared/runs/files.ts';
import { type RunSummary, summaryOf, withoutRunner } from '../../../shared/runs/summary.ts';
import { clip, plain } from '../../../shared/text.ts';
import { askRunner, type RunnerPlace } from '../../runner/connection.ts';
import { runsText } from '../../terminal/runs-view.ts';
import type { Context, Run } from '../command.ts';
import { placeOf } from './place.ts';

const WITHOUT_RUNNER_MS = 1_000;

/** From the runner if one is up, and otherwise from the files. It starts nothing. */
async function look({ flags }: Context, place: RunnerPlace, after = -1) {
  const answer = (await askRunner(place, 'follow', { after }))?.result;
  const { runs: stored, problems } = answer ? { runs: [], problems: answer.problems } : readRuns(place.queue);
  const runs = answer?.runs ?? stored.map(withoutRunner).map(summaryOf);
  const shown = runs.filter(({ merged_at, removed_at }) => flags.all || !(merged_at || removed_at));
  return { runs: shown, hidden: runs.filter((run) => !shown.includes(run)), problems, version: answer?.version };
}

async function watch(context: Context, place: RunnerPlace): Promise<void> {
  const { io, flags } = context;
  const display = await (await import('./follow.ts')).openDisplay(context);
  let printed = '';
  for (let after: number | undefined; !io?.signal?.aborted; ) {
    const { runs, version } = await look(context, place, after);
    const json = JSON.stringify(runs);
    if (!flags.json) await display.show(runs);
    else if (json !== printed) io?.out(`${json}\n`);
    [after, printed] = [version, json];
    if (version === undefined) await delay(WITHOUT_RUNNER_MS);
  }
}

function hiddenText(hidden: RunSummary[]): string {
  const kept = hidden.filter(({ worktree }) => worktree).map(({ id }) => id);
  const all = `\`goalctl runs --all\` also shows ${hidden.length} merged or removed.`;
  return kept.length > 0
    ? `${all}\nThese are merged, and keep their worktree until \`goalctl runs remove RUN\`: ${clip(kept.join(', '), 200)}`
    : all;
}

export const list: Run = async (context) => {
  const { flags, paint, io } = context;
  const place = placeOf(context.connection);
  if (flags.watch) return watch(context, place).then(() => ({ text: '', json: undefined }));
  const { runs, hidden, problems } = await look(context, place);
  for (const problem of problems) io?.err(`goalctl: ${plain(problem)}\n`);
  const none = `No ${hidden.length > 0 ? 'open ' : ''}runs. Start one with \`goalctl run "STATEMENT" --check "COMMAND"\`.`;
  const more = hidden.length > 0 && paint('dim', hiddenText(hidden));
  return { json: runs, text: [runs.length > 0 ? runsText(runs, paint) : none, more].filter(Boolean).join('\n\n') };
};
