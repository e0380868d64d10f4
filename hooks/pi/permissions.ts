import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readSettings, STUB_FILE, userFolder } from '../../client/setup/hosts/pi.ts';
import { hasOwnGoalctl } from '../permissions.ts';
import type { Surroundings } from './link.ts';

// In Pi, permission rules and sandboxes are extensions. One that is loaded after goald would see only the rewritten
// command, and Pi does not say which are loaded. So goald looks wherever Pi finds them.

/** Each of these loads extensions, or can put the shell in a sandbox. */
const SETTINGS = ['extensions', 'packages', 'shellPath', 'shellCommandPrefix'];

const filesIn = (folder: string) => (existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []);

/** Whether nothing but goald has a say in the agent's commands. Throws if Pi's settings are unreadable. */
export async function mayRewrite({ env, commandLine }: Surroundings, cwd: string): Promise<boolean> {
  const [program = '', ...args] = commandLine;
  // A program that embeds Pi can hand it extensions that are in no file.
  if (!/^pi(-rpc)?$/.test(program) || args.some((word) => /^(-e|--extension)\b/.test(word))) return false;
  const addsNothing = (folder: string) => {
    const settings = readSettings(folder);
    return (
      SETTINGS.every((key) => [settings[key] ?? []].flat().length === 0) &&
      filesIn(join(folder, 'extensions')).every((file) => file === join(cwd, STUB_FILE))
    );
  };
  return hasOwnGoalctl(env) && [userFolder(env), join(cwd, '.pi')].every(addsNothing);
}
