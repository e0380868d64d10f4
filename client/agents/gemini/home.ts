import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';

/** A run has its own settings and sessions. */
const NOT_LINKED = /^(settings\.json.*|projects\.json.*|tmp|history)$/;

function link(target: string, path: string): void {
  rmSync(path, { force: true, recursive: true });
  if (existsSync(target)) symlinkSync(target, path);
}

/**
 * Gemini CLI takes settings from no flag, only from its home. So a run gets a home of its own, in which the user's
 * login, instructions and extensions are links.
 */
export function makeHome(home: string, userFolder: string): void {
  mkdirSync(`${home}/.gemini`, { recursive: true });
  const names = existsSync(userFolder) ? readdirSync(userFolder).filter((name) => !NOT_LINKED.test(name)) : [];
  for (const name of names) link(`${userFolder}/${name}`, `${home}/.gemini/${name}`);
  for (const name of ['.env', '.agents']) link(`${dirname(userFolder)}/${name}`, `${home}/${name}`);
}
