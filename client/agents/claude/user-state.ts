import { readJsonFile } from '../../../shared/project/json-file.ts';
import type { Env } from '../../../shared/project/paths.ts';

/** The answers that the user has given to Claude Code's dialogs. */
interface UserState {
  customApiKeyResponses?: { rejected?: string[] };
  projects?: Record<string, { hasTrustDialogAccepted?: boolean; enabledMcpjsonServers?: string[] }>;
}

export const readUserState = ({ CLAUDE_CONFIG_DIR, HOME }: Env) =>
  (readJsonFile(`${CLAUDE_CONFIG_DIR || HOME}/.claude.json`) ?? {}) as UserState;

/** `claude -p` prefers a key in the environment to a login, even one that the user declined. It keeps a key's end. */
export function withoutDeclinedKey(env: Env): Env {
  const end = env.ANTHROPIC_API_KEY?.trim().slice(-20);
  const isDeclined = end && readUserState(env).customApiKeyResponses?.rejected?.includes(end);
  return isDeclined ? { ANTHROPIC_API_KEY: undefined } : {};
}
