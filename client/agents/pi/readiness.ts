import type { Env } from '../../../shared/project/paths.ts';
import { probe } from '../probe.ts';
import type { HostReadiness } from '../turn.ts';

export const howToSignIn = "Run `pi auth login PROVIDER`, or set your provider's API key to one that works.";

export async function checkReadiness(env: Env): Promise<HostReadiness> {
  const { stdout, failure } = await probe(['pi', '--no-approve', '--list-models'], env);
  if (failure) throw new Error(failure);
  // A table of the models that Pi has a sign-in for.
  const [heading = '', ...rows] = stdout.trim().split('\n');
  const providers = new Set(heading.startsWith('provider') ? rows.map((row) => row.split(' ')[0]) : []);
  return {
    problem: providers.size > 0 ? undefined : `Pi is not signed in. ${howToSignIn}`,
    signIn: providers.size > 0 ? `Pi's sign-in at the model's provider (${[...providers].join(' or ')})` : 'none',
    sandbox: { isAvailable: false, description: 'Pi has no sandbox' },
    reportsDollars: true,
  };
}
