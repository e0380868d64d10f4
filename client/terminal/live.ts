import logUpdate from 'log-update';
import { fitToScreen } from './fit.ts';

/** A block of text that is redrawn in place. */
export const liveText = {
  draw: (text: string) => logUpdate(fitToScreen(text, process.stdout)),
  clear: () => logUpdate.clear(),
};
