import { checksOf, definitionOf } from '../../../shared/goal/queries.ts';
import type { RunPlan } from '../../../shared/runs/run.ts';
import { oneLine } from '../../../shared/text.ts';
import { call } from '../../connection/client.ts';
import type { Context } from '../command.ts';

/**
 * Runs the checks that several tickets share on their base, and says which fail. Mending such a check would prove every
 * one of those tickets, whatever they ask for.
 */
export async function describeFailingBase(
  { connection, io, paint }: Context,
  plans: RunPlan[],
): Promise<string | undefined> {
  // Under --no-new-failures, mending what fails there is not asked for.
  const goals = plans.flatMap(({ terms }) => (terms && !terms.no_new_failures ? terms : []));
  const commands = goals.flatMap(checksOf).filter(({ verify_command, final }) => verify_command && !final);
  const definitions = commands.map(definitionOf);
  const shared = commands.filter((_check, index) => {
    const definition = definitions[index] ?? '';
    return definitions.indexOf(definition) === index && definitions.lastIndexOf(definition) > index;
  });
  const [first] = goals;
  if (!first || shared.length === 0) return undefined;
  io?.err(`${paint('dim', 'Running the checks on the starting commit…')}\n`);
  const found_setup = [...new Set(goals.flatMap((goal) => goal.found_setup))];
  const goal = { ...first, found_setup, criteria: shared.map((check, index) => ({ ...check, id: `c${index + 1}` })) };
  const params = { goal, rev: plans[0]?.base ?? 'HEAD', env: connection.env };
  const { passed, criteria } = await call(connection, 'run.check_base', params);
  if (passed) return undefined;
  const failing = criteria.filter(({ result }) => result?.kind !== 'met');
  return [
    'These checks already fail on the base:',
    ...failing.map(({ description, result }) => `  ${oneLine(`${description}: ${result?.reason}`)}`),
    'One unrelated fix could prove every ticket. Mend the base first, or give --no-new-failures with --new-tests.',
  ].join('\n');
}
