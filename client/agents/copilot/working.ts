import { COPILOT_SETTINGS, copilotFolder } from '../../../shared/hosts/copilot-files.ts';
import type { InstallTarget } from '../../setup/host-setup.ts';
import { copilot, SERVERS } from '../../setup/hosts/copilot.ts';
import type { Launch } from '../agent.ts';
import { textOf } from '../goald-settings.ts';
import type { TurnRequest } from '../turn.ts';
import { commonLaunch } from './launch.ts';

/** goald's hooks go in as a plugin, which needs no trust. The repository's own load only in a folder that the user trusts. */
export function launchWorking({ spare, session, model, prompt, env }: TurnRequest, goald: InstallTarget): Launch {
  const launch = commonLaunch({ home: copilotFolder(env), model, resumed: session });
  const additions = copilot.additions(goald);
  return {
    ...launch,
    args: [
      ...launch.args,
      '--allow-all',
      '--no-sandbox',
      `--plugin-dir=${spare}/plugin`,
      `--additional-mcp-config=@${spare}/mcp.json`,
    ],
    input: prompt,
    files: {
      [`${spare}/plugin/plugin.json`]: JSON.stringify({ name: 'goald-run', hooks: 'hooks.json' }),
      [`${spare}/plugin/hooks.json`]: textOf(additions, COPILOT_SETTINGS, '{"version": 1}'),
      [`${spare}/mcp.json`]: textOf(additions, SERVERS),
    },
  };
}
