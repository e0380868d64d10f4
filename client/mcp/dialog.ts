import type { ElicitRequestFormParams, ElicitResult } from '@modelcontextprotocol/server';
import { whyNotAllowed } from '../../shared/goal/allow-list.ts';
import { describeDraft } from '../../shared/goal/describe.ts';
import { isLive } from '../../shared/goal/queries.ts';
import type { Draft } from '../../shared/goal/schema.ts';
import { oneLine } from '../../shared/text.ts';
import { type Connection, call } from '../connection/client.ts';
import { readStatus } from '../connection/status.ts';
import { AFTER_CANCEL, afterEdit } from './wording.ts';

export type Reply = Pick<ElicitResult, 'action' | 'content'>;

/** The user's decision on a draft. */
export interface Dialog {
  form: ElicitRequestFormParams;
  /** Acts on the answer, and says what came of it. Undefined leaves the draft for `/goal approve`. */
  settle(answer: Reply | undefined): Promise<string | undefined>;
}

/** The choice has no default, so that a host which accepts forms by itself starts nothing. */
const FORM: ElicitRequestFormParams['requestedSchema'] = {
  type: 'object',
  properties: {
    choice: { type: 'string', title: 'This goal', enum: ['Start', 'Edit', 'Cancel'] },
    // Codex asks for the fields in the order of their names.
    edit: { type: 'string', title: 'To edit, say what to change' },
  },
  required: ['choice'],
};

export async function dialogOn(agent: Connection, draft: Draft): Promise<Dialog> {
  const { goal } = await readStatus(agent);
  const replaced = isLive(goal) && goal?.session === draft.session ? goal : undefined;
  const commands = [...draft.criteria, { verify_command: draft.reviewer_command, cwd: '' }];
  const allow = commands.some(({ verify_command, cwd }) => verify_command && whyNotAllowed(verify_command, cwd, []));
  const message = [
    describeDraft(draft, 'dialog'),
    ...(replaced ? [`Start replaces the ${replaced.status} goal "${oneLine(replaced.statement)}".`] : []),
    ...(allow ? ['Start also approves the commands that are not on the usual allow list.'] : []),
  ].join('\n');
  const settle: Dialog['settle'] = async (answer) => {
    // With nobody there, some hosts decline and others cancel. Neither is the user's choice.
    if (answer?.action !== 'accept') return undefined;

    const user: Connection = { ...agent, caller: { ...agent.caller, via: 'dialog' } };
    const { draft_id } = draft;
    const changes = String(answer.content?.edit ?? '').trim();
    if (answer.content?.choice === 'Cancel') {
      if ((await readStatus(agent)).draft?.draft_id === draft_id) await call(user, 'goal.discard', {});
      return AFTER_CANCEL;
    }
    // Whoever asks for a change has not approved the draft as it stands.
    if (answer.content?.choice !== 'Start' || changes) return afterEdit(changes);
    // With no `env`: hosts trim their MCP servers' environment, and checks are better off with a worker's.
    await call(user, 'goal.approve', { draft_id, allow, replace: !!replaced });
    return (await call(user, agent.caller.session ? 'goal.start' : 'goal.describe', {})).text;
  };
  return { form: { message, requestedSchema: FORM }, settle };
}
