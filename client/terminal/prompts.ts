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
