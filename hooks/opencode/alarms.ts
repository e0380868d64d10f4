import { call } from '../../client/connection/client.ts';
import { connectionOf, type HostSession } from '../../client/connection/session.ts';
import { watchStatus } from '../../client/connection/watch.ts';
import { whyItRang } from '../../shared/goal/why-it-rang.ts';
import type { Host } from './host.ts';
import { BELL, toast } from './screen.ts';

/**
 * Shows why the alarm rings.
 * It may start while the session is idle or waits on a prompt, when no reply could say so.
 */
export async function showAlarms(host: Host, session: HostSession, signal: AbortSignal): Promise<void> {
  const connect = () => connectionOf(session, 'hook');
  let shownAt: string | undefined;
  for await (const status of watchStatus(connect, signal)) {
    if (!status?.alarm || status.alarm.at === shownAt) continue;
    shownAt = status.alarm.at;
    await toast(host, whyItRang(status.alarm));
    if (await call(connect(), 'alarm.bell', {}, { start: false }).catch(() => false)) host.write(BELL);
  }
}
