import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { InstallTarget } from '../../setup/host-setup.ts';
import { stub } from '../../setup/hosts/opencode.ts';
import { type Launch, modelFlag } from '../agent.ts';
import type { TurnRequest } from '../turn.ts';
import { MORE_EVENTS } from './events.ts';

/** OpenCode reads the first of these that a project has. */
const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md'];

export function launchWorking(request: TurnRequest, goald: InstallTarget): Launch {
  const { folder, spare, session, env } = request;
  const files = { [`${spare}/goald.mjs`]: stub(goald), [`${spare}/events.mjs`]: MORE_EVENTS };
  // The user may have put their provider here.
  const { plugin = [], instructions = [], ...given } = JSON.parse(env.OPENCODE_CONFIG_CONTENT || '{}');
  const found = INSTRUCTION_FILES.map((name) => `${folder}/${name}`).filter(existsSync);
  const config = {
    ...given,
    plugin: [...plugin, ...Object.keys(files).map((path) => pathToFileURL(path).href)],
    instructions: [...instructions, ...found.slice(0, 1)],
  };
  return {
    args: [
      ...['run', '--format=json', `--dir=${folder}`],
      // Otherwise a request for permission ends the session. What the user has denied stays denied.
      '--auto',
      // With a title given, OpenCode asks no model for one.
      session ? `--session=${session}` : `--title=${request.title}`,
      ...modelFlag(request.model),
    ],
    input: request.prompt,
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      // OpenCode never asks before it runs a repository's plugins and servers. This also drops its instructions.
      OPENCODE_DISABLE_PROJECT_CONFIG: '1',
      OPENCODE_PURE: undefined,
    },
    files,
  };
}
