import type { Diagnosis, HostSetup, InstallTarget } from '../host-setup.ts';

export const STUB_FILE = '.opencode/plugins/goald.js';

/**
 * Only a pointer, so that an upgrade of goald needs no new `init`.
 * OpenCode says nothing when a plugin fails to load.
 */
export const stub = ({
  program,
  node,
  isForTurn,
}: InstallTarget) => `// Written by \`goalctl init\`, and removed by \`goalctl uninstall\`.
import { createRequire } from 'node:module';

const PLUGIN = ${JSON.stringify(program('opencode-plugin'))};
const NODE = ${JSON.stringify(node)};

export const goald = async (host) => {
  try {
    return createRequire(import.meta.url)(PLUGIN).load(host, NODE${isForTurn ? ', true' : ''});
  } catch (error) {
    const why = String(error.message).split('\\n')[0];
    const message = \`goald could not be loaded, so no goal is held. Run \\\`goalctl init\\\` again, or delete .opencode/plugins/goald.js. (\${why})\`;
    const told = new Set();
    return {
      async 'chat.message'({ sessionID }) {
        if (told.has(sessionID)) return;
        told.add(sessionID);
        if (process.argv.includes('run') || process.argv.includes('serve')) console.error(message);
        // Once the session's view has opened, which would hide it.
        const body = { message, variant: 'error', duration: 15000 };
        setTimeout(() => host.client.tui.showToast({ body }).catch(() => {}), 1000).unref();
      },
    };
  }
};
`;

function diagnose({ env }: InstallTarget): Diagnosis[] {
  const variable = ['OPENCODE_PURE', 'OPENCODE_DISABLE_PROJECT_CONFIG'].find((name) =>
    /^(1|true)$/i.test(env[name] ?? ''),
  );
  if (!variable) return [];
  const detail = `${variable} keeps OpenCode from loading goald's plugin, so no session is held.`;
  return [{ subject: 'plugin', state: 'fail', detail, remedy: 'Unset it.' }];
}

export const opencode: HostSetup = {
  title: 'OpenCode',
  program: 'opencode',
  additions: (target) => [{ kind: 'file', file: STUB_FILE, content: stub(target) }],
  notes: () => ['In OpenCode, type /goal. Restart it if it is open, since it loads plugins only as it starts.'],
  diagnose,
};
