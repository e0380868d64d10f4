import { wakes } from '../../client/connection/waking.ts';
import { messageOf } from '../../shared/errors.ts';
import { clip } from '../../shared/text.ts';
import { RESPONSE_CHARS, startOf } from '../adapter.ts';
import { forModel, forUser } from './parts.ts';
import { toast } from './screen.ts';
import type { Session } from './session.ts';
import type { Ending } from './turn.ts';

/** The session looks finished while its checks run, so a wait this long is explained. */
const NOTICEABLE_MS = 2_000;

const CANNOT_CONTINUE =
  'goald: the goal is not achieved, and `opencode run` cannot be kept going. Start `opencode serve`, and add --attach.';

const reportFailure = (session: Session, detail: string, response?: string) =>
  session.report({
    type: 'attention',
    cause: 'api_error',
    detail: clip(detail, 300),
    response: startOf(response, RESPONSE_CHARS),
  });

async function startTurn(session: Session, shown: string, prompt: string, more: { agent?: string } = {}) {
  // The next idle may come before OpenCode has answered this request.
  session.turn.prompted(0);
  const request = session.prompt([forUser(shown), forModel(prompt)], more);
  await session.host.client.session.promptAsync(request).catch((error) => {
    session.turn.idle();
    return reportFailure(session, `OpenCode did not take the continuation: ${messageOf(error)}`);
  });
}

async function askToStop(session: Session, agent: string, signal: AbortSignal): Promise<void> {
  const { host } = session;
  const timer = setTimeout(toast, NOTICEABLE_MS, host, 'goald: running the checks…');
  const { hold } = await session.report(
    {
      type: 'stop',
      exempt: agent === 'plan' ? 'plan mode' : undefined,
      continued: session.wasHeld,
      waits: [...session.subagents].map((id) => ({ id, kind: 'subagent' })),
      last_message: startOf(session.lastText, 4_000),
      env: host.env,
    },
    { signal },
  );
  clearTimeout(timer);
  if (!hold || signal.aborted) return;
  if (host.isOneShot) return toast(host, CANNOT_CONTINUE);
  session.wasHeld = true;
  await startTurn(session, `goald: ${clip(hold.split('\n', 1).join(), 300)}`, hold, { agent });
}

/** Starts a turn whenever the user has continued the goal, or a usage limit has reset, until the signal aborts. */
export async function wakeWhenDue(session: Session, signal: AbortSignal): Promise<void> {
  for await (const prompt of wakes(session.identity, signal)) {
    session.wasHeld = false;
    await session.report({ type: 'prompt', human: false });
    await startTurn(session, prompt, [prompt, await session.context.take()].join('\n'));
  }
}

async function check(session: Session, agent: string): Promise<void> {
  session.check?.controller.abort();
  const controller = new AbortController();
  const open = { controller, done: askToStop(session, agent, controller.signal) };
  session.check = open;
  await open.done;
  if (session.check === open) session.check = undefined;
}

/** Only a turn that the model itself finished can be continued. */
export async function afterTurn(session: Session, ending?: Ending): Promise<void> {
  if (ending?.kind === 'finished') await check(session, ending.agent);
  if (ending?.kind === 'failed') await reportFailure(session, ending.detail, ending.response);
  if (ending?.kind === 'interrupted') await session.report({ type: 'interrupt' });
  await session.write();
}
