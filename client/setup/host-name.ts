import { badInput } from '../../shared/errors.ts';
import { HOSTS, type Host } from '../../shared/goal/schema.ts';
import { clip, oneLine } from '../../shared/text.ts';

export function hostNamed(name: string): Host {
  const host = HOSTS.find((each) => each === name.toLowerCase());
  if (host) return host;
  throw badInput(`"${clip(oneLine(name), 60)}" is not a host that goald knows. Choose from ${HOSTS.join(', ')}.`);
}
