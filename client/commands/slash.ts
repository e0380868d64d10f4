import { badInput, messageOf } from '../../shared/errors.ts';
import { plain } from '../../shared/text.ts';
import { connectionOf, type HostSession } from '../connection/session.ts';
import { readStatus } from '../connection/status.ts';
import { NO_PAINT } from '../terminal/paint.ts';
import { statusText } from '../terminal/status-view.ts';
import { type Context, textFlag } from './command.ts';
import { parseCommand } from './parse.ts';
import { slashArguments } from './slash-line.ts';
import { commandUsage, SLASH_USAGE } from './usage.ts';

export interface SlashAnswer {
  /** For the user. */
  text: string;
  /** For the model. Without it, no turn should start. */
  prompt?: string;
  failed?: boolean;
}

const MAX_LINE = 20_000;

/** Errors name the next step as a terminal command. Most of those can be typed here too. */
const inHostWords = (message: string) =>
  message
    .replace(/`goalctl \w+` or (?=`\/goal)/, '')
    .replace(/`goalctl (?!logs|daemon|edit|doctor|\w+` in)/g, '`/goal ');

async function answer(session: HostSession, line: string, ask?: Context['confirm']): Promise<SlashAnswer> {
  const connection = connectionOf(session, 'slash');
  const view = { paint: NO_PAINT, program: '/goal' };
  if (line.length > MAX_LINE) {
    throw badInput(`That is over ${MAX_LINE} characters. Put it in a file, and use \`/goal import\`.`);
  }
  if (/^\s*(help|--help)\s*$/i.test(line)) return { text: SLASH_USAGE };
  if (!line.trim()) {
    const status = await readStatus(connection, undefined, { sweep: true });
    return { text: status.goal || status.draft ? await statusText(status, view) : `No goal is set.\n${SLASH_USAGE}` };
  }
  const { command, args, flags } = parseCommand('/goal', slashArguments(line, session.id));
  if (flags.help) return { text: commandUsage('/goal', command) };
  if (command.terminalOnly || flags.directory || flags.watch) {
    throw badInput(`Run \`goalctl ${command.name}\` in a terminal for that. For a new goal, use \`/goal set …\`.`);
  }
  const run = await command.load();
  const context = {
    ...view,
    connection,
    cwd: session.cwd,
    args,
    flags,
    session: textFlag(flags, 'session'),
    isLive: false,
  };
  const { text, json, prompt } = await run({
    ...context,
    canAsk: !!ask,
    confirm: ask && !flags.yes ? ask : async () => {},
  });
  return { text: flags.json ? JSON.stringify(json) : text, prompt };
}

/** Runs what the user typed after `/goal`. Typing it is the confirmation, unless the host can ask. Never rejects. */
export async function runSlash(session: HostSession, line: string, ask?: Context['confirm']): Promise<SlashAnswer> {
  try {
    const { text, prompt } = await answer(session, line, ask);
    return { text: plain(text), prompt };
  } catch (error) {
    return {
      text: inHostWords(plain(messageOf(error))),
      failed: true,
    };
  }
}
