import { messageOf } from '../shared/errors.ts';
import { SKIP_HOOKS, UNDER_CHECK } from '../shared/project/environment.ts';
import type { Env } from '../shared/project/paths.ts';
import type { Adapter, HookOutput, Payload } from './adapter.ts';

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
  adapter: Adapter<never>,
  input: string,
  env: Env,
  cwd: () => string,
): Promise<HookOutput> {
  if (env[UNDER_CHECK] || env[SKIP_HOOKS]) return {};
  try {
    const payload = parsePayload(input);
    return await adapter(payload as never, env, typeof payload.cwd === 'string' ? payload.cwd : cwd());
  } catch (error) {
    const message = `goald could not use this hook's payload (${messageOf(error)}), and did nothing. Run \`goalctl doctor\`.`;
    return { stdout: { systemMessage: message }, stderr: message };
  }
}
