import { execFile } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { isAlive } from '../../support/scratch.ts';
import type { LiveSession } from './driver.ts';

const WAIT_MS = 60_000;
const COLUMNS = 120;
/** Codex takes an Enter that follows other keys within 120 ms for part of a paste. */
const PASTE_MS = 200;
/** A program that shows nothing of a key for this long has dropped it. */
const DROPPED_MS = 3_000;
let terminals = 0;

const withoutSpaces = (text: string) => text.replaceAll(' ', '');

const shows = (screen: string, wanted: string | RegExp) =>
  typeof wanted === 'string' ? screen.includes(wanted) : wanted.test(screen);

/** Runs a program in a tmux server of its own, until the test ends. Use `world.terminal`. */
export async function openTerminal(command: string[], place: { base: string; cwd: string; env: NodeJS.ProcessEnv }) {
  const { base, cwd, env } = place;
  const server = ['-u', '-f', '/dev/null', '-S', `${base}/tmux-${++terminals}`];
  const tmux = async (...args: string[]) =>
    (await promisify(execFile)('tmux', [...server, ...args], { cwd, env })).stdout;
  const options = ['set', '-g', 'remain-on-exit', 'on', ';', 'set', '-s', 'escape-time', '0', ';'];
  await tmux('start-server', ';', ...options, 'new-session', '-d', '-x', `${COLUMNS}`, '-y', '60', 'env', ...command);
  const pid = Number(await tmux('display-message', '-p', '#{pane_pid}'));
  onTestFinished(async () => {
    await tmux('kill-server').catch(() => {});
    // It may still save its history. One that ignores the hang-up is ended with the rest of its world.
    for (const deadline = Date.now() + 2_000; isAlive(pid) && Date.now() < deadline; ) await delay(20);
  });

  const screen = async () => (await tmux('capture-pane', '-p', '-J')).trimEnd();

  /** With the row above if the line has wrapped, and without spaces, since a row loses those at its end. */
  async function cursorLine(): Promise<string> {
    const [row, ...rows] = (await tmux('display-message', '-p', '#{cursor_y}', ';', 'capture-pane', '-p')).split('\n');
    const [above, own] = [rows[Number(row) - 1] ?? '', rows[Number(row)] ?? ''];
    return withoutSpaces(above.length >= COLUMNS - 1 ? above + own : own);
  }

  async function waitUntil(
    holds: (screen: string) => boolean | Promise<boolean>,
    what = String(holds),
  ): Promise<string> {
    for (const deadline = Date.now() + WAIT_MS; ; await delay(100)) {
      const seen = await screen();
      if (await holds(seen)) return seen;
      if (Date.now() > deadline) throw new Error(`The screen never showed ${what}:\n${seen}`);
    }
  }

  const press = async (...keys: string[]) => void (await tmux('send-keys', ...keys));
  const type = (text: string) => press('-l', '--', text);
  return {
    screen,
    /** The screen, and all that has scrolled off it. */
    scrollback: async () => (await tmux('capture-pane', '-p', '-J', '-S', '-')).trimEnd(),
    hasRung: async () => (await tmux('display-message', '-p', '#{window_bell_flag}')).trim() === '1',
    waitUntil,
    waitFor: (wanted: string | RegExp) => waitUntil((seen) => shows(seen, wanted), String(wanted)),
    /** Takes tmux's names for keys: Enter, Escape, Down, C-c. */
    press,
    /** For Codex's start-up dialogs, which drop the keys that arrive just after they are drawn. */
    async pressUntilTaken(key: string) {
      const before = await screen();
      let pressedAt = 0;
      await waitUntil(async (seen) => {
        if (pressedAt > 0 && seen !== before) return true;
        if (Date.now() - pressedAt < DROPPED_MS) return false;
        await press(key);
        pressedAt = Date.now();
        return false;
      }, `an answer to ${key}`);
    },
    type,
    /**
     * Enter is pressed only once the text is drawn, since within a burst of keys it counts as pasted. The text is looked
     * for at the cursor, because an earlier message or a hint may show the same words.
     */
    async enter(text: string) {
      await type(text);
      const end = withoutSpaces(text.slice(-20));
      await waitUntil(async () => (await cursorLine()).includes(end), `${text} at the cursor`);
      await delay(PASTE_MS);
      await press('Enter');
    },
  };
}

type Terminal = Awaited<ReturnType<typeof openTerminal>>;

/** A host's session in a terminal. `interrupted` is what the host shows once it has taken an Escape. */
export const sessionIn = (terminal: Terminal, interrupted: string | RegExp): LiveSession => ({
  send: terminal.enter,
  async interrupt() {
    await terminal.press('Escape');
    await terminal.waitFor(interrupted);
  },
});
