import type { FastifyReply } from 'fastify';
import type { Changes } from '../runtime/changes.ts';
import type { Commit, Runtime } from '../runtime/runtime.ts';

const MAX_UNREAD_BYTES = 4 * 2 ** 20;

/** Server-sent events: `entry` for each line of the history, `changed` whenever `status` would differ. */
export function streamEvents({ bus }: Runtime, changes: Changes, reply: FastifyReply): void {
  const { raw } = reply.hijack();
  const send = (event: string, data: unknown) => {
    if (raw.writableLength > MAX_UNREAD_BYTES) raw.destroy();
    else raw.write(`event: ${event}\ndata: ${JSON.stringify(data)}\n\n`);
  };
  const changed = () => send('changed', { version: changes.version });
  const committed = ({ entries }: Commit) => {
    for (const { goal: _snapshot, ...entry } of entries) send('entry', entry);
    changed();
  };
  raw.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' });
  changed();
  bus.on('commit', committed).on('checking', changed);
  raw.on('close', () => bus.off('commit', committed).off('checking', changed));
}
