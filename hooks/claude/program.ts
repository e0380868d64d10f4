import type { Env } from '../../shared/project/paths.ts';
import type { Payload } from '../adapter.ts';

/**
 * Which program runs a hook that was written for Claude Code. Others imitate its payload and its CLAUDE_PROJECT_DIR,
 * and inherit its other variables when its shell starts them.
 */
export function programOf(payload: Payload, env: Env): 'claude' | 'copilot' | 'unknown' {
  const { CLAUDE_CODE_SESSION_ID: session } = env;
  if (session === payload.session_id) return 'claude';
  if (env.COPILOT_PROJECT_DIR) return 'copilot';
  // Claude Code gives this to its hooks, and not to its shell.
  if (/^claude-code_.*_harness$/.test(env.AI_AGENT ?? '')) return 'claude';
  const isImitation = !!env.CLAUDE_PROJECT_DIR && !env.CLAUDE_CODE_ENTRYPOINT;
  return session || isImitation || 'timestamp' in payload ? 'unknown' : 'claude';
}
