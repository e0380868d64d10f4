import { closeSync, constants, openSync, writeSync } from 'node:fs';

/** One byte that moves no cursor, so it cannot disturb the screen. */
export function ring(): void {
  try {
    const terminal = openSync('/dev/tty', constants.O_WRONLY | constants.O_NONBLOCK);
    writeSync(terminal, '\u0007');
    closeSync(terminal);
  } catch {
    // There is no terminal.
  }
}
