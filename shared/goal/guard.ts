import { posix } from 'node:path';
import type { Tool } from '../rpc/events.ts';
import { userVerbIn } from '../rpc/verbs.ts';
import { readShell, unquoted } from '../shell/commands.ts';
import { filesWritten, isGoalctl, onlyReads } from '../shell/line.ts';
import { goalFor, isLive, isWorker } from './queries.ts';
import type { State } from './schema.ts';
import { guarded, hostGoalRefusal, userOnly } from './wording/refusals.ts';

/** The files through which each host finds goald's hooks. */
export const HOOK_FILES =
  /(^|\/)(\.claude\/(settings\.local\.json|skills\/goal(\/|$))|\.codex\/(hooks\.json|config\.toml|skills\/goal(\/|$))|\.gemini\/(settings\.json|commands\/goal\.toml)|\.github\/copilot\/settings\.local\.json|\.pi\/extensions\/goald|\.opencode\/plugins\/goald)/;
const HOST_FOLDERS = /(^|\/)\.(claude|codex|gemini|pi|opencode|github\/copilot)\/?$/;
const HOST_SETTINGS = /(^|\/)\.(claude|codex|gemini|copilot|github\/copilot)\/[\w.]*(settings|config)[\w.]*$/;
const HOOKS_OFF = /disableAllHooks|hooksConfig|GOALD_NO_DAEMON/;

const WRAPPERS = /^(env|command|exec|nohup|time|timeout|nice|sudo|setsid|xargs|npx|node)$/;

/** The user-only verb that this command gives to goalctl, however it is wrapped. */
function userVerb(words: string[]): string | undefined {
  const start = words.findIndex(isGoalctl);
  const [program = ''] = words;
  if (start < 0 || !(isGoalctl(program) || WRAPPERS.test(posix.basename(program)))) return undefined;
  const args = words.slice(start + 1);
  if (args.includes('--help') || args.includes('--dry-run')) return undefined;
  const isValue = (index: number) => /^(-C|--directory|--session|--run)$/.test(args[index - 1] ?? '');
  return userVerbIn(args.filter((arg, index) => !arg.startsWith('-') && !isValue(index)));
}

/** The user-only verb in a prompt that this command gives to an agent, where it would arrive as if typed. */
function promptedVerb(words: string[]): string | undefined {
  if (!words.some((word) => /(^|\/)(claude|codex|gemini|pi|opencode|copilot)$/.test(word))) return undefined;
  const prompts = words.map(
    (word) => /^(?:--[\w-]+=)?\s*[/$](?:goald:)?goal\s+(\w+)\s*(\w*)/.exec(word)?.slice(1) ?? [],
  );
  return prompts.map(userVerbIn).find(Boolean);
}

/** Where a tool call runs. */
export interface Place {
  cwd: string;
  /** goald's own files and folders, as absolute paths. */
  ownPaths: string[];
}

function pathRefusal(path: string, content: string, { cwd, ownPaths }: Place): string | undefined {
  const absolute = posix.resolve(cwd, path);
  const isOwn = ownPaths.some((own) => absolute === own || absolute.startsWith(`${own}/`));
  if (isOwn || /(^|\/)\.(local\/state|config)\/goald(\/|$)/.test(path)) return guarded("goald's own state");
  const turnsOff = HOST_SETTINGS.test(absolute) && HOOKS_OFF.test(content);
  return HOOK_FILES.test(absolute) || turnsOff ? guarded("the host's hook setup") : undefined;
}

const editRefusal = (paths: string[], content: string, place: Place): string | undefined =>
  paths.map((path) => pathRefusal(path, content, place)).find(Boolean);

/** The arguments that may be paths to write. A hold names a check's log, so any program may be given that. */
const pathsIn = (args: string[]) =>
  args
    .filter((arg, index) => ![arg, args[index - 1] ?? ''].some((word) => /^--(exclude|ignore)/.test(word)))
    .map((arg) => arg.replace(/^-*\w[\w-]*=/, ''))
    .filter((arg) => (!/\s/.test(arg) || arg.startsWith('/')) && !arg.endsWith('.log'));

function shellRefusal(line: string, place: Place, depth = 0): string | undefined {
  for (const command of readShell(line).commands) {
    const words = command.words.map(unquoted);
    const cwd = posix.resolve(place.cwd, command.folder);
    const isReader = onlyReads(command);
    const [program = '', ...args] = words;
    const verb = userVerb(words) ?? (isReader ? undefined : promptedVerb(words));
    if (verb) return userOnly(verb);
    if (/^(rm|mv)$/.test(program) && args.some((arg) => HOST_FOLDERS.test(arg))) {
      return guarded("the host's hook setup");
    }
    const paths = [...filesWritten(command), ...(isReader ? [] : pathsIn(args))];
    const refusal = editRefusal(paths, line, { ...place, cwd });
    if (refusal) return refusal;
    const flag = words.findIndex((word) => /^(-\w*c|-e|eval)$/.test(word));
    const script = flag >= 0 && !isReader && program !== 'git' ? words[flag + 1] : undefined;
    if (!script || depth > 2) continue;
    // Code in another language cannot be read as shell, but the paths that it quotes can.
    const quoted = [...script.matchAll(/['"]([^'"\s]+)['"]/g)].map(([, path = '']) => path);
    const inner = shellRefusal(script, { ...place, cwd }, depth + 1) ?? editRefusal(quoted, line, { ...place, cwd });
    if (inner) return inner;
  }
  return undefined;
}

/** Why the agent may not make this call, if it may not. */
export function toolRefusal(state: State, session: string, tool: Tool, place: Place): string | undefined {
  if (!state.goals.some(isLive)) return undefined;
  const goal = goalFor(state, session);
  switch (tool.kind) {
    case 'shell':
      return shellRefusal(tool.command, place);
    case 'edit':
      return editRefusal(tool.paths, tool.content, place);
    case 'host_goal_done':
      return goal?.status === 'active' && isWorker(goal, session) ? hostGoalRefusal(goal) : undefined;
    case 'extension':
    case 'other':
      return undefined;
  }
}
