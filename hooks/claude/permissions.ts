import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  allowRuleFor,
  MANAGED_FOLDER,
  type Settings,
  settingsFiles,
  userFolder,
} from '../../client/setup/claude-settings.ts';
import { listProcesses } from '../../shared/processes/process-list.ts';
import { gitFolders } from '../../shared/project/git-folders.ts';
import { readJsonFile } from '../../shared/project/json-file.ts';
import type { Env } from '../../shared/project/paths.ts';
import { hasOwnGoalctl, matchesWhole, patternNames } from '../permissions.ts';

/** These bring rules that are in none of the usual files, or leave some of those files out. */
const FLAGS_WITH_RULES = / --(disallowed-?tools|(managed-)?settings|setting-sources)\b/i;
const DEVICE_POLICY = '/Library/Managed Preferences/com.anthropic.claudecode.plist';

export function ruleNames(rule: string, line: string): boolean {
  const [, tool = '', pattern = '*'] = /^([^(]*)(?:\((.*)\))?$/s.exec(rule.trim()) ?? [];
  return matchesWhole(tool.trim(), 'Bash') && patternNames(pattern, line);
}

/** Every file that the session may have read. Throws if one is unreadable. */
function readSettings(env: Env, cwd: string): Settings[] {
  const start = env.CLAUDE_PROJECT_DIR ?? cwd;
  const git = gitFolders(start);
  const roots = [start, ...(git ? [git.top, dirname(git.common)] : [])];
  const dropIns = join(MANAGED_FOLDER, 'managed-settings.d');
  const files = new Set([
    ...roots.flatMap((root) => settingsFiles(root, env)),
    ...(existsSync(dropIns) ? readdirSync(dropIns) : []).map((name) => join(dropIns, name)),
    join(userFolder(env), 'remote-settings.json'),
  ]);
  return [...files].map((file) => readJsonFile(file) ?? {});
}

function settingsAllow(all: Settings[], lines: string[]): boolean {
  const rules = (kind: 'allow' | 'ask' | 'deny') => all.flatMap(({ permissions }) => permissions?.[kind] ?? []);
  return (
    !all.some(({ sandbox, allowManagedPermissionRulesOnly }) => sandbox?.enabled || allowManagedPermissionRulesOnly) &&
    rules('allow').includes(allowRuleFor('check')) &&
    ![...rules('deny'), ...rules('ask')].some((rule) => lines.some((line) => ruleNames(rule, line)))
  );
}

async function hasRulesOutsideFiles({ CLAUDE_PID }: Env): Promise<boolean> {
  const host = (await listProcesses()).find(({ pid }) => pid === Number(CLAUDE_PID));
  return !host || FLAGS_WITH_RULES.test(host.commandLine()) || existsSync(DEVICE_POLICY);
}

/** Whether the rewritten line runs without a question, and gets round no rule of the user's. */
export async function mayRewrite(lines: string[], env: Env, cwd: string): Promise<boolean> {
  return hasOwnGoalctl(env) && settingsAllow(readSettings(env, cwd), lines) && !(await hasRulesOutsideFiles(env));
}
