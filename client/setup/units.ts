import { basename } from 'node:path';
import { badInput } from '../../shared/errors.ts';
import { toolchainOf } from '../../shared/project/environment.ts';
import type { Paths } from '../../shared/project/paths.ts';
import type { InstallTarget } from './host-setup.ts';

/** The templates that all projects share. The files in systemd/ are generated from these. */
export const TEMPLATES = {
  'goald@.service': `# One instance a project. \`goalctl service install\` adds a drop-in with its folder and environment.
[Unit]
Description=goald for project %i
Requires=goald@%i.socket
After=goald@%i.socket

[Service]
ExecStart=/usr/bin/env goald
Restart=on-failure
# The daemon ends its own checks, and records that it did.
KillMode=mixed
TimeoutStopSec=20
`,
  'goald@.socket': `# The instance is the name of the project's runtime folder. Clients that connect here start the service.
[Unit]
Description=goald socket for project %i

[Socket]
ListenStream=/tmp/goald-%U/%i/socket
SocketMode=0600
DirectoryMode=0700
RemoveOnStop=yes

[Install]
WantedBy=sockets.target
`,
};

export const unitOf = ({ runtime }: Paths, kind: 'service' | 'socket') => `goald@${basename(runtime)}.${kind}`;

/** These decide where goald's files are, so the daemon must agree with its clients even on their absence. */
const PLACES = ['XDG_CONFIG_HOME', 'XDG_STATE_HOME', 'GOALD_RUNTIME_DIR'];

function literal(text: string): string {
  if (/\p{Cc}/u.test(text)) {
    throw badInput(`systemd cannot be given ${JSON.stringify(text)}, which holds a control character. Rename it.`);
  }
  return text.replaceAll('%', '%%');
}

const quoted = (text: string) => `"${literal(text).replace(/["\\]/g, '\\$&')}"`;

/** What makes the templates this project's, by path from the unit folder. */
export function dropIns({ paths, env, launcher }: InstallTarget): Record<string, string> {
  const own = Object.entries(env).filter(([name, value]) => value && /^(HOME|XDG_\w+|GOALD_RUNTIME_DIR)$/.test(name));
  const variables = Object.entries({ ...toolchainOf(env), ...Object.fromEntries(own) });
  const service = [
    '[Unit]',
    `Description=goald in ${quoted(paths.root)}`,
    '',
    '[Service]',
    'ExecStart=',
    `ExecStart=/bin/sh -c ${quoted(launcher('goald', '-C', paths.root)).replaceAll('$', () => '$$')}`,
    ...variables.map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`),
    ...PLACES.filter((name) => !env[name]).map((name) => `UnsetEnvironment=${name}`),
  ];
  return {
    [`${unitOf(paths, 'service')}.d/project.conf`]: `${service.join('\n')}\n`,
    [`${unitOf(paths, 'socket')}.d/project.conf`]: `[Socket]\nListenStream=\nListenStream=${literal(paths.socket)}\n`,
  };
}
