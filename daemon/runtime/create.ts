import { EventEmitter } from 'node:events';
import { userInfo } from 'node:os';
import type { Env } from '../../shared/project/paths.ts';
import { readUserConfig } from '../../shared/project/read-user-config.ts';
import { awakeClock } from './clock.ts';
import type { Events, Runtime } from './runtime.ts';

/** Hosts and service managers often start the daemon with no USER, and a container's uid may have no name at all. */
function accountName(env: Env): string {
  try {
    return env.USER || env.LOGNAME || userInfo().username;
  } catch {
    return `uid ${process.getuid?.()}`;
  }
}

export function createRuntime(given: Pick<Runtime, 'paths' | 'env' | 'clock' | 'log' | 'tracer' | 'secrets'>): Runtime {
  const { paths, env, tracer } = given;
  const clock = awakeClock(given.clock);
  // Listeners and timers outlive the request that set them off, so they must not carry on its trace.
  const bus = new EventEmitter<Events>().setMaxListeners(0);
  const emit = bus.emit.bind(bus) as (...event: unknown[]) => boolean;
  bus.emit = (...event: unknown[]) => tracer.detached(() => emit(...event));
  return {
    ...given,
    bus,
    clock: { ...clock, after: (ms, callback) => tracer.detached(() => clock.after(ms, callback)) },
    self: { role: 'goald', via: 'daemon', identified: 'itself', user: accountName(env) },
    userConfig: () => readUserConfig(paths.userConfig),
  };
}
