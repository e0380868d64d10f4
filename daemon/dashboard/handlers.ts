import { existsSync } from 'node:fs';
import type { Handlers } from '../runtime/handlers.ts';
import type { Dispatch } from '../server/dispatch.ts';
import { createFastify } from '../server/fastify.ts';
import { audienceFile } from './audience.ts';
import type { Ask } from './places.ts';
import type { ServerParts } from './server.ts';

type Parts = Omit<ServerParts, 'ask' | 'createApp'> & { dispatch: Dispatch };

/** The dashboard's server is loaded and started when it is first asked for. */
export function createDashboard({ dispatch, ...parts }: Parts) {
  const { runtime } = parts;
  const ask: Ask = (method, params) => {
    const input = { ...params, caller: { via: 'dashboard' } };
    // A button that was pressed takes effect, even if its page is then closed.
    return dispatch(method, input, { signal: new AbortController().signal }) as Promise<never>;
  };
  const start = async () => (await import('./server.ts')).serveDashboard({ ...parts, ask, createApp: createFastify });
  let server: ReturnType<typeof start> | undefined;
  function started() {
    server ??= runtime.tracer.detached(start).catch((error) => {
      server = undefined;
      throw error;
    });
    return server;
  }
  const handlers: Handlers<'dashboard.open'> = {
    'dashboard.open': async ({ env, renew }) => ({ url: (await started()).invite(env, renew) }),
  };
  return {
    handlers,
    /** Serves the pages that were open when the last daemon ended. */
    resume(): void {
      if (!existsSync(audienceFile(runtime.paths))) return;
      started().catch((err) => runtime.log.error({ err }, 'could not serve the dashboard again'));
    },
  };
}
