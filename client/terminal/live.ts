import logUpdate from 'log-update';

/** A block of text that is redrawn in place. */
export const liveText = { draw: (text: string) => logUpdate(text), clear: () => logUpdate.clear() };
