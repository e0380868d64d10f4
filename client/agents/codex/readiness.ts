import type { Env } from '../../../shared/project/paths.ts';
import { probe } from '../probe.ts';
import type { HostReadiness } from '../turn.ts';
import { readUserConfig } from './user-config.ts';

export const howToSignIn = "Run `codex login`, or set your provider's API key to one that works.";

async function findSignIn(env: Env): Promise<string | undefined> {
  const { model_provider: name = '', model_providers } = readUserConfig(env);
  const provider = model_providers?.[name];
  if (provider?.env_key) return env[provider.env_key] && `the API key in ${provider.env_key}, at ${name}`;
  if (name && name !== 'openai' && !provider?.requires_openai_auth) return `your account at ${name}`;
  if (env.CODEX_API_KEY) return 'the API key in CODEX_API_KEY';
  const { stderr, failure } = await probe(['codex', 'login', 'status'], env);
  if (failure) return undefined;
  return /ChatGPT/.test(stderr) ? 'your ChatGPT login' : 'the sign-in that `codex login` stored';
}

export async function checkReadiness(env: Env): Promise<HostReadiness> {
  const [signIn, { failure }] = await Promise.all([
    findSignIn(env),
    probe(['codex', 'sandbox', '--', '/bin/sh', '-c', ':'], env),
  ]);
  return {
    problem: signIn ? undefined : `Codex is not signed in. ${howToSignIn}`,
    signIn: signIn || 'none',
    sandbox: {
      isAvailable: !failure,
      description: failure
        ? `its sandbox cannot work on this machine (${failure})`
        : "Codex's sandbox: the agent writes only in its folder, and has no network",
    },
    reportsDollars: false,
  };
}
