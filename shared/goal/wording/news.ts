import { oneLine } from '../../text.ts';
import { data } from '../data-marks.ts';

/** What happened while the model was thinking. */
export const news = (action: string, note: string) => `goald, automatic: ${action}. ${data(oneLine(note), 600)}`;

export const wrapUp = (spent: string) =>
  `${spent}. Start nothing new: leave the files in a working state, record what is left (goalctl note), and stop.`;
