import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { projectPaths } from '../shared/project/paths.ts';

export const program = (name: string) => fileURLToPath(new URL(`../dist/${name}.cjs`, import.meta.url));

/** A transcript of about this size, of replies and tool results, all from before the goal. */
export function transcriptOf(megabytes: number): string {
  const timestamp = new Date(Date.now() - 3_600_000).toISOString();
  const pair = (id: number) =>
    `${JSON.stringify({ type: 'assistant', timestamp, message: { id: `m${id}`, content: 'x'.repeat(900), usage: { output_tokens: 20 } } })}\n` +
    `${JSON.stringify({ type: 'user', timestamp, message: { content: 'y'.repeat(4_000) } })}\n`;
  return Array.from({ length: (megabytes * 2 ** 20) / pair(0).length }, (_, id) => pair(id)).join('');
}

function createProject(fileCount: number) {
  const base = realpathSync(mkdtempSync('/tmp/goald-bench-'));
  const root = `${base}/project`;
  const PATH = `${base}/bin:${dirname(process.execPath)}:/usr/bin:/bin`;
  const env: Record<string, string> = { PATH, HOME: base, GOALD_RUNTIME_DIR: `${base}/run` };
  const paths = projectPaths(root, env);
  const agent = new Agent({ keepAlive: true });
  const write = (path: string, content: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content, { mode: content.startsWith('#!') ? 0o755 : 0o644 });
  };
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0', ...args], {
      cwd: root,
      env,
      maxBuffer: 2 ** 28,
    });

  write('../.config/goald/config.json', '{"alarm": {"mute": true}}');
  write('.goald/config.json', JSON.stringify({ limits: { stops: 1e6, idleStops: 1e6, sameFailureStops: 1e6 } }));
  mkdirSync(`${base}/bin`);
  symlinkSync(program('goalctl'), `${base}/bin/goalctl`);
  write('app.txt', 'broken');
  /** Ten files a folder, a tenth of them tests. */
  function addFiles(count: number) {
    for (let index = 0; index < count; index++) {
      const folder = `src/p${Math.floor(index / 1_000)}/m${Math.floor(index / 10)}`;
      write(`${folder}/f${index}${index % 10 ? '' : '.test'}.js`, `export const value = ${index};\n`.repeat(20));
    }
  }
  addFiles(fileCount);
  git('init', '-q');
  git('add', '-A');
  git('commit', '-qm', 'start');

  function run(name: string, args: string[], input?: string) {
    const { stdout, stderr, status } = spawnSync(process.execPath, [program(name), ...args], {
      cwd: root,
      env,
      input,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
    if (status !== 0 && status !== 1) throw new Error(`${name} ${args.join(' ')}: ${stderr}`);
    return stdout;
  }

  const project = {
    base,
    root,
    env,
    paths,
    write,
    addFiles,
    git,
    read: (path: string) => readFileSync(join(root, path), 'utf8'),
    remove: (path: string) => rmSync(join(root, path), { recursive: true }),
    transcript: `${base}/transcript.jsonl`,
    ctl: (...args: string[]) => run('goalctl', args),
    hook(hook_event_name: string, payload: object = {}, host = 'claude') {
      const input = {
        session_id: 'bench',
        cwd: root,
        transcript_path: project.transcript,
        hook_event_name,
        ...payload,
      };
      const answer = run('goald-hook', [host], JSON.stringify(input));
      if (/goald failed|was not checked|could not use/.test(answer)) throw new Error(answer);
      return answer;
    },
    /** A Stop that must be held for a failing check. */
    heldStop() {
      const answer = project.hook('Stop');
      if (!/ failed\b.*: exit \d/.test(answer)) throw new Error(`The Stop was not held: ${answer}`);
      return JSON.parse(answer).reason as string;
    },
    edit(content: string) {
      const call = { tool_name: 'Write', tool_use_id: 'edit', tool_input: { file_path: `${root}/app.txt`, content } };
      project.hook('PreToolUse', call);
      write('app.txt', content);
      project.hook('PostToolBatch', { tool_calls: [call] });
    },
    /** The agent's shell command, as Claude Code runs it: rewritten, if the hook says so. */
    shell(command: string) {
      const call = { tool_name: 'Bash', tool_use_id: 'shell', tool_input: { command } };
      const answer = JSON.parse(project.hook('PreToolUse', call) || '{}');
      const line = answer.hookSpecificOutput?.updatedInput?.command ?? command;
      const { stdout } = spawnSync('bash', ['-c', line], {
        cwd: root,
        env: { ...env, CLAUDE_CODE_SESSION_ID: 'bench' },
      });
      project.hook('PostToolBatch', { tool_calls: [call] });
      return stdout.toString();
    },
    async rpc(method: string, params: object = {}) {
      const outgoing = request({ socketPath: paths.socket, path: '/rpc', method: 'POST', agent });
      const [response] = await once(
        outgoing.end(JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })),
        'response',
      );
      const { result, error } = JSON.parse(Buffer.concat(await response.toArray()).toString());
      if (error) throw new Error(`${method}: ${error.message}`);
      return result;
    },
    /** It asks for no scan of the files, which would add to the work that is being measured. */
    async settle() {
      while ((await project.rpc('goal.status', { sweep: false })).evaluating) await delay(20);
    },
    /** Sets a goal on these commands, and gives it to the session. */
    async set(...commands: string[]) {
      project.ctl(
        'set',
        'Make the test suite pass',
        '--replace',
        ...commands.flatMap((command) => ['--check', command]),
      );
      await project.settle();
      project.hook('UserPromptSubmit', { prompt: 'carry on' });
    },
    async addNotes(count: number) {
      const note = (index: number) =>
        project.rpc('goal.note', { text: `Looked at module ${index}, and found nothing wrong there` });
      for (let done = 0; done < count; done += 50)
        await Promise.all(Array.from({ length: 50 }, (_, index) => note(done + index)));
    },
    pid: () => Number(readFileSync(paths.pid, 'utf8')),
    stopDaemon() {
      agent.destroy();
      project.ctl('daemon', 'stop');
    },
    close() {
      project.stopDaemon();
      rmSync(base, { recursive: true, force: true });
    },
  };
  return project;
}

export type Project = ReturnType<typeof createProject>;

/** Runs `use` in a git project of this many files, with a HOME of its own. */
export async function inProject<Value>(fileCount: number, use: (project: Project) => Promise<Value>): Promise<Value> {
  const project = createProject(fileCount);
  try {
    return await use(project);
  } finally {
    project.close();
  }
}
