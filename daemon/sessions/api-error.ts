import type { Actor } from '../../shared/goal/change.ts';
import { type Identity, seeSession } from '../../shared/goal/workers.ts';
import type { Daemon } from '../daemon.ts';
import { redact } from '../secrets/secrets.ts';
import { callUser } from './call-user.ts';

/** No Stop follows a turn that ends on an API error, so the user is called. */
export async function endTurnOnError(daemon: Daemon, who: Identity, detail: string, actor: Actor): Promise<void> {
  daemon.activities.endAllTools(who.id);
  const said = await redact(detail, daemon.env);
  await daemon.store.update(actor, (change) => {
    const session = seeSession(change, who, true);
    session.mid_turn = false;
    callUser(daemon, change, session, 'api_error', `The turn ended on an API error: ${said}`);
  });
}
