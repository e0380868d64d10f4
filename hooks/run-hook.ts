import { messageOf } from '../shared/errors.ts';
import { SKIP_HOOKS, UNDER_CHECK } from '../shared/project/environment.ts';
import type { Env } from '../shared/project/paths.ts';
import { CLAUDE_WAITER } from '../shared/setup/bundles.ts';
import type { Adapter, HookOutput, Payload } from './adapter.ts';
import { claude, claudeWaiter } from './claude/adapter.ts';
import { codex } from './codex/adapter.ts';
import { copilot } from './copilot/adapter.ts';
import { gemini } from './gemini/adapter.ts';

const ADAPTERS = new Map<string, Adapter<never>>(Object.entries({ claude, codex, gemini, copilot }));

function parsePayload(input: string): Payload {
  const payload = JSON.parse(input.startsWith('\ufeff') ? input.slice(1) : input);
  if (typeof payload?.hook_event_name !== 'string') throw new Error('it has no hook_event_name');
  // Copilot CLI spells it so in a notification.
  payload.session_id ??= payload.sessionId;
  if (typeof payload.session_id !== 'string' || !payload.session_id) throw new Error('it has no session_id');
  return payload;
}

/** From a host's payload to its output. A fault exits 0, since other codes hold some agents for ever, and says so. */
export async function runHook(
  host: string | undefined,
  input: string,
  env: Env,
  cwd: () => string,
): Promise<HookOutput> {
  const adapter = host === CLAUDE_WAITER ? (claudeWaiter as Adapter<never>) : ADAPTERS.get(host ?? '');
  if (!adapter) {
    return {
      stderr: `Usage: goald-hook ${[...ADAPTERS.keys()].join('|')}, with the host's payload on stdin.`,
      exit: 1,
    };
  }
  if (env[UNDER_CHECK] || env[SKIP_HOOKS]) return {};
  try {
    const payload = parsePayload(input);
    return await adapter(payload as never, env, typeof payload.cwd === 'string' ? payload.cwd : cwd());
  } catch (error) {
    const message = `goald could not use this hook's payload (${messageOf(error)}), and did nothing. Run \`goalctl doctor\`.`;
    return { stdout: { systemMessage: message }, stderr: message };
  }
}
