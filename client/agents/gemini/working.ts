import { existsSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { badInput } from '../../../shared/errors.ts';
import { GeminiTranscript } from '../../../shared/hosts/gemini-transcript.ts';
import { AGENT_MARKS, SKIP_HOOKS } from '../../../shared/project/environment.ts';
import type { Addition } from '../../../shared/setup/additions.ts';
import { readJsonc } from '../../setup/host-parts.ts';
import type { InstallTarget } from '../../setup/host-setup.ts';
import { gemini, isTrusted, SETTINGS, userFolder } from '../../setup/hosts/gemini.ts';
import { escapeMentions, type Launch, modelFlag } from '../agent.ts';
import { goaldVariables, textOf } from '../goald-settings.ts';
import { removePlaceholders } from '../placeholders.ts';
import type { TurnRequest } from '../turn.ts';
import { makeHome } from './home.ts';

/** Under --yolo the sandbox lets the network through, so a rule allows the shell instead. */
const SHELL_POLICY = '[[rule]]\ntoolName = "run_shell_command"\ndecision = "allow"\npriority = 100\n';

/** The sandbox makes these if they are missing, and does not need them. */
const PLACEHOLDERS = ['.gitignore', '.geminiignore'];

/** Hooks run only in a trusted folder, where the repository's settings also load, and outrank the run's. */
function requireApprovedSettings({ folder, isConfined }: TurnRequest, isApproved: boolean, usersRoot: string): void {
  const own = [SETTINGS, '.gemini/.env'].find((file) => existsSync(`${folder}/${file}`));
  if (own && !isApproved) {
    throw badInput(`it would load this repository's ${own}. Start \`gemini\` in ${usersRoot} and trust the folder.`);
  }
  if (isConfined && readJsonc(`${folder}/${SETTINGS}`).security?.toolSandboxing === false) {
    throw badInput(`${SETTINGS} turns its sandbox off. Remove security.toolSandboxing there, or give --unconfined.`);
  }
}

const setting = (key: string, value: unknown): Addition => ({
  kind: 'json-value',
  file: SETTINGS,
  at: key.split('.'),
  value,
});

export function launchWorking(request: TurnRequest, goald: InstallTarget): Launch {
  const { spare, session, isConfined, env } = request;
  const home = `${spare}/gemini`;
  const usersSettings = readJsonc(`${userFolder(goald)}/settings.json`);
  requireApprovedSettings(request, isTrusted(goald, usersSettings), goald.paths.root);
  makeHome(home, userFolder(goald));
  const passedOn = [...goaldVariables(env), AGENT_MARKS, SKIP_HOOKS, 'XDG_STATE_HOME', 'XDG_CONFIG_HOME', 'PORT'];
  const additions = [
    ...gemini.additions(goald),
    setting('hooksConfig.enabled', true),
    setting('security.toolSandboxing', isConfined),
    // A key in the repository's .env would be billed in place of the one that the user approved.
    setting('advanced.ignoreLocalEnv', true),
    // On GitHub Actions, hooks get only the variables that are listed.
    setting('security.environmentVariableRedaction.allowed', [
      ...(usersSettings.security?.environmentVariableRedaction?.allowed ?? []),
      ...passedOn,
    ]),
  ];
  return {
    args: [
      '--output-format=stream-json',
      `--approval-mode=${isConfined ? 'auto_edit' : 'yolo'}`,
      ...(session ? [`--resume=${session}`] : []),
      ...modelFlag(request.model),
      // Naming a policy would otherwise leave out the user's own.
      ...[`${spare}/policy.toml`, `${home}/.gemini/policies`].map((path) => `--policy=${path}`),
    ],
    input: escapeMentions(request.prompt),
    // GEMINI_SANDBOX would put all of Gemini CLI in a container, from which no hook reaches goald.
    env: { GEMINI_CLI_HOME: home, GEMINI_CLI_TRUST_WORKSPACE: 'true', GEMINI_SANDBOX: 'false' },
    files: {
      [`${home}/${SETTINGS}`]: textOf(additions, SETTINGS, JSON.stringify(usersSettings)),
      [`${spare}/policy.toml`]: SHELL_POLICY,
    },
    transcript: {
      find: (id) =>
        globSync(`tmp/*/chats/session-*-${id.slice(0, 8)}.jsonl`, { cwd: `${home}/.gemini`, absolute: true })[0],
      reader: new GeminiTranscript(),
    },
    endsByKill: true,
    placeholders: () => PLACEHOLDERS,
    // At once, since goald commits while the host still runs.
    react: ({ type }: { type?: string }) => type === 'tool_result' && removePlaceholders(PLACEHOLDERS, request),
  };
}
