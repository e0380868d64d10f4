import { badInput, isGoalError, messageOf } from '../../shared/errors.ts';
import { plain } from '../../shared/text.ts';
import { logInvalidTransition } from '../connection/log.ts';
import { connectionOf, type HostSession } from '../connection/session.ts';
import { readStatus } from '../connection/status.ts';
import { NO_PAINT } from '../terminal/paint.ts';
import { statusText } from '../terminal/status-view.ts';
import { type Context, textFlag } from './command.ts';
import { parseCommand } from './parse.ts';
import { slashArguments } from './slash-line.ts';
import { COMMANDS } from './table.ts';
import { commandUsage, SLASH_USAGE } from './usage.ts';

export interface SlashAnswer {
  /** For the user. */
  text: string;
  /** For the model. Without it, no turn should start. */
  prompt?: string;
  failed?: boolean;
}

const MAX_LINE = 20_000;

/** The first words of the commands that can be typed after `/goal`. */
const SLASH_VERBS = new Set(COMMANDS.flatMap(({ name, terminalOnly }) => (terminalOnly ? [] : name.split(' ', 1))));

/** An error as a host shows it: each `goalctl` command that it names becomes `/goal`, if it can be typed there. */
export function slashFailure(error: unknown): SlashAnswer {
  const message = plain(messageOf(error));
  // A fault in reaching the daemon is one to look into from a terminal.
  if (isGoalError(error) && error.kind === 'no_daemon') return { text: message, failed: true };
  const text = message
    .replace(/`goalctl (\w+)/g, (mention, verb) => (SLASH_VERBS.has(verb) ? `\`/goal ${verb}` : mention))
    // Some messages offer both forms, which now read the same.
    .replace(/(`\/goal \w+`) or \1/g, '$1');
  return { text, failed: true };
}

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
  if (command.terminalOnly || flags.directory || flags.run || flags.watch) {
    const text = `Run \`goalctl ${command.name}\` in a terminal for that. For a new goal, use \`/goal set …\`.`;
    return { text, failed: true };
  }
  const run = await command.load();
  const context = {
    ...view,
    commands: COMMANDS,
    connection: /^(set|import)$/.test(command.name)
      ? connectionOf(session, 'slash', { isForNewGoal: true })
      : connection,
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
    const reply = await answer(session, line, ask);
    return { ...reply, text: plain(reply.text) };
  } catch (error) {
    if (isGoalError(error) && error.transition) logInvalidTransition(connectionOf(session, 'slash').paths, error);
    return slashFailure(error);
  }
}
