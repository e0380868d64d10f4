import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { badInput, isGoalError, messageOf, refused } from '../../shared/errors.ts';
import { projectPaths } from '../../shared/project/paths.ts';
import { BUILD } from '../../shared/rpc/protocol.ts';
import { plain } from '../../shared/text.ts';
import { agentOfShell, shellCaller } from '../connection/caller.ts';
import { logInvalidTransition } from '../connection/log.ts';
import { projectOfCommand } from '../connection/project.ts';
import { createPaint } from '../terminal/paint.ts';
import { EXIT, type Io, type Outcome, textFlag } from './command.ts';
import { familyOf, leadingWords, parseCommand, requireCommonFlags } from './parse.ts';
import { COMMANDS } from './table.ts';
import { commandUsage, familyUsage, fullUsage, shortUsage } from './usage.ts';

const said = (text: string): Outcome => ({ text, json: { text } });

async function perform(argv: string[], io: Io): Promise<Outcome> {
  const [first, second] = leadingWords(argv);
  if (first ? first === 'version' : argv.some((word) => /^(--version|-v|-V)$/.test(word))) {
    return said(BUILD.replace(/\+.*/, ''));
  }
  if (!first) requireCommonFlags(argv);
  if (!first || (first === 'help' && !second)) return said(shortUsage());
  if (first === 'help' && second === 'all') return said(fullUsage());
  const words = first === 'help' ? [...argv.toSpliced(argv.indexOf('help'), 1), '--help'] : argv;
  const [verb = '', object] = leadingWords(words);
  const family = object ? [] : familyOf(verb);
  if (family.length > 0 && words.some((word) => /^(--help|-h)$/.test(word)))
    return said(familyUsage([...COMMANDS.filter(({ name }) => name === verb), ...family]));
  const { command, args, flags } = parseCommand('goalctl', words);
  if (flags.help) return said(commandUsage('goalctl', command));

  const { env } = io;
  const folder = resolve(io.cwd, textFlag(flags, 'directory') ?? '.');
  if (flags.directory && statSync(folder, { throwIfNoEntry: false })?.isFile()) {
    throw badInput(`${folder} is not a folder. Give -C the project's folder.`);
  }
  const here = projectOfCommand(folder, env, flags.directory ? {} : agentOfShell(env));
  const runName = textFlag(flags, 'run');
  const pointed =
    runName === undefined
      ? undefined
      : (await import('./runs/pointed.ts')).pointAtRun({ paths: here, env }, command, runName);
  const cwd = pointed?.root ?? folder;
  const paths = pointed ? projectPaths(pointed.root, env) : here;
  const connection = {
    paths,
    env,
    caller: { ...shellCaller(env, cwd, paths.root), has_terminal: io.isTerminal || undefined },
  };
  const isLive = io.isTerminal && !flags.json;
  const confirm = async (question: string) => {
    if (flags.yes) return;
    const advice = `${question}\nThere is no terminal to ask on. Add --yes to confirm.`;
    if (!isLive) await (await import('./cannot-ask.ts')).cannotAsk(connection, command.name, advice);
    await (await import('../terminal/prompts.ts')).confirm(question);
  };
  const run = await command.load();
  const outcome = await run({
    cwd,
    args,
    flags,
    io,
    isLive,
    canAsk: isLive,
    confirm,
    commands: COMMANDS,
    program: pointed ? `goalctl --run ${pointed.id}` : 'goalctl',
    session: textFlag(flags, 'session'),
    connection,
    paint: createPaint(io.hasColour),
  }).catch(async (error) => {
    logInvalidTransition(paths, error);
    if (pointed || !isGoalError(error) || error.remedy?.needs !== 'new_goal') throw error;
    const advice = (await import('./runs/awaiting.ts')).awaitingRunsAdvice(connection);
    throw advice ? refused(`${error.remedy.cause} ${advice}`) : error;
  });
  const news = await pointed?.afterCommand(connection);
  return news ? { ...outcome, text: `${outcome.text}\n${news}` } : outcome;
}

/** Runs `goalctl` and gives its exit code. Results go to stdout, errors to stderr. */
export async function runCli(argv: string[], io: Io): Promise<number> {
  const wantsJson = argv.slice(0, argv.includes('--') ? argv.indexOf('--') : undefined).includes('--json');
  try {
    const { text, json, exit = EXIT.done } = await perform(argv, io);
    if (wantsJson ? json !== undefined : text) io.out(`${wantsJson ? JSON.stringify(json, null, 2) : text}\n`);
    return exit;
  } catch (error) {
    const kind = isGoalError(error) ? error.kind : 'internal';
    if (wantsJson) io.out(`${JSON.stringify({ error: { kind, message: messageOf(error) } }, null, 2)}\n`);
    io.err(`goalctl: ${plain(messageOf(error))}\n`);
    return kind === 'internal' ? EXIT.not_met : EXIT[kind];
  }
}
