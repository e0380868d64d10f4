import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { badInput } from '../../../shared/errors.ts';
import type { InstallTarget } from '../../setup/host-setup.ts';
import { stub } from '../../setup/hosts/opencode.ts';
import { type Launch, modelFlag } from '../agent.ts';
import type { TurnRequest } from '../turn.ts';
import { MORE_EVENTS } from './events.ts';
import { findPlugin, wasOpenedIn } from './project-plugins.ts';

/** OpenCode reads the first of these that a project has. */
const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md'];

export function launchWorking(request: TurnRequest, goald: InstallTarget): Launch {
  const { folder, spare, session, env } = request;
  const { root } = goald.paths;
  const isApproved = wasOpenedIn(root);
  const unapproved = !isApproved && findPlugin(folder);
  if (unapproved) {
    throw badInput(
      `it would run this repository's ${unapproved}. If you trust that, run \`mkdir -p .opencode; opencode\` in ${root} once.`,
    );
  }
  const files = { [`${spare}/goald.mjs`]: stub(goald), [`${spare}/events.mjs`]: MORE_EVENTS };
  // The user may have put their provider here.
  const { plugin = [], instructions = [], ...given } = JSON.parse(env.OPENCODE_CONFIG_CONTENT || '{}');
  // Skipping the project's settings also skips its instructions.
  const found = isApproved ? [] : INSTRUCTION_FILES.map((name) => `${folder}/${name}`).filter(existsSync);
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
      ...(!isApproved && { OPENCODE_DISABLE_PROJECT_CONFIG: '1' }),
      OPENCODE_PURE: undefined,
    },
    files,
  };
}
