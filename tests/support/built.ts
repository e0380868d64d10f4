import { readFileSync } from 'node:fs';
import { eventually, type Files, isAlive, type Scratch, type ScratchOptions, scratchProject } from './scratch.ts';
import { rpc, untilStatus } from './socket.ts';

type More = Parameters<Scratch['run']>[2];

/** A scratch project used through the built programs alone, each as a process. */
export function builtProject(options: ScratchOptions = {}) {
  const scratch = scratchProject(options);
  const { root, paths, run } = scratch;
  let calls = 0;

  /** A Claude Code hook of the session "worker". */
  async function hook(hook_event_name: string, payload: object = {}, more: More = {}) {
    const input = JSON.stringify({ session_id: 'worker', cwd: more.cwd ?? root, hook_event_name, ...payload });
    const { code, out } = await run('goald-hook', ['claude'], { ...more, input });
    const output = JSON.parse(out || '{}');
    return {
      code,
      hold: output.decision === 'block' ? (output.reason as string) : undefined,
      context: output.hookSpecificOutput?.additionalContext as string | undefined,
      notice: output.systemMessage as string | undefined,
    };
  }

  const project = {
    ...scratch,
    hook,
    ctl: (...args: string[]) => run('goalctl', args),
    status: async (more?: More) => (await run('goalctl', ['status', '--json'], more)).json,
    rpc: (method: string, params?: object) => rpc(scratch, method, params),
    pid: () => Number(readFileSync(paths.pid, 'utf8')),
    /** Ends the daemon, and waits until it is gone. */
    async kill(signal: NodeJS.Signals = 'SIGKILL') {
      const pid = project.pid();
      process.kill(pid, signal);
      await eventually(() => !isAlive(pid));
    },
    until: (passes: (status: any) => unknown) => untilStatus(scratch, passes),
    /** `goalctl set`, and its whole first round. By default, on the sample's check. */
    async set(...args: string[]) {
      const result = await project.ctl('set', ...(args.length > 0 ? args : ['Fix the app', '--check', './check.sh']));
      if (result.code !== 0) throw new Error(result.err);
      return (await project.until(({ evaluating }) => !evaluating)).goal;
    },
    /** Lets the session take the goal and begin a turn. */
    async startWork() {
      await hook('SessionStart', { source: 'startup' });
      await hook('UserPromptSubmit', { prompt: 'carry on' });
    },
    /** The agent writes these files. */
    async edit(files: Files) {
      const tool_calls = Object.entries(files).map(([path, content]) => ({
        tool_name: 'Write',
        tool_input: { file_path: `${root}/${path}`, content },
        tool_use_id: `call-${++calls}`,
      }));
      for (const call of tool_calls) await hook('PreToolUse', call);
      scratch.write(files);
      await hook('PostToolBatch', { tool_calls });
    },
    stop: (payload: object = {}, more?: More) => hook('Stop', payload, more),
  };
  return project;
}

export type BuiltProject = ReturnType<typeof builtProject>;
