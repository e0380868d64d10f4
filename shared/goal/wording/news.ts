import { oneLine } from '../../text.ts';
import { data } from '../data-marks.ts';

/** What happened while the model was thinking. */
export const news = (action: string, note: string) => `goald, automatic: ${action}. ${data(oneLine(note), 600)}`;

/** The prompt that wakes an idle session. A host may mark it as untrusted, so the user's words come as context. */
export const wakeUp = (why: 'continued' | 'reset') =>
  `goald, automatic: ${why === 'reset' ? 'the usage limit has reset' : 'the user has continued the goal'}. Carry on with the goal.`;

export const wrapUp = (spent: string) =>
  `${spent}. Start nothing new: leave the files in a working state, record what is left (goalctl note), and stop.`;
