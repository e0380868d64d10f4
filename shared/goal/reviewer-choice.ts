import * as z from 'zod';
import { HOSTS, type Host } from './schema.ts';

const CHOICE = new RegExp(`^(off|auto|(${HOSTS.join('|')})(:\\w[\\w.:/@\\[\\]-]{0,199})?)$`);

/** What `--reviewer` and the user's `reviewer` setting take. */
export const reviewerChoice = z
  .string()
  .overwrite((value) => value.trim().replace(/^[^:]*/, (host) => host.toLowerCase()))
  .regex(CHOICE, `Give off, auto, or a host with an optional model, as in claude:sonnet. Hosts: ${HOSTS.join(', ')}.`)
  .describe("off, HOST[:MODEL], or auto for the worker's own");

/** The host and model that a choice names, if it names a host. A model's name may hold colons. */
export function hostOfChoice(choice: string | null): { host: Host; model?: string } | undefined {
  const [, , host, model] = CHOICE.exec(choice ?? '') ?? [];
  return host ? { host: host as Host, model: model?.slice(1) } : undefined;
}
