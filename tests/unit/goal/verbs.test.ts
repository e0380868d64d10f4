import { expect, test } from 'vitest';
import { COMMANDS } from '../../../client/commands/table.ts';
import { userOnly } from '../../../shared/goal/wording/refusals.ts';
import { methods } from '../../../shared/rpc/methods.ts';
import { AGENT_VERBS, COMMANDS_WITHOUT_METHOD, userVerbIn } from '../../../shared/rpc/verbs.ts';

const names = COMMANDS.flatMap(({ name, aliases = [] }) => [name, ...aliases]);

test("every command is the user's, the agent's or the host's to ask about, and only one of those", () => {
  const owners = (name: string) =>
    [
      userVerbIn(name.split(' ')),
      AGENT_VERBS.includes(name.split(' ')[0]),
      COMMANDS_WITHOUT_METHOD.ask.includes(name),
    ].filter(Boolean);
  expect(names.filter((name) => owners(name).length !== 1)).toEqual([]);
});

test('every method that is closed to the agent names a real command', () => {
  const closed = Object.values(methods).filter(({ access }) => access !== 'anyone');
  expect(closed.filter(({ verb }) => !names.includes(verb))).toEqual([]);
});

test("an agent's refusal names /goal only for the commands that /goal offers", () => {
  for (const { name, terminalOnly } of COMMANDS) {
    const verb = userVerbIn(name.split(' '));
    if (verb) expect([name, userOnly(verb).includes('/goal')]).toEqual([name, !terminalOnly]);
  }
});

test("init pre-approves only the commands for the agent's own work", () => {
  expect(AGENT_VERBS.toSorted().join(' ')).toBe('block check claim note propose receipt review snooze status task');
});
