import type { Result } from '../../shared/rpc/methods.ts';
import { oneLine, shortCommit } from '../../shared/text.ts';
import { call } from '../connection/client.ts';
import { failureLines } from '../terminal/criteria-view.ts';
import type { Paint } from '../terminal/paint.ts';
import { EXIT, type Run } from './command.ts';

function criterionLine(
  { id, description, final, result }: Result<'goal.verify'>['criteria'][number],
  paint: Paint,
): string {
  const line = (box: string, label: string) => `  ${box} ${oneLine(description)} ${paint('dim', `(${id})`)}  ${label}`;
  if (!result)
    return line('[-]', paint('dim', final ? 'not run, since another check fails' : 'not verified: it has no command'));
  const reason = oneLine(result.reason);
  if (result.kind === 'met') return line(paint('green', '[x]'), paint('green', reason));
  return line('[ ]', result.kind === 'unmet' ? paint('red', reason) : paint('yellow', `could not check: ${reason}`));
}

export const verify: Run = async ({ connection, session, args: [rev = 'HEAD'], paint, io, isLive }) => {
  if (isLive) io?.err(`${paint('dim', `Running the checks in a clean checkout of ${oneLine(rev)}…`)}\n`);
  const verification = await call(connection, 'goal.verify', { rev, session }, { signal: io?.signal });
  const { commit, passed, criteria, has_uncommitted_changes } = verification;
  const verdict = passed ? paint('green', 'The checks pass') : paint('red', 'The checks do not pass');
  const lines = [
    `${verdict} in a clean checkout of ${shortCommit(commit)}.`,
    ...criteria.map((criterion) => criterionLine(criterion, paint)),
    ...failureLines({ criteria }, paint),
    ...(has_uncommitted_changes ? ['', paint('yellow', 'Your uncommitted changes were not part of it.')] : []),
  ];
  return { text: lines.join('\n'), json: verification, exit: passed ? EXIT.done : EXIT.not_met };
};
