import { spawnSync } from 'node:child_process';
import logUpdate from 'log-update';
import { fitToScreen } from './fit.ts';

/** A job in the background that changed the terminal would be stopped. */
const IS_IN_FOREGROUND = 'set -- $(ps -o pgid= -o tpgid= -p $$) && [ -n "$1" ] && [ "$1" = "$2" ]';

let isEchoOff = false;

/**
 * An echoed Enter moves the cursor, and the next redraw then leaves a line behind. Raw mode would also end the echo, but
 * takes Ctrl-Z and what is typed ahead. Node restores the terminal when it exits.
 */
function turnEchoOff(): void {
  if (isEchoOff || !process.stdin.isTTY) return;
  isEchoOff = true;
  spawnSync('/bin/sh', ['-c', `${IS_IN_FOREGROUND} && stty -echo`], { stdio: ['inherit', 'ignore', 'ignore'] });
}

/** A block of text that is redrawn in place. */
export const liveText = {
  draw(text: string): void {
    turnEchoOff();
    logUpdate(fitToScreen(text, process.stdout));
  },
  clear: () => logUpdate.clear(),
};
