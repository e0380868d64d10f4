import type { Host } from '../../shared/goal/schema.ts';
import { UNDER_CHECK } from '../../shared/project/environment.ts';
import type { Env } from '../../shared/project/paths.ts';
import type { Caller } from '../../shared/rpc/methods.ts';

/** How each host marks its agent's shell. Claude Code comes last, since other hosts are often run from inside it. */
const MARKERS: { host: Host; marker: string; session?: string; pid?: string }[] = [
  // A Codex subagent has a thread of its own, in its parent's session.
  { host: 'codex', marker: 'CODEX_THREAD_ID', session: 'CODEX_SESSION_ID' },
  { host: 'pi', marker: 'PI_SESSION_ID', session: 'PI_SESSION_ID' },
  { host: 'opencode', marker: 'OPENCODE', session: 'OPENCODE_SESSION_ID', pid: 'OPENCODE_PID' },
  // The variable's value is no session's id in a subagent's shell.
  { host: 'copilot', marker: 'COPILOT_AGENT_SESSION_ID' },
  { host: 'gemini', marker: 'GEMINI_CLI' },
  { host: 'claude', marker: 'CLAUDE_CODE_SESSION_ID', session: 'CLAUDE_CODE_SESSION_ID', pid: 'CLAUDE_PID' },
];

/** The session whose agent runs this shell, as far as its variables say. */
export function agentOfShell(env: Env): Pick<Caller, 'host' | 'session' | 'pid'> {
  const found = MARKERS.find(({ marker }) => env[marker]);
  const session = (found?.session && env[found.session]) || undefined;
  return { host: found?.host, session, pid: Number(found?.pid && env[found.pid]) || undefined };
}

/** Who runs this shell, as far as its variables say. The daemon decides whether that makes it the agent. */
export function shellCaller(env: Env, cwd: string, root: string): Caller {
  // The agent writes the code that checks run.
  if (env[UNDER_CHECK] === root) return { via: 'tool', cwd };
  return { via: 'terminal', cwd, ...agentOfShell(env) };
}
