import { data } from '../data-marks.ts';
import type { Goal } from '../schema.ts';
import { CALL_A_HUMAN } from './parts.ts';

/** The user's commands that `/goal` does not offer. */
const TERMINAL_ONLY = /^(edit|runs?|dashboard|init|uninstall|mcp|phone|service)\b/;

export function userOnly(verb: string): string {
  const inHost = TERMINAL_ONLY.test(verb) ? '' : `type \`/goal ${verb}\` here or `;
  return (
    `Only the user can do that while a goal is live: they can ${inHost}run \`goalctl ${verb}\` ` +
    'in their own terminal. You can keep working, or ask for them with: goalctl block "why"'
  );
}

export const guarded = (what: string) =>
  `goald refused this: ${what} is the user's to change while a goal is live (goalctl edit, /goal pause). ` +
  'If the goal is wrong or cannot be met, run: goalctl block "why"';

export const waitForCheck = (command: string) =>
  `goald is running ${data(command, 200)}, which this call could disturb. Nothing was done. Make the same call again.`;

export const hostGoalRefusal = (goal: Goal) =>
  `goald's goal is not proven yet: ${data(goal.statement, 1_000)} Keep working; its checks decide. ${CALL_A_HUMAN}`;
