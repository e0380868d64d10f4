import { kindName } from '../../shared/goal/alarms.ts';
import { actorName } from '../../shared/goal/change.ts';
import type { GoalSummary } from '../../shared/project/history-summary.ts';
import { clip, formatDuration, oneLine, plural } from '../../shared/text.ts';
import type { Paint, Style } from '../terminal/paint.ts';
import { localTime } from './local-time.ts';
import type { Project, TimelineEntry } from './project.ts';
import type { Statistics } from './statistics.ts';

const STATEMENT_BYTES = 100;

const STYLES: [Style, RegExp][] = [
  ['green', /^(proven|signed off|achieved|criterion met|all checks met|accepted) *$/],
  ['red', /^(blocked|criterion regressed|task failed|rejected|stalled) *$/],
  ['yellow', /^(overridden|paused|held|warning|ready for sign-off) *$/],
  ['cyan', /^(active|set) *$/],
];

function highlight(word: string, paint: Paint): string {
  const [style] = STYLES.find(([, words]) => words.test(word)) ?? [];
  return style ? paint(style, word) : word;
}

const thousands = (count: number) => String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
const tenths = (count: number) => (count < 100 ? String(Math.round(count * 10) / 10) : thousands(count));
/** Only all is 100%, and only none is 0%. */
const percent = (rate: number | null) =>
  rate === null ? '-' : `${rate % 1 ? Math.min(99, Math.max(1, Math.round(rate * 100))) : rate * 100}%`;
const outcomeOf = ({ how, status, ready }: GoalSummary) =>
  oneLine(how ?? kindName({ kind: status, ready })).replace('_', ' ');

/** `align` has an `l` or an `r` for each column but the last, which may be as long as it likes. */
function table(align: string, rows: string[][]): string[][] {
  const widths = [...align].map((_, column) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  return rows.map((row) =>
    row.map((cell, column) => cell[align[column] === 'r' ? 'padStart' : 'padEnd'](widths[column] ?? 0)),
  );
}

const joinTable = ([head = [], ...rows]: string[][], paint: Paint) =>
  [paint('dim', head.join('  ')), ...rows.map((row) => row.join('  '))].join('\n');

export const placeOf = ({ root, machine }: Pick<Project, 'root' | 'machine'>, withMachine: boolean): string =>
  oneLine(withMachine ? `${machine}:${root}` : root);

export function goalsText(goals: GoalSummary[], paint: Paint): string {
  const rows = goals.map((goal) => [
    oneLine(goal.id),
    outcomeOf(goal),
    localTime(goal.set_at).slice(0, -3),
    formatDuration(goal.active_ms),
    thousands(goal.holds),
    thousands(goal.tokens),
    clip(oneLine(goal.statement), STATEMENT_BYTES),
  ]);
  const padded = table('lllrrr', [['GOAL', 'OUTCOME', 'SET', 'TIME', 'STOPS', 'TOKENS', 'STATEMENT'], ...rows]);
  return joinTable(
    padded.map((row) => row.with(1, highlight(row[1] ?? '', paint))),
    paint,
  );
}

export function goalHeading(goal: GoalSummary, paint: Paint): string {
  const { id, statement, reason, active_ms, holds, tokens } = goal;
  const used = `${formatDuration(active_ms)}, ${plural(holds, 'stop')}, ${thousands(tokens)} tokens`;
  const outcome = `${highlight(outcomeOf(goal), paint)}${reason ? `: ${oneLine(reason)}` : ''}`;
  return `${paint('bold', oneLine(statement))}\n${oneLine(id)} · ${used} · ${outcome}\n`;
}

export function stepLine({ at, action, note, actor, ready }: TimelineEntry, paint: Paint): string {
  const name = kindName({ kind: action, ready: ready && action === 'blocked' });
  const who = actor.role === 'goald' ? '' : paint('dim', `  by ${oneLine(actorName(actor))}`);
  return `${paint('dim', localTime(at))}  ${highlight(oneLine(name).padEnd(19), paint)}  ${oneLine(note)}${who}`;
}

export function statisticsText(statistics: Statistics, paint: Paint): string {
  const { goals, live, ended, verified, endings } = statistics;
  const share = (label: string, count: number, detail: string) => [
    label,
    thousands(count),
    percent(count / ended),
    detail,
  ];
  const shares = table('lrr', [
    share('Achieved, verified', verified, `${endings.proven} proven by checks, ${endings.signed_off} signed off`),
    share('Achieved, overridden', endings.overridden, 'declared by the user, not proven'),
    share('Abandoned', endings.abandoned, ''),
    share('Replaced or cleared', endings.replaced + endings.cleared, ''),
  ]);
  const spread = (
    label: string,
    { median, mean, max, total }: Statistics['holds'],
    show: (value: number) => string,
  ) => [label, ...[median, mean, max, total].map((value) => show(value))];
  const costs = table('lrrrr', [
    ['PER GOAL', 'MEDIAN', 'MEAN', 'MOST', 'TOTAL'],
    spread('Active time', statistics.active_ms, formatDuration),
    spread('Stops', statistics.holds, tenths),
    spread('Tokens', statistics.tokens, thousands),
  ]);
  const heading = paint('bold', `${plural(goals, 'goal')}: ${ended} ended, ${live} live`);
  const outcomes = ended > 0 ? [shares.map((row) => row.join('  ').trimEnd()).join('\n')] : [];
  return [heading, ...outcomes, joinTable(costs, paint)].join('\n\n');
}

export function projectsText(
  projects: (Statistics & Pick<Project, 'root' | 'machine'>)[],
  withMachine: boolean,
  paint: Paint,
): string {
  const rows = projects.map((project) => [
    thousands(project.goals),
    percent(project.verified_rate),
    percent(project.overridden_rate),
    formatDuration(project.active_ms.total),
    thousands(project.holds.total),
    thousands(project.tokens.total),
    placeOf(project, withMachine),
  ]);
  return joinTable(
    table('rrrrrr', [['GOALS', 'VERIFIED', 'OVERRIDDEN', 'TIME', 'STOPS', 'TOKENS', 'PROJECT'], ...rows]),
    paint,
  );
}
