import { onTestFinished } from 'vitest';
import { runCli } from '../../client/commands/run.ts';
import { startDaemon } from '../../daemon/main.ts';
import { claude as claudeAdapter, claudeWaiter } from '../../hooks/claude/adapter.ts';
import { runHook } from '../../hooks/run-hook.ts';
import { elect } from '../../shared/election.ts';
import type { Change } from '../../shared/goal/change.ts';
import { fakeClock } from './fake-clock.ts';
import { type Files, type Scratch, type ScratchOptions, scratchProject, withJson } from './scratch.ts';
import { rpc, untilStatus } from './socket.ts';

/** `goalctl`, run inside the test's process. It reaches the daemon over the socket like any other. */
export async function goalctl(
  { root, env }: Scratch,
  args: string[],
  more: { env?: object; cwd?: string; input?: string; signal?: AbortSignal; onOutput?: (text: string) => void } = {},
) {
  const output = { out: '', err: '' };
  const code = await runCli(args, {
    cwd: more.cwd ?? root,
    env: { ...env, ...more.env },
    out(text) {
      output.out += text;
      more.onOutput?.(text);
    },
    err: (text) => (output.err += text),
    readStdin: () => Buffer.from(more.input ?? ''),
    isTerminal: false,
    hasColour: false,
    signal: more.signal,
  });
  return withJson({ code, ...output });
}

/** A Claude Code session, as its hooks and its shell appear to goald. */
function claudeSession(project: Scratch, id: string, pid?: number) {
  const { root } = project;
  const env = { ...project.env, CLAUDE_PROJECT_DIR: root, CLAUDE_CODE_SESSION_ID: id, CLAUDE_PID: pid?.toString() };
  const transcript = `${project.home}/${id}.jsonl`;
  let calls = 0;
  async function hook(hook_event_name: string, payload: object = {}) {
    const input = JSON.stringify({
      session_id: id,
      cwd: root,
      transcript_path: transcript,
      hook_event_name,
      ...payload,
    });
    const { stdout, stderr, exit = 0 } = await runHook(claudeAdapter, input, env, () => root);
    const output: any = stdout ?? {};
    return {
      output,
      stderr,
      exit,
      hold: output.decision === 'block' ? (output.reason as string) : undefined,
      context: output.hookSpecificOutput?.additionalContext as string | undefined,
      denied: output.hookSpecificOutput?.permissionDecisionReason as string | undefined,
      notice: output.systemMessage as string | undefined,
    };
  }
  /** Announces a tool call, does it unless it is refused, and reports its end. */
  async function useTool(tool_name: string, tool_input: object, effect?: () => unknown) {
    const call = { tool_name, tool_input, tool_use_id: `${id}-${++calls}` };
    const { denied } = await hook('PreToolUse', call);
    if (!denied) await effect?.();
    return { ...(await hook('PostToolBatch', { tool_calls: [call] })), denied };
  }
  return {
    id,
    transcript,
    hook,
    useTool,
    /** The background hook that can wake the session. It resolves when that hook exits. */
    waiter: (more: object = {}) => {
      const input = JSON.stringify({ session_id: id, cwd: root, hook_event_name: 'Stop' });
      return runHook(claudeWaiter, input, { ...env, CLAUDE_CODE_SESSION_ATTENDED: '1', ...more }, () => root);
    },
    start: (source = 'startup') => hook('SessionStart', { source }),
    prompt: (prompt = 'carry on') => hook('UserPromptSubmit', { prompt }),
    stop: (payload: object = {}) => hook('Stop', payload),
    end: (reason = 'prompt_input_exit') => hook('SessionEnd', { reason }),
    shell: (command: string, effect?: () => unknown) => useTool('Bash', { command }, effect),
    async edit(files: Files) {
      let last: Awaited<ReturnType<typeof useTool>> | undefined;
      for (const [path, content] of Object.entries(files)) {
        last = await useTool('Write', { file_path: `${root}/${path}`, content }, () =>
          project.write({ [path]: content }),
        );
      }
      return last as NonNullable<typeof last>;
    },
    /** `goalctl` in the agent's shell. */
    ctl: (...args: string[]) => goalctl(project, args, { env }),
    /** What the user types after `/goal`: its answer, and the prompt if it starts a turn. */
    async slash(command_args: string) {
      await hook('UserPromptSubmit', { prompt: `/goal ${command_args}` });
      const { hold, notice, context } = await hook('UserPromptExpansion', { command_name: 'goal', command_args });
      return { text: (hold ?? notice) as string, prompt: context };
    },
  };
}

/** A scratch project whose real daemon runs inside the test's process, with a fake clock and a fake speaker. */
export async function openProject(options: ScratchOptions & { hasAudio?: boolean } = {}) {
  const scratch = scratchProject({ ...options, env: { GOALD_NO_DAEMON: '1', ...options.env } });
  const { paths, env } = scratch;
  const clock = fakeClock();
  const sounds: string[] = [];
  const hasAudio = options.hasAudio ?? true;
  const speaker = {
    play: async (sound: string) => hasAudio && sounds.push(sound) > 0,
    probe: async () => ({ player: hasAudio ? 'fake' : null, failures: hasAudio ? [] : ['ffplay: not found'] }),
  };
  const start = async () => startDaemon({ paths, env, clock, speaker, lease: (await elect(paths)) as any });
  let daemon = await start();

  // Only this object and `pass` know the daemon's parts, so that reshaping the daemon changes no test.
  const internals = {
    stopDaemon: () => daemon.close('test'),
    /** Resolves once the daemon has stopped, for whatever reason. */
    daemonStopped: () => daemon.closed,
    /** Resolves once all that is queued has been written. */
    settle: () => daemon.store.updateQuietly(() => {}),
    /** Changes the state as goald itself. */
    update: (edit: (change: Change) => void) => daemon.store.update(daemon.runtime.self, edit),
    /** The same, but the change is saved, with all that is queued, before the call returns. */
    updateAtOnce(edit: (change: Change) => void) {
      void internals.update(edit);
      daemon.store.problems.set('save', 'makes the next refresh write at once');
      daemon.store.refresh();
    },

    scan: () => daemon.workspace.scan(),
    scannedFiles: (tree) => daemon.workspace.scannedFiles(tree),
    savedTrees: () => daemon.savedTrees,
    copies: () => daemon.copies,

    /** Asks for a run ahead. With `force`, current results do not count. */
    scheduleAhead: ({ force = false } = {}) => daemon.runAhead.schedule({ fresh: force }),
    /** Resolves when the run ahead that is under way, if any, has ended. */
    aheadIdle: () => daemon.runAhead.idle,

    /** How many Stops of the session have no answer yet. */
    stopsWaiting: (session: string) => daemon.sessions.tracker.activityOf(session).stopsWaiting,
    /** Calls back when the next held Stop has looked for results to reuse, and before it starts any check. */
    onceStopHasLooked: (callback: () => void) => void daemon.runtime.bus.once('evidence', callback),
    permissionPrompt: (session: string) => {
      const { phase } = daemon.sessions.tracker.activityOf(session);
      return phase.kind === 'asking' ? phase : undefined;
    },
    isToolRunning: () => daemon.workspace.actions.isAnyoneWriting,
    readTranscript: (session: string) => daemon.sessions.meter.read(session),

    /** Resolves when the next request reaches the daemon. */
    arrival: () => new Promise<void>((resolve) => daemon.runtime.bus.once('arrival', resolve)),
    /** Resolves when the daemon next answers a request for the method. */
    requested: (method: string) =>
      new Promise<void>((resolve) =>
        daemon.runtime.bus.on('request', (request) => request.method === method && resolve()),
      ),
    /** Tells the health figures of a request that never took place. */
    countRequest: (request: { method: string; ms: number; waits: boolean; error?: string }) =>
      daemon.runtime.bus.emit('request', request),
    /** Resolves when the notices under way, if any, have been tried. */
    noticesIdle: () => daemon.notices.idle,
    health: () => daemon.health.snapshot(),
    raiseAlert: (name: string, message: string) =>
      daemon.health.alerts.set(name, { name, message, since: clock.now() }),
    /** Resolves when the write to Neo4j that is under way, if any, has ended. */
    graphIdle: () => daemon.graph.idle,
  };

  const project = {
    ...scratch,
    ...internals,
    clock,
    sounds,
    async restart() {
      await project.stopDaemon();
      daemon = await start();
    },
    ctl: (...args: string[]) => goalctl(scratch, args),
    session: (id = 'worker', pid?: number) => claudeSession(scratch, id, pid),
    rpc: (method: string, params?: object) => rpc(scratch, method, params),
    status: async () => (await project.rpc('goal.status')).result,
    goal: async () => (await project.status()).goal,

    until: (passes: (status: any) => unknown) => untilStatus(scratch, passes, 1e9),
    /** `goalctl set`, and its whole first round. By default, on the sample's check. */
    async set(...args: string[]) {
      const result = await project.ctl('set', ...(args.length > 0 ? args : ['Fix the app', '--check', './check.sh']));
      if (result.code !== 0) throw new Error(result.err);
      await project.until(({ evaluating }) => !evaluating);
      return result;
    },
    /** A session that has taken the goal and is in the middle of a turn. */
    async worker(id = 'worker', pid?: number) {
      const session = project.session(id, pid);
      await session.start();
      await session.prompt();
      await project.settle();
      return session;
    },
    /** Lets time pass, and then the runs that it started end. */
    async pass(ms: number) {
      await clock.advance(ms);
      await daemon.sessions.watchdog.inspect();
      await project.aheadIdle();
      await project.settle();
    },
  };
  onTestFinished(() => project.stopDaemon());
  return project;
}

export type Project = Awaited<ReturnType<typeof openProject>>;
