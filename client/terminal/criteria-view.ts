import { awaitsAnswer, newTestsAnswer, newTestsOf, WITHOUT_THE_CHANGE } from '../../shared/goal/new-tests.ts';
import { isManual } from '../../shared/goal/queries.ts';
import type { CheckResult, Criterion, Goal } from '../../shared/goal/schema.ts';
import type { Status } from '../../shared/rpc/methods.ts';
import { oneLine, plain, showCommand } from '../../shared/text.ts';
import type { Paint, Style } from './paint.ts';

function resultLabel(
  goal: Goal,
  criterion: Criterion,
  { checking, queued }: Pick<Status, 'checking' | 'queued'>,
): [Style, string] {
  const { id, result, claim, sign_off, status, verify_command } = criterion;
  if (sign_off) return ['green', `signed off by ${sign_off.by}`];
  if (isManual(criterion)) {
    const why = criterion.new_test ? `; ${result?.reason}` : '';
    return claim ? ['yellow', `claimed, awaiting your sign-off${why}`] : ['dim', `manual, not claimed yet${why}`];
  }
  if (checking.includes(id)) return ['cyan', 'running…'];
  if (queued.includes(id)) return ['dim', 'queued'];
  if (awaitsAnswer(goal, criterion)) return ['dim', 'asked once the checks pass'];
  if (!result) return ['dim', criterion.final ? 'runs once all else passes' : 'not checked yet'];
  if (result.kind === 'unknown') return ['yellow', `could not check: ${result.reason}`];
  if (result.kind === 'met' && result.excused && status !== 'met') {
    return ['yellow', 'tests fail, and goald has yet to see whether they did at the start'];
  }
  if (result.kind === 'unmet') return ['red', `${status === 'failed' ? 'regressed: ' : ''}${result.reason}`];
  return [
    'green',
    verify_command || criterion.new_test || result.reason === 'observed'
      ? result.reason
      : `${result.reason} (observed)`,
  ];
}

function howChecked({
  description,
  verify_command,
  verify_pattern,
  verify_report,
  verify_expect,
  cwd,
  serve,
  ready,
}: Criterion): string {
  const parts = [
    verify_command !== description && verify_command && `$ ${showCommand(verify_command)}`,
    cwd && verify_command && `in ${cwd}`,
    verify_pattern && `match ${verify_pattern}`,
    verify_report && `report ${verify_report}`,
    verify_expect && `expect ${verify_expect}`,
    serve && `serve ${showCommand(serve)}`,
    ready && `ready at ${ready}`,
  ];
  return oneLine(parts.filter(Boolean).join(' · '));
}

export function criteriaLines(goal: Goal, round: Pick<Status, 'checking' | 'queued'>, paint: Paint): string[] {
  return goal.criteria.flatMap((criterion) => {
    const [style, text] = resultLabel(goal, criterion, round);
    const box = criterion.status === 'met' ? paint('green', '[x]') : '[ ]';
    const how = howChecked(criterion);
    const id = paint('dim', `(${criterion.id})`);
    const line = `  ${box} ${oneLine(criterion.description)} ${id}  ${paint(style, oneLine(text))}`;
    return how ? [line, `      ${paint('dim', how)}`] : [line];
  });
}

/** Each new test with what became of it on the starting source, and why none shows the work, if none does. */
export function newTestLines(goal: Goal): string[] {
  const tests = newTestsOf(goal).map(({ path, name, line, without }) =>
    oneLine(`${path}:${line} ${name && `"${name}"`} ${WITHOUT_THE_CHANGE[without]}`),
  );
  const answer = newTestsAnswer(goal);
  return answer && answer.outcome !== 'shown' ? [...tests, oneLine(answer.reason)] : tests;
}

interface WithOutput {
  id: string;
  result: Pick<CheckResult, 'kind' | 'excerpt' | 'log'> | null;
}

/** The telling lines of each failure, once for each command. */
export function failureLines(goal: { criteria: WithOutput[] }, paint: Paint): string[] {
  const seen = new Set<string>();
  return goal.criteria.flatMap(({ id, result }) => {
    if (!result?.excerpt || result.kind === 'met' || seen.has(result.excerpt)) return [];
    seen.add(result.excerpt);
    const excerpt = plain(result.excerpt)
      .split('\n')
      .map((line) => `  ${line}`);
    return [
      '',
      paint('bold', `Output of ${id}`),
      ...excerpt,
      ...(result.log ? [paint('dim', `  Full log: ${result.log}`)] : []),
    ];
  });
}
