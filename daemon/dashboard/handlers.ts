import type { Handlers } from '../runtime/handlers.ts';
import type { Dispatch } from '../server/dispatch.ts';
import { createFastify } from '../server/fastify.ts';
import type { ServerParts } from './server.ts';
import type { Ask } from './view.ts';

type Parts = Omit<ServerParts, 'ask' | 'createApp'> & { dispatch: Dispatch };

/** The dashboard's server is loaded and started when it is first asked for. */
export function dashboardHandlers({ dispatch, ...parts }: Parts): Handlers<'dashboard.open'> {
  const ask: Ask = (method, params) => {
    const input = { ...params, caller: { via: 'dashboard' } };
    // A button that was pressed takes effect, even if its page is then closed.
    return dispatch(method, input, { signal: new AbortController().signal }) as Promise<never>;
  };
  const start = async () => (await import('./server.ts')).serveDashboard({ ...parts, ask, createApp: createFastify });
  let dashboard: ReturnType<typeof start> | undefined;
  return {
    async 'dashboard.open'({ env }) {
      dashboard ??= parts.runtime.tracer.detached(start).catch((error) => {
        dashboard = undefined;
        throw error;
      });
      return { url: (await dashboard).invite(env) };
    },
  };
}
