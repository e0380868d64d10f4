import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { badInput, refused } from '../../../shared/errors.ts';
import { Git } from '../../../shared/git-command.ts';
import { HOSTS } from '../../../shared/goal/schema.ts';
import { readUserConfig } from '../../../shared/project/read-user-config.ts';
import type { RunAgent } from '../../../shared/runs/run.ts';
import { shellWord } from '../../../shared/shell/quote.ts';
import { oneLine, showCommand } from '../../../shared/text.ts';
import { hostNamed } from '../../setup/host-name.ts';
import { type Context, textFlag } from '../command.ts';
import { noDollars } from './limits.ts';

export interface ChosenAgent {
  agent: RunAgent;
  /** For the approval: who works, who pays, and how it is confined. */
  lines: string[];
}

/** The command starts in the worktree, where a relative path finds only what the starting commit holds. */
async function withProgramFound({ cwd, connection }: Context, command: string, base: string): Promise<string> {
  const program = /^[\w.-]+\/[\w./-]+(?=\s|$)/.exec(command)?.[0];
  if (!program || !existsSync(resolve(cwd, program))) return command;
  const git = new Git(connection.paths.root, connection.env);
  const isCommitted = (await git.line(['cat-file', '-e', `${base}:./${program}`])) !== undefined;
  return isCommitted ? command : shellWord(resolve(cwd, program)) + command.slice(program.length);
}

function commandAgent({ flags }: Context, command: string): ChosenAgent {
  if (!command.trim()) throw badInput('--agent needs a command that reads a prompt on stdin.');
  const other = ['host', 'model'].find((name) => name in flags);
  if (other) throw badInput(`--${other} is for a host, and --agent takes the place of one. Give one or the other.`);
  if ('max-cost' in flags) throw noDollars('--agent');
  const confinement = 'Confined: no. It is your own command, and runs with all of your rights and variables.';
  return { agent: { command }, lines: [`Agent: ${showCommand(command)}`, confinement] };
}

/** The agent that the flags ask for, once it is known that it can start. */
export async function chooseAgent(context: Context, base: string): Promise<ChosenAgent> {
  const { flags, connection } = context;
  const command = textFlag(flags, 'agent');
  if (command !== undefined) return commandAgent(context, await withProgramFound(context, command, base));
  const { checkHost, installedHosts } = await import('../../agents/readiness.ts');
  const named = textFlag(flags, 'host');
  const host = named === undefined ? installedHosts(connection.env)[0] : hostNamed(named);
  if (!host)
    throw refused(
      `No agent is on the PATH. Install one of ${HOSTS.join(', ')}, and sign in to it. Or give your own command with --agent CMD.`,
    );
  const { problem, signIn, sandbox, reportsDollars } = await checkHost(host, connection.env);
  if (problem) throw refused(problem);
  if ('max-cost' in flags && !reportsDollars) throw noDollars(host);
  const is_confined = !flags.unconfined && !readUserConfig(connection.paths.userConfig).unconfined;
  const description = sandbox.description.replace(/\.$/, '');
  if (is_confined && !sandbox.isAvailable) {
    throw refused(`${host} cannot be confined: ${description}. With --unconfined it works with all of your rights.`);
  }
  const model = textFlag(flags, 'model');
  return {
    agent: { host, model, is_confined },
    lines: [
      `Agent: ${host}${model ? `, with ${oneLine(model)}` : ''}`,
      `Who pays: ${signIn}`,
      `Confined: ${is_confined ? description : 'no. It can change any file of yours, and reach the network'}.`,
    ],
  };
}
