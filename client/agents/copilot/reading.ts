import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { copilotFolder } from '../../../shared/hosts/copilot-files.ts';
import { readJsonc } from '../../setup/host-parts.ts';
import type { Launch, ReadingSession } from '../agent.ts';
import { commonLaunch } from './launch.ts';

/** Its search tool is grep for some models, and rg for others. */
const READING_TOOLS = 'view,glob,grep,rg';

/** No flag turns off the user's hooks and servers, so the session gets a home of its own, with only a link to their login. */
export function launchReading({ spare, model, instructions, prompt, env }: ReadingSession): Launch {
  const [home, usersHome] = [`${spare}/copilot`, copilotFolder(env)];
  mkdirSync(home, { recursive: true });
  if (existsSync(`${usersHome}/config.json`)) symlinkSync(`${usersHome}/config.json`, `${home}/config.json`);
  const launch = commonLaunch({ home, model });
  const settings = { disableAllHooks: true, model: readJsonc(`${usersHome}/settings.json`).model };
  return {
    ...launch,
    args: [
      ...launch.args,
      `--available-tools=${READING_TOOLS}`,
      '--no-custom-instructions',
      '--disable-builtin-mcps',
      '--disallow-temp-dir',
    ],
    // It takes no system prompt.
    input: `${instructions}\n\n${prompt}`,
    env: { ...launch.env, COPILOT_PLUGIN_DIR_ONLY: 'true' },
    files: { [`${home}/settings.json`]: JSON.stringify(settings) },
  };
}
