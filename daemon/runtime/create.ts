import { EventEmitter } from 'node:events';
import { userInfo } from 'node:os';
import type { Logger } from 'pino';
import { readUserConfig } from '../../shared/project/config.ts';
import type { Env, Paths } from '../../shared/project/paths.ts';
import { type UserConfig, userConfigSchema } from '../../shared/project/user-config.ts';
import type { Events, Runtime } from './runtime.ts';

/** Hosts and service managers often start the daemon with no USER, and a container's uid may have no name at all. */
function accountName(env: Env): string {
  try {
    return env.USER || env.LOGNAME || userInfo().username;
  } catch {
    return `uid ${process.getuid?.()}`;
  }
}

function readUserConfigOrDefaults(paths: Paths, log: Logger): UserConfig {
  try {
    return readUserConfig(paths.userConfig);
  } catch (err) {
    log.error({ err }, "the user's config cannot be read; using the defaults");
    return userConfigSchema.parse({});
  }
}

export function createRuntime(given: Pick<Runtime, 'paths' | 'env' | 'clock' | 'log' | 'tracer' | 'secrets'>): Runtime {
  const { paths, env, clock, log, tracer } = given;
  // Listeners and timers outlive the request that set them off, so they must not carry on its trace.
  const bus = new EventEmitter<Events>().setMaxListeners(0);
  const emit = bus.emit.bind(bus) as (...event: unknown[]) => boolean;
  bus.emit = (...event: unknown[]) => tracer.detached(() => emit(...event));
  return {
    ...given,
    bus,
    clock: { ...clock, after: (ms, callback) => tracer.detached(() => clock.after(ms, callback)) },
    self: { role: 'goald', via: 'daemon', identified: 'itself', user: accountName(env) },
    userConfig: () => readUserConfigOrDefaults(paths, log),
  };
}
