import type { Env } from '../../../shared/project/paths.ts';
import { probe } from '../probe.ts';
import type { HostReadiness } from '../turn.ts';

export const howToSignIn = "Run `opencode auth login`, or set your provider's API key to one that works.";

export async function checkReadiness(env: Env): Promise<HostReadiness> {
  const { stdout, failure } = await probe(['opencode', 'models'], env);
  if (failure) throw new Error(failure);
  // Each line names a model that OpenCode has a sign-in for, or that needs none.
  const providers = new Set(stdout.match(/^[^/\s]+(?=\/)/gm));
  return {
    problem: providers.size > 0 ? undefined : `OpenCode is not signed in. ${howToSignIn}`,
    signIn: providers.size > 0 ? `OpenCode's sign-in at the model's provider (${[...providers].join(' or ')})` : 'none',
    sandbox: { isAvailable: false, description: 'OpenCode has no sandbox' },
    reportsDollars: true,
  };
}
