import type { Env } from '../../../shared/project/paths.ts';
import { probe, whyNoBubblewrap } from '../probe.ts';
import type { HostReadiness } from '../turn.ts';
import { withoutDeclinedKey } from './user-state.ts';

export const howToSignIn = 'Run `claude auth login`, or set ANTHROPIC_API_KEY to a key that works.';

/** What `claude auth status` prints. */
interface Status {
  loggedIn?: boolean;
  authMethod?: string;
  apiProvider?: string;
  apiKeySource?: string;
  email?: string;
  subscriptionType?: string;
}

function describeSignIn({ authMethod, apiProvider, apiKeySource, email, subscriptionType }: Status, env: Env): string {
  if (apiProvider !== 'firstParty') return `your account at ${apiProvider}`;
  if (apiKeySource) return `the API key ${env[apiKeySource] ? 'in' : 'from'} ${apiKeySource}`;
  const token = ['ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'].find((name) => env[name]);
  if (authMethod === 'oauth_token' && token) return `the token in ${token}`;
  return ['your Claude', subscriptionType, 'login', email && `(${email})`].filter(Boolean).join(' ');
}

export async function checkReadiness(env: Env): Promise<HostReadiness> {
  const [{ stdout, failure }, obstacle] = await Promise.all([
    probe(['claude', 'auth', 'status'], { ...env, ...withoutDeclinedKey(env) }),
    whyNoBubblewrap(env, 'socat'),
  ]);
  if (!stdout.startsWith('{')) throw new Error(failure ?? '`claude auth status` was not understood');
  const status: Status = JSON.parse(stdout);
  return {
    problem: status.loggedIn ? undefined : `Claude Code is not signed in. ${howToSignIn}`,
    signIn: status.loggedIn ? describeSignIn(status, env) : 'none',
    sandbox: {
      isAvailable: !obstacle,
      description: obstacle ?? "Claude Code's sandbox: the agent writes only in its folder, and has no network",
    },
    reportsDollars: true,
  };
}
