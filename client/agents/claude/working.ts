import type { InstallTarget } from '../../setup/host-setup.ts';
import { claude, SERVERS, SETTINGS } from '../../setup/hosts/claude.ts';
import { escapeMentions, type Launch, modelFlag } from '../agent.ts';
import { textOf } from '../goald-settings.ts';
import type { TurnRequest } from '../turn.ts';
import { withoutDeclinedKey } from './user-state.ts';

const SANDBOX = {
  enabled: true,
  autoAllowBashIfSandboxed: true,
  allowUnsandboxedCommands: false,
  failIfUnavailable: true,
};

/** Claude Code refuses to bypass its permissions as root, so the tools are allowed by name. */
const UNCONFINED_TOOLS = 'Bash,Monitor,Read,Edit,Write,NotebookEdit,WebFetch,WebSearch';

export function launchWorking(request: TurnRequest, goald: InstallTarget): Launch {
  const { folder, spare, session, isConfined, maxCostUsd, env } = request;
  const additions = claude.additions(goald);
  const settings = {
    ...JSON.parse(textOf(additions, SETTINGS)),
    disableAllHooks: false,
    sandbox: isConfined ? SANDBOX : { enabled: false },
  };
  return {
    args: [
      '--print',
      '--output-format=stream-json',
      '--verbose',
      '--permission-mode=acceptEdits',
      '--permission-prompts=none',
      '--setting-sources=user',
      `--add-dir=${folder}`,
      `--settings=${spare}/settings.json`,
      `--mcp-config=${spare}/mcp.json`,
      ...(isConfined ? [] : [`--allowedTools=${UNCONFINED_TOOLS}`]),
      ...(maxCostUsd === undefined ? [] : [`--max-budget-usd=${maxCostUsd}`]),
      session ? `--resume=${session}` : `--name=${request.title}`,
      ...modelFlag(request.model),
    ],
    input: escapeMentions(request.prompt),
    env: { CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: '1', ...withoutDeclinedKey(env) },
    files: {
      [`${spare}/settings.json`]: JSON.stringify(settings),
      [`${spare}/mcp.json`]: textOf(additions, SERVERS),
    },
  };
}
