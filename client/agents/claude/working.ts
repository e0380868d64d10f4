import { randomUUID } from 'node:crypto';
import type { Writable } from 'node:stream';
import { SETTINGS } from '../../setup/claude-settings.ts';
import type { InstallTarget } from '../../setup/host-setup.ts';
import { claude, SERVERS } from '../../setup/hosts/claude.ts';
import { type Launch, modelFlag } from '../agent.ts';
import { textOf } from '../goald-settings.ts';
import type { TurnRequest } from '../turn.ts';
import type { Event } from './events.ts';
import { projectSettings } from './project-settings.ts';
import { mountPointsIn, sandboxFor } from './sandbox.ts';
import { withoutDeclinedKey } from './user-state.ts';

/** Claude Code refuses to bypass its permissions as root, so the tools are allowed by name. */
const UNCONFINED_TOOLS = 'Bash,Monitor,Read,Edit,Write,NotebookEdit,WebFetch,WebSearch';

/** Leaving out the project's settings also leaves out its CLAUDE.md, which is read from an added folder again. */
const withoutProjectSettings = (folder: string) => [
  '--setting-sources=user',
  `--add-dir=${folder}`,
  '--append-system-prompt=A subfolder may have a CLAUDE.md of its own. Read it before you work there.',
];

const line = (message: object) => `${JSON.stringify(message)}\n`;
const askForCost = () =>
  line({ type: 'control_request', request_id: randomUUID(), request: { subtype: 'get_session_cost' } });

/** Only a result gives dollars, and a killed turn has none. So goald asks after each reply. */
function respond({ type, event, request_id }: Event, stdin: Writable): void {
  if (stdin.writableEnded) return;
  if (type === 'result') stdin.end();
  if (type === 'user' || event?.type === 'message_stop') stdin.write(askForCost());
  if (type !== 'control_request') return;
  const response = { subtype: 'error', request_id, error: 'Nobody is here to answer.' };
  stdin.write(line({ type: 'control_response', response }));
}

export function launchWorking(request: TurnRequest, goald: InstallTarget): Launch {
  const { folder, spare, session, isConfined, maxCostUsd, env } = request;
  const { isTrusted, unapprovedServers, denyRules } = projectSettings(folder, goald);
  const additions = claude.additions(goald);
  const settings = {
    // A repository that sets this would otherwise turn goald off.
    disableAllHooks: false,
    disabledMcpjsonServers: unapprovedServers,
    permissions: { deny: [...denyRules, 'EnterWorktree'] },
    sandbox: isConfined ? sandboxFor(folder) : { enabled: false },
  };
  // With `client_composed`, no @path is replaced by a file.
  const prompt = { type: 'user', client_composed: true, message: { role: 'user', content: request.prompt } };
  return {
    args: [
      ...['--print', '--input-format=stream-json', '--output-format=stream-json', '--verbose'],
      // A long reply is then no silence.
      '--include-partial-messages',
      '--permission-mode=acceptEdits',
      '--permission-prompts=none',
      `--settings=${spare}/settings.json`,
      `--mcp-config=${spare}/mcp.json`,
      ...(isTrusted ? [] : withoutProjectSettings(folder)),
      ...(isConfined ? [] : [`--allowedTools=${UNCONFINED_TOOLS}`]),
      ...(maxCostUsd === undefined ? [] : [`--max-budget-usd=${maxCostUsd}`]),
      // After a bad key, the user may have signed in another way.
      ...(session ? [`--resume=${session}`, '--allow-account-switch'] : [`--name=${request.title}`]),
      ...modelFlag(request.model),
    ],
    input: askForCost() + line(prompt),
    respond,
    placeholders: () => mountPointsIn(folder),
    env: {
      // Otherwise no event tells of a long Retry-After.
      CLAUDE_CODE_RETRY_WATCHDOG: '1',
      ...(!isTrusted && { CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: '1' }),
      ...withoutDeclinedKey(env),
    },
    files: {
      [`${spare}/settings.json`]: textOf(additions, SETTINGS, JSON.stringify(settings)),
      [`${spare}/mcp.json`]: textOf(additions, SERVERS),
    },
  };
}
