import { resolve } from 'node:path';
import { type PipelineNode, parse } from 'unbash';
import { checksOf } from '../goal/queries.ts';
import type { Criterion, Goal } from '../goal/schema.ts';
import { isReadOnly } from './line.ts';
import { shellWord } from './quote.ts';
import { planCommand } from './steps.ts';

/** The project's root, and the folder in which a shell line starts. */
export interface Folders {
  root: string;
  cwd: string;
}

/** Two commands with one key run the same programs in the same folders. A command that needs a shell has none. */
function keyOf(command: string, folder: string): string | undefined {
  const steps = planCommand(command);
  if (!steps || steps.some(({ negated }) => negated)) return undefined;
  return JSON.stringify(steps.map((step) => ({ ...step, cwd: resolve(folder, step.cwd) })));
}

/** The check that the command is, word for word. A final check waits for the others, and a server changes the run. */
export function checkThatIs(command: string, goal: Goal, { root, cwd }: Folders): Criterion | undefined {
  const key = keyOf(command, cwd);
  const isIt = ({ verify_command, cwd: folder, final, serve }: Criterion) =>
    !final && !serve && keyOf(verify_command ?? '', resolve(root, folder)) === key;
  return key ? checksOf(goal).find(isIt) : undefined;
}

const isCd = (node: PipelineNode) => node.type === 'Command' && node.name?.value === 'cd';

/**
 * The line with `goalctl check --only` in place of the check that it runs. Before the check it may only change folder,
 * and after it only read, as `| tail` does.
 */
export function rewriteCheckIn(
  line: string,
  goal: Goal,
  folders: Folders,
): { check: Criterion; line: string } | undefined {
  const [statement] = parse(line).commands;
  if (!statement || statement.background) return undefined;
  const chain = statement.command.type === 'AndOr' ? statement.command.commands : [statement.command];
  const first = chain.find((node) => !isCd(node));
  if (!first) return undefined;
  for (const node of chain.slice(chain.indexOf(first))) {
    // The shell must keep its own `cd`, and a pipe after the last of several steps takes only that step's output.
    if (isCd(node) || (node.type === 'Pipeline' && node !== first)) return undefined;
    const { end } = (node.type === 'Pipeline' && node.commands[0]) || node;
    const check = checkThatIs(line.slice(0, end), goal, folders);
    if (!check) continue;
    const [, command = '', redirect = ''] = /^(.*?)(\s+2>&1)?$/s.exec(line.slice(first.pos, end)) ?? [];
    const rewritten = `${line.slice(0, first.pos)}goalctl check --only ${shellWord(command)}${redirect}${line.slice(end)}`;
    if (!command.includes('>&') && isReadOnly(rewritten)) return { check, line: rewritten };
  }
  return undefined;
}
