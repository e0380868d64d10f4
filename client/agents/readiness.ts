import { messageOf } from '../../shared/errors.ts';
import type { Host } from '../../shared/goal/schema.ts';
import type { Env } from '../../shared/project/paths.ts';
import { HOST_SETUPS } from '../setup/hosts/index.ts';
import { findOnPath } from '../setup/install-target.ts';
import { AGENTS } from './agents.ts';
import type { HostReadiness } from './turn.ts';

export const installedHosts = (env: Env): Host[] =>
  (Object.keys(AGENTS) as Host[]).filter((host) => findOnPath(AGENTS[host].program, env));

export const notInstalled = (host: Host): string =>
  `\`${AGENTS[host].program}\` is not on the PATH. Install ${HOST_SETUPS[host].title}, or name another host with --host.`;

const unusable = (problem: string): HostReadiness => ({
  problem,
  signIn: 'unknown',
  sandbox: { isAvailable: false, description: 'unknown' },
  reportsDollars: false,
});

/** Whether a run could start on the host, and on which terms. No model is asked. */
export async function checkHost(host: Host, env: Env): Promise<HostReadiness> {
  if (!installedHosts(env).includes(host)) return unusable(notInstalled(host));
  const { program, checkReadiness } = AGENTS[host];
  return checkReadiness(env).catch((error) =>
    unusable(`${messageOf(error).replace(/\.$/, '')}. See that \`${program}\` starts, and update it if it is old.`),
  );
}
