import { GoalError } from '../errors.ts';
import { launchProgram } from '../processes/launch.ts';
import { type Env, verifyRuntimeHome } from '../project/paths.ts';
import { post, resultOf } from '../rpc/transport.ts';
import { phonePaths } from './paths.ts';
import type { PhoneRequests } from './requests.ts';

const SILENCE_MS = 30_000;
const ATTEMPTS = 3;

/** The process serves every project and starts their daemons, so it gets no variable that belongs to one of them. */
const USERS_VARIABLES =
  /^(HOME|USER|LOGNAME|SHELL|PATH|TMPDIR|TZ|LANG|LC_\w+|XDG_\w+|GOALD_(RUNTIME_DIR|LOG_LEVEL)|NODE_EXTRA_CA_CERTS|(WAYLAND_)?DISPLAY|DBUS_SESSION_BUS_ADDRESS|PULSE_SERVER)$/;

/** Asks the phone process, and starts it if it is not up. */
export async function callPhone<Name extends keyof PhoneRequests>(
  env: Env,
  method: Name,
  params: Parameters<PhoneRequests[Name]>[0],
  signal?: AbortSignal,
): Promise<Awaited<ReturnType<PhoneRequests[Name]>>> {
  const paths = phonePaths(env);
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
  for (let attempt = 1; ; attempt++) {
    verifyRuntimeHome(paths);
    const response = await post(paths.socket, { body, silenceMs: SILENCE_MS, signal });
    if (response.kind === 'answered') return resultOf<never>(response.body);
    if (response.kind === 'frozen' || attempt === ATTEMPTS) {
      throw new GoalError('no_daemon', `The phone process does not answer. End it (its pid is in ${paths.pid}).`);
    }
    const own = Object.entries(env).filter(([name]) => USERS_VARIABLES.test(name));
    await launchProgram('phone process', 'goald-phone', [], Object.fromEntries(own));
  }
}
