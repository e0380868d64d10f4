import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { refused } from '../../shared/errors.ts';
import { replaceFile } from '../../shared/project/durable.ts';
import { type Env, type Paths, verifyRuntimeHome } from '../../shared/project/paths.ts';
import { oneLine, plain } from '../../shared/text.ts';
import type { Run } from '../commands/command.ts';
import { stopDaemon } from '../commands/daemon.ts';
import type { Connection } from '../connection/client.ts';
import { requireUser } from './agent-guard.ts';
import { installTargetOf } from './install-target.ts';
import { dropIns, TEMPLATES, unitOf } from './units.ts';

const SYSTEMCTL_MS = 60_000;

const unitFolder = ({ userConfig }: Paths) => join(userConfig, '../../systemd/user');
const unitsOf = (paths: Paths) => [unitOf(paths, 'socket'), unitOf(paths, 'service')];

/** Why it failed, if it did. */
function systemctl(env: Env, ...args: string[]): string | undefined {
  const options = { env, encoding: 'utf8', timeout: SYSTEMCTL_MS } as const;
  const { status, stderr, error } = spawnSync('systemctl', ['--user', ...args], options);
  return status === 0 ? undefined : oneLine(error?.message ?? stderr) || `systemctl ${args[0]} failed`;
}

/** Says whether the project had a service. The templates go with the last one. */
export function removeService({ paths, env }: Connection): boolean {
  const folder = unitFolder(paths);
  const units = unitsOf(paths);
  if (!units.some((unit) => existsSync(`${folder}/${unit}.d`))) return false;
  // With no manager to tell, nothing runs, and removing the files is all there is to do.
  systemctl(env, 'stop', ...units);
  const own = [...units.map((unit) => `${unit}.d`), `sockets.target.wants/${unitOf(paths, 'socket')}`];
  for (const name of own) rmSync(join(folder, name), { recursive: true, force: true });
  if (!readdirSync(folder).some((name) => /^goald@.+\.service\.d$/.test(name))) {
    for (const name of Object.keys(TEMPLATES)) rmSync(join(folder, name), { force: true });
  }
  systemctl(env, 'daemon-reload');
  return true;
}

export const installService: Run = async (context) => {
  const { connection } = context;
  const { paths, env } = connection;
  await requireUser(connection);
  const absence = systemctl(env, 'show-environment');
  if (absence) {
    throw refused(
      `No systemd user manager answers (${absence}). goald needs none: the daemon starts when it is needed.`,
    );
  }
  verifyRuntimeHome(paths);
  const files = Object.entries({ ...TEMPLATES, ...dropIns(installTargetOf(connection)) }).map(
    ([name, content]) => [join(unitFolder(paths), name), content] as const,
  );
  const [socket, service] = [unitOf(paths, 'socket'), unitOf(paths, 'service')];
  // An earlier service first, or its socket would start the daemon again.
  systemctl(env, 'stop', socket, service);
  await stopDaemon(context);
  for (const [path, content] of files) {
    mkdirSync(dirname(path), { recursive: true });
    replaceFile(path, content, 0o644);
  }
  const failure =
    systemctl(env, 'daemon-reload') ?? systemctl(env, 'enable', '--now', socket) ?? systemctl(env, 'start', service);
  if (failure) {
    removeService(connection);
    throw refused(
      `systemd did not start the service (${failure}). It is removed again; the daemon starts when it is needed.`,
    );
  }
  const lines = [
    `systemd now runs this project's daemon, as ${service}.`,
    ...files.map(([path]) => `  wrote ${plain(path)}`),
    'To keep it running after you log out: loginctl enable-linger',
  ];
  return { text: lines.join('\n'), json: { service, socket, files: files.map(([path]) => path) } };
};

export const uninstallService: Run = async ({ connection }) => {
  await requireUser(connection);
  const removed = removeService(connection);
  const text = removed
    ? 'The service is removed. The daemon starts when it is needed.'
    : 'This project has no service.';
  return { text, json: { removed } };
};
