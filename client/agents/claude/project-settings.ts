import { readJsonFile } from '../../../shared/project/json-file.ts';
import { SETTINGS } from '../../setup/claude-settings.ts';
import { MCP_SERVER } from '../../setup/host-parts.ts';
import type { InstallTarget } from '../../setup/host-setup.ts';
import { SERVERS } from '../../setup/hosts/claude.ts';
import { readUserState } from './user-state.ts';

interface Settings {
  permissions?: { deny?: string[] };
  enabledMcpjsonServers?: string[];
  enableAllProjectMcpServers?: boolean;
  mcpServers?: object;
}

/** Claude Code ignores a file that it cannot read. */
function readSettings(file: string): Settings {
  try {
    return readJsonFile(file) ?? {};
  } catch {
    return {};
  }
}

/** What the user has allowed the repository. `claude -p` does not ask, and would run all its hooks and servers. */
export function projectSettings(folder: string, { paths: { root }, env }: InstallTarget) {
  const answers = readUserState(env).projects?.[root];
  const approvals: Settings[] = [answers ?? {}, readSettings(`${root}/${SETTINGS}`)];
  const isApproved = (name: string) =>
    approvals.some((each) => each.enableAllProjectMcpServers || each.enabledMcpjsonServers?.includes(name));
  const servers = Object.keys(readSettings(`${folder}/${SERVERS}`).mcpServers ?? {});
  const files = [`${folder}/.claude/settings.json`, `${root}/${SETTINGS}`];
  return {
    isTrusted: !!answers?.hasTrustDialogAccepted,
    unapprovedServers: servers.filter((name) => name !== MCP_SERVER && !isApproved(name)),
    /** These only forbid, so they need no trust. */
    denyRules: files.flatMap((file) => readSettings(file).permissions?.deny ?? []),
  };
}
