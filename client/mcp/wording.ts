import { data } from '../../shared/goal/data-marks.ts';

/** Hosts that defer tools show the model only this, so it names them. */
export const instructions = (tools: string[]) =>
  `goald holds you to the user's goal until its checks pass. ` +
  `Its tools also work where a sandbox blocks goalctl: ${tools.join(', ')}. ` +
  'Only the user approves, changes or ends a goal.';

export const AFTER_CANCEL =
  'The user cancelled the draft, and no goal was set. Do not start on it, or propose it again.';

export const afterEdit = (changes: string) =>
  changes
    ? `The user wants the draft changed: ${data(changes, 4_000)}\n` +
      `Revise it, and call propose_goal again. Do not start the work.`
    : 'The user wants the draft changed. ' +
      'Ask them how, and say that they can also run `goalctl edit --draft` ' +
      'and then /goal approve. Do not start the work.';
