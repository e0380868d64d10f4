import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  allowRuleFor,
  MANAGED_FOLDER,
  type Settings,
  settingsFiles,
  userFolder,
} from '../../client/setup/claude-settings.ts';
import { findOnPath } from '../../client/setup/install-target.ts';
import { listProcesses } from '../../shared/processes/process-list.ts';
import { programFile } from '../../shared/processes/programs.ts';
import { gitFolders } from '../../shared/project/git-folders.ts';
import { readJsonFile } from '../../shared/project/json-file.ts';
import type { Env } from '../../shared/project/paths.ts';

// Claude Code holds only the rewritten command against its rules and its sandbox, so goald holds the agent's against them.

/** These bring rules that are in none of the usual files, or leave some of those files out. */
const FLAGS_WITH_RULES = / --(disallowed-?tools|(managed-)?settings|setting-sources)\b/i;
const DEVICE_POLICY = '/Library/Managed Preferences/com.anthropic.claudecode.plist';

const withoutQuotes = (text: string) => text.replace(/['"\\]/g, '').replace(/\s+/g, ' ');
const asLiteral = (text: string) => text.replace(/[^\w\s]/g, '\\$&');

/** Wider than Claude Code's own matching: the rule's words may stand anywhere in the line. */
export function ruleNames(rule: string, line: string): boolean {
  const [, tool = '', pattern = '*'] = /^([^(]*)(?:\((.*)\))?$/s.exec(rule.trim()) ?? [];
  const sourceOf = (text: string) => text.split('*').map(asLiteral).join('.*');
  if (!new RegExp(`^${sourceOf(tool.trim())}$`).test('Bash')) return false;
  const words = sourceOf(withoutQuotes(pattern.replace(/[: ]\*$/, '')).trim());
  return new RegExp(`(?<![\\w-])${words}(?![\\w-])`).test(withoutQuotes(line));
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

function hasOwnGoalctl(env: Env): boolean {
  const found = findOnPath('goalctl', env);
  return !!found && realpathSync(found) === realpathSync(programFile('goalctl'));
}

/** Whether the rewritten line runs without a question, and gets round no rule of the user's. In doubt, it is false. */
export async function mayRewrite(original: string, rewritten: string, env: Env, cwd: string): Promise<boolean> {
  try {
    const isAllowed = hasOwnGoalctl(env) && settingsAllow(readSettings(env, cwd), [original, rewritten]);
    return isAllowed && !(await hasRulesOutsideFiles(env));
  } catch {
    return false;
  }
}
