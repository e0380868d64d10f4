import type { RunLogLine } from '../../shared/runs/files.ts';
import { isParked, type RunState } from '../../shared/runs/run.ts';
import { type RunSummary, stateName } from '../../shared/runs/summary.ts';
import { clip, formatDuration, oneLine, plain, plural, shortCommit } from '../../shared/text.ts';
import { localTime } from '../history/local-time.ts';
import type { Paint, Style } from './paint.ts';

/** A runner that is up knows more than the files do. */
type Shown = RunSummary & { checks?: { met: number; all: number } | null; activity?: string | null };

const STYLES: Partial<Record<RunState, Style>> = {
  queued: 'dim',
  proven: 'green',
  signed_off: 'green',
  ready: 'yellow',
  needs_you: 'red',
  stopped: 'yellow',
  failed: 'red',
};

const clock = (time: string | number) => localTime(time).slice(11);

function facts(run: Shown): string {
  const { checks, started_at, parked_at, tokens, cost_usd, attempts, merged_at, removed_at } = run;
  const took = started_at && Date.parse(parked_at ?? new Date().toISOString()) - Date.parse(started_at);
  return [
    checks?.all && `${checks.met}/${checks.all} met`,
    typeof took === 'number' && formatDuration(took),
    attempts > 1 && plural(attempts, 'attempt'),
    tokens > 0 && plural(tokens, 'token'),
    cost_usd !== null && `$${cost_usd.toFixed(2)}`,
    removed_at ? 'removed' : merged_at && 'merged',
  ]
    .filter(Boolean)
    .join(' · ');
}

const reasonOf = ({ state, reason, until }: Shown) =>
  state === 'waiting' && until ? `Until ${localTime(until)}: ${reason}` : reason;

const indented = (text: string) => plain(text).trimEnd().replace(/^/gm, '  ');

function runLines(run: Shown, paint: Paint): string[] {
  const { id, statement, state, activity, branch, commit, pull_request, problem, next_command } = run;
  const head =
    `${paint('bold', id)}  ${paint(STYLES[state] ?? 'cyan', stateName(run))}  ${paint('dim', facts(run))}`.trimEnd();
  if (!isParked(run)) return [head, `  ${clip(oneLine(activity ?? reasonOf(run)), 160)}`];
  const where = [branch, commit && shortCommit(commit), pull_request].filter(Boolean).join(' · ');
  return [
    head,
    `  ${clip(oneLine(statement), 200)}`,
    indented(clip(run.reason, 2_000)),
    ...(problem ? [paint('yellow', indented(problem))] : []),
    ...(commit ? [paint('dim', `  ${oneLine(where)}`)] : []),
    ...(next_command ? [`  Next: ${next_command}`] : []),
  ];
}

/** Two lines for a run at work. For any other, what happened and the one command to type next. */
export const runsText = (runs: Shown[], paint: Paint): string =>
  runs.map((run) => runLines(run, paint).join('\n')).join('\n\n');

/** For output that is no terminal. */
export const changeLine = (run: Shown): string =>
  `${clock(Date.now())} ${run.id}: ${stateName(run)}. ${clip(oneLine(reasonOf(run)), 300)}`;

const SPEAKERS: Record<RunLogLine['kind'], [string, Style]> = {
  state: ['goald', 'cyan'],
  hold: ['hold', 'yellow'],
  message: ['agent', 'bold'],
  tool: ['tool', 'dim'],
  retry: ['retry', 'yellow'],
};

export function logLine({ at, kind, text }: RunLogLine, paint: Paint): string {
  const [speaker, style] = SPEAKERS[kind];
  const said = plain(kind === 'hold' ? text.replace(/<\/?data>/g, '') : text).trimEnd();
  return `${paint('dim', clock(at))} ${paint(style, speaker.padEnd(5))} ${said.replaceAll('\n', `\n${' '.repeat(15)}`)}`;
}
