import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { readTextFile } from '../../../shared/project/json-file.ts';
import type { Env } from '../../../shared/project/paths.ts';
import { readJsonc } from '../../setup/host-parts.ts';
import { userFolder } from '../../setup/hosts/gemini.ts';
import { whyNoBubblewrap } from '../probe.ts';
import type { HostReadiness } from '../turn.ts';

export const howToSignIn = 'Start `gemini` and sign in with /auth, or set GEMINI_API_KEY to a key that works.';

const SIGN_INS: Record<string, string> = {
  'oauth-personal': 'your Google login',
  'vertex-ai': 'your account at Vertex AI',
  'compute-default-credentials': "this machine's Google Cloud account",
  gateway: 'the gateway in GOOGLE_GEMINI_BASE_URL',
};

/** What Gemini CLI goes by when the user has chosen nothing, the strongest first. */
const BY_VARIABLE = {
  GOOGLE_GENAI_USE_GCA: 'oauth-personal',
  GOOGLE_GENAI_USE_VERTEXAI: 'vertex-ai',
  GOOGLE_GEMINI_BASE_URL: 'gateway',
  GEMINI_API_KEY: 'gemini-api-key',
  CLOUD_SHELL: 'compute-default-credentials',
};

/** Gemini CLI has no command that tells, so its settings are read. A key in the system's keychain cannot be seen. */
function findSignIn(env: Env): string | undefined {
  const folder = userFolder({ env });
  const file = [`${folder}/.env`, `${dirname(folder)}/.env`].find(existsSync);
  const isSet = (name: string) =>
    env[name] ? env[name] !== 'false' : new RegExp(`^(export )?${name}=`, 'm').test((file && readTextFile(file)) ?? '');
  const chosen: string | undefined =
    readJsonc(`${folder}/settings.json`).security?.auth?.selectedType ??
    Object.entries(BY_VARIABLE).find(([name]) => isSet(name))?.[1];
  if (chosen !== 'gemini-api-key') return chosen && (SIGN_INS[chosen] ?? chosen);
  return isSet('GEMINI_API_KEY') ? 'the API key in GEMINI_API_KEY' : 'the API key that Gemini CLI has stored';
}

export async function checkReadiness(env: Env): Promise<HostReadiness> {
  const signIn = findSignIn(env);
  const obstacle = await whyNoBubblewrap(env);
  return {
    problem: signIn ? undefined : `Gemini CLI is not signed in. ${howToSignIn}`,
    signIn: signIn ?? 'none',
    sandbox: {
      isAvailable: !obstacle,
      description: obstacle ?? "Gemini CLI's tool sandbox: the agent writes only in its folder, and has no network",
    },
    reportsDollars: false,
  };
}
