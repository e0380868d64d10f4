import { copilotFolder } from '../../../shared/hosts/copilot-files.ts';
import type { Env } from '../../../shared/project/paths.ts';
import { readJsonc } from '../../setup/host-parts.ts';
import { probe } from '../probe.ts';
import type { HostReadiness } from '../turn.ts';

export const howToSignIn = 'Run `copilot login`, or set COPILOT_GITHUB_TOKEN to a token that works.';

/** The strongest first. */
const TOKENS = ['COPILOT_GITHUB_TOKEN', 'GH_TOKEN', 'GITHUB_TOKEN'];

/** Copilot CLI has no command that tells. With no sign-in of its own, it takes that of GitHub's CLI. */
async function findSignIn(env: Env): Promise<string | undefined> {
  if (env.COPILOT_PROVIDER_BASE_URL) return 'your account at the provider in COPILOT_PROVIDER_BASE_URL';
  const token = TOKENS.find((name) => env[name]);
  if (token) return `the Copilot plan of the token in ${token}`;
  const login = readJsonc(`${copilotFolder(env)}/config.json`).lastLoggedInUser?.login;
  if (login) return `the Copilot plan of ${login}`;
  const { failure } = await probe(['gh', 'auth', 'status'], env);
  return failure ? undefined : 'the Copilot plan of your `gh` login';
}

export async function checkReadiness(env: Env): Promise<HostReadiness> {
  const signIn = await findSignIn(env);
  return {
    problem: signIn ? undefined : `Copilot CLI is not signed in. ${howToSignIn}`,
    signIn: signIn ?? 'none',
    sandbox: {
      isAvailable: false,
      description: "Copilot CLI's sandbox also confines hooks, which then cannot reach goald",
    },
    reportsDollars: false,
  };
}
