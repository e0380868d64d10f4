import { badInput } from '../../../shared/goal/errors.ts';
import { HOSTS, type Host } from '../../../shared/goal/schema.ts';
import { clip, oneLine } from '../../../shared/goal/text.ts';
import type { HostSetup } from '../host-setup.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';
import { pi } from './pi.ts';

export const HOST_SETUPS: Record<Host, HostSetup> = { claude, codex, gemini, pi, opencode };

export function hostNamed(name: string): Host {
  const host = HOSTS.find((each) => each === name.toLowerCase());
  if (host) return host;
  throw badInput(`"${clip(oneLine(name), 60)}" is not a host that goald knows. Choose from ${HOSTS.join(', ')}.`);
}
