import { STUB_FILE } from '../../client/setup/hosts/opencode.ts';
import { hasOwnGoalctl, matchesWhole, patternNames } from '../permissions.ts';
import type { Config, Rule } from './api.ts';
import type { Session } from './session.ts';

/** The last rule that matches decides, and with none OpenCode asks. So only a rule for all commands allows for sure. */
export function rulesAllow(all: Rule[], lines: string[]): boolean {
  const isGeneral = ({ pattern }: Rule) => pattern === '*';
  const rules = all.filter(({ permission }) => matchesWhole(permission, 'bash'));
  const general = rules.findLastIndex(isGeneral);
  const objects = ({ action, pattern }: Rule) =>
    action !== 'allow' && lines.some((line) => patternNames(pattern, line));
  return general >= 0 && !rules.slice(general).some(objects);
}

/** A later plugin would see only the rewritten command, and a shell of the user's own may be a sandbox. */
const hasLastSay = ({ plugin = [], shell }: Config) => !shell && String(plugin.at(-1)).endsWith(`/${STUB_FILE}`);

/** Whether the agent's line and the rewritten one both run without a question, in OpenCode's own shell. */
export async function mayRewrite({ host, identity, turn }: Session, config: Config, lines: string[]): Promise<boolean> {
  if (!hasOwnGoalctl(host.env) || !hasLastSay(config)) return false;
  const { app, session, tool } = host.client;
  const [agents, info, tools] = await Promise.all([
    app.agents(),
    session.get({ path: { id: identity.id }, throwOnError: true }),
    tool.ids(),
  ]);
  const agent = agents.data?.find(({ name }) => name === turn.agent);
  // A tool of the user's that replaces the shell is listed beside it.
  const isOwnShell = tools.data?.filter((id) => id === 'bash').length === 1;
  return !!agent && isOwnShell && rulesAllow([...agent.permission, ...(info.data?.permission ?? [])], lines);
}
