import { data } from '../data-marks.ts';
import type { Goal } from '../schema.ts';
import { bullets, lines } from './layout.ts';

export interface Suggested {
  command: string;
  report?: string;
}

/** Asks the model to turn the user's sentence into a draft. */
export const askForDraft = (objective: string, suggestions: Suggested[]) =>
  lines(
    `The user wants a goal defined. Their objective: ${data(objective, 7_000)}`,
    'Do not start the work yet. Look at the project, ask the user what is unclear, and draft exit criteria and tasks.',
    'Prefer criteria with a command that fails now and passes once the work is done. ' +
      'One with no command needs their sign-off.',
    'For a feature or a bug fix, take the test suite as a check and set new_tests (--new-tests): a new test must then fail without the change.',
    suggestions.length > 0 &&
      `Checks found in this project: ${bullets(
        suggestions.map(({ command, report }) => `${command}${report ? ` (writes ${report})` : ''}`),
        1_200,
      )}`,
    'Then call goald\'s propose_goal tool, or run: goalctl propose "statement" --check "command" --manual "text" --task "text"',
    'Nothing is saved as the goal, or run, until the user approves the draft.',
  );

export const afterProposal = (draft: Goal) =>
  lines(
    `Proposed, and not yet a goal: ${data(draft.statement, 2_100)}`,
    'Only the user can approve it (/goal approve) or drop it (/goal cancel). Tell them so, and stop there.',
  );
