import * as clack from '@clack/prompts';
import { refused } from '../../shared/errors.ts';
import { oneLine, plain } from '../../shared/text.ts';
import type { Suggestion } from '../discover/discover.ts';

const cancelled = () => refused('Cancelled. Nothing was changed.');

function answered<Answer>(answer: Answer): Exclude<Answer, symbol> {
  if (clack.isCancel(answer)) throw cancelled();
  return answer as Exclude<Answer, symbol>;
}

/** The question is the last line. What stands above it is shown first. */
export async function confirm(question: string, initialValue = false): Promise<void> {
  const lines = plain(question).split('\n');
  const message = lines.pop() ?? '';
  if (lines.length > 0) clack.log.message(lines.join('\n'));
  if (!answered(await clack.confirm({ message, initialValue }))) throw cancelled();
}

/** What is typed is not shown. */
export const askSecret = async (message: string): Promise<string> => answered(await clack.password({ message })) ?? '';

/** Lets the user tick the checks that were found, and type more. `objection` says why one needs their allowance. */
export async function pickChecks(found: Suggestion[], objection: (command: string) => string | undefined) {
  const picked: Suggestion[] = [];
  let hasAllowed = false;
  if (found.length > 0) {
    const options = found.map((value) => ({
      value,
      label: oneLine(value.command),
      hint: value.report && `reads ${oneLine(value.report)}`,
    }));
    const initialValues = found.filter(({ recommended }) => recommended);
    const message = 'Which checks prove this goal? (space ticks, enter confirms)';
    picked.push(...answered(await clack.multiselect({ message, options, initialValues, required: false })));
  }
  for (;;) {
    const message = picked.length > 0 ? 'Another command that must pass?' : 'A command that must pass?';
    const command = answered(await clack.text({ message, placeholder: 'leave empty to go on' }))?.trim();
    if (!command) return { picked, hasAllowed };
    const why = objection(command);
    const question = `That needs your approval: ${oneLine(why ?? '')}. Allow it?`;
    if (why && !answered(await clack.confirm({ message: question, initialValue: false }))) continue;
    hasAllowed ||= !!why;
    picked.push({ description: command, command, recommended: true });
  }
}

/** The goal is set already, so a cancel leaves it as it is. */
export async function askWholeGoal(failures: string[]): Promise<'yes' | 'new tests' | 'sign-off'> {
  clack.log.message(['Only these checks fail now:', ...failures.map((failure) => `  ${failure}`)].join('\n'));
  const answer = await clack.select({
    message: 'Is making them pass the whole goal?',
    options: [
      { value: 'yes', label: 'Yes' },
      { value: 'new tests', label: 'No: the agent must also add a test that fails without its change' },
      { value: 'sign-off', label: 'No: I will sign the work off' },
    ] as const,
  });
  return clack.isCancel(answer) ? 'yes' : answer;
}
