import type { MethodName, ParamsInput, Result } from '../../shared/rpc/methods.ts';
import type { Daemon, Handlers } from '../daemon.ts';
import { dispatch } from '../server/dispatch.ts';
import { createFastify } from '../server/fastify.ts';

/** Runs a method for the user at the page. */
export type Ask = <Name extends MethodName>(method: Name, params: ParamsInput<Name>) => Promise<Result<Name>>;

async function start(daemon: Daemon) {
  const ask: Ask = (method, params) => {
    const input = { ...params, caller: { via: 'dashboard' } };
    // A button that was pressed takes effect, even if its page is then closed.
    return dispatch(daemon, method, input, { signal: new AbortController().signal }) as Promise<never>;
  };
  try {
    return await (await import('./server.ts')).serveDashboard(daemon, ask, createFastify);
  } catch (error) {
    dashboards.delete(daemon);
    throw error;
  }
}

const dashboards = new WeakMap<Daemon, ReturnType<typeof start>>();

export const dashboardHandlers: Handlers<'dashboard.open'> = {
  async 'dashboard.open'(daemon, { env }) {
    const dashboard = dashboards.get(daemon) ?? daemon.tracer.detached(() => start(daemon));
    dashboards.set(daemon, dashboard);
    return { url: (await dashboard).invite(env) };
  },
};
