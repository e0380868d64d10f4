import { join, relative } from 'node:path';
import { messageOf } from '../../../shared/errors.ts';
import { isObject, readJsonFile } from '../../../shared/project/json-file.ts';
import type { Env } from '../../../shared/project/paths.ts';
import { leadsOut } from '../../../shared/relative-path.ts';
import type { Diagnosis, HostSetup, InstallTarget } from '../host-setup.ts';

export const STUB_FILE = '.pi/extensions/goald.js';

export const stub = ({
  program,
  node,
  isForTurn,
}: InstallTarget) => `// Loads goald into Pi. \`goalctl init\` writes this file, and \`goalctl uninstall\` removes it.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { VERSION } from '@earendil-works/pi-coding-agent';
import * as tui from '@earendil-works/pi-tui';

const plugin = ${JSON.stringify(program('pi-plugin'))};
const node = ${JSON.stringify(node)};

export default function goald(pi) {
  try {
    createRequire(plugin)(plugin).activate(pi, { tui, version: VERSION, node: existsSync(node) ? node : undefined${isForTurn ? ', isForTurn: true' : ''} });
  } catch (error) {
    const why = String(error.message).split('\\n')[0];
    const text = \`goald did not load, so no goal holds this session (\${why}). Run \\\`goalctl init\\\`, or delete .pi/extensions/goald.js.\`;
    pi.on('session_start', (_event, ctx) => (ctx.hasUI ? ctx.ui.notify(text, 'warning') : console.error(text)));
  }
}
`;

const TRUST = 'Start `pi` here and choose Trust, or type /trust. With -p, add --approve.';

export const userFolder = (env: Env) =>
  (env.PI_CODING_AGENT_DIR || '~/.pi/agent').replace(/^~(?=\/|$)/, () => env.HOME ?? '~');

export function readSettings(folder: string, name = 'settings.json'): Record<string, unknown> {
  const settings = readJsonFile(join(folder, name));
  return isObject(settings) ? settings : {};
}

/** The saved decision for the nearest folder, or else the user's default. */
export function isTrusted({ paths, env }: InstallTarget): boolean {
  const folder = userFolder(env);
  const [nearest] = Object.entries(readSettings(folder, 'trust.json'))
    .filter(([path, decision]) => typeof decision === 'boolean' && !leadsOut(relative(path, paths.root)))
    .sort(([a], [b]) => b.length - a.length);
  return nearest ? nearest[1] === true : readSettings(folder).defaultProjectTrust === 'always';
}

function diagnoseTrust(target: InstallTarget): Diagnosis {
  const subject = 'trust';
  try {
    if (isTrusted(target)) return { subject, state: 'ok', detail: 'Pi trusts this project.' };
    const detail = 'Pi does not trust this project, and skips goald without a word until it does.';
    return { subject, state: 'warn', detail, remedy: TRUST };
  } catch (error) {
    return { subject, state: 'warn', detail: messageOf(error), remedy: "Mend Pi's settings." };
  }
}

export const pi: HostSetup = {
  title: 'Pi',
  program: 'pi',
  additions: (target) => [{ kind: 'file', file: STUB_FILE, content: stub(target) }],
  notes: () => [`Pi loads goald only in a project that it trusts. ${TRUST}`],
  diagnose: (target) => [diagnoseTrust(target)],
};
