import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { projectPaths } from '../../shared/project/paths.ts';

export const PROGRAMS = process.env.GOALD_TEST_PROGRAMS as string;
// The build writes this into the bundles. Source that runs inside a test needs it too.
Object.assign(globalThis, { __PROGRAMS__: PROGRAMS });

export type Files = Record<string, string>;

export interface ScratchOptions {
  files?: Files;
  git?: boolean;
  config?: object;
  userConfig?: object;
  env?: Record<string, string | undefined>;
  /** The project folder's name. */
  name?: string;
}

/** `./check.sh` passes once `app.txt` says "fixed", and counts its runs outside the project. */
export const SAMPLE: Files = {
  'app.txt': 'broken\n',
  'check.sh':
    '#!/bin/sh\necho run >> "$HOME/runs"\ngrep -q fixed app.txt || { echo "FAIL: app.txt says $(cat app.txt)"; exit 1; }\n',
};

/** For what another process does, and raises no event for. It fails by the test's own timeout. */
export async function eventually<Value>(look: () => Value | Promise<Value>): Promise<NonNullable<Value>> {
  for (const deadline = Date.now() + 50_000; Date.now() < deadline; await delay(15)) {
    const value = await look();
    if (value) return value;
  }
  throw new Error(`Never became true: ${look}`);
}

/** Also while a process that is ending writes there. Node's own retries do not look for new files. */
export const removeFolder = (folder: string) =>
  eventually(() =>
    fs.promises.rm(folder, { recursive: true, force: true }).then(
      () => true,
      (error) => (error.code === 'ENOTEMPTY' ? false : Promise.reject(error)),
    ),
  );

export function isAlive(pid: number): boolean {
  try {
    // Where nothing reaps orphans, a process that has ended stays listed.
    if (fs.existsSync('/proc/self')) return !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Files that start with `#!` are executable. */
export function writeFiles(folder: string, files: Record<string, string | Uint8Array>): void {
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), content, { mode: String(content).startsWith('#!') ? 0o755 : 0o644 });
  }
}

/** A temporary project with a HOME of its own. It goes, with any daemon that it started, when the test ends. */
export function scratchProject({
  files = SAMPLE,
  git: hasGit = true,
  name = 'project',
  ...options
}: ScratchOptions = {}) {
  // Not under TMPDIR, which may be too long for a socket's path.
  const base = fs.realpathSync(fs.mkdtempSync('/tmp/goald-test-'));
  const [root, home] = [`${base}/${name}`, `${base}/home`];
  fs.mkdirSync(root);
  // The first player that goald tries. It stands in for the speaker.
  writeFiles(home, { 'bin/ffplay': '#!/bin/sh\necho played >> "$HOME/sounds"\n' });
  const env: Record<string, string | undefined> = {
    PATH: `${home}/bin:${dirname(process.execPath)}:${process.env.PATH}`,
    HOME: home,
    USER: 'tester',
    GOALD_RUNTIME_DIR: `${base}/run`,
    GIT_CONFIG_NOSYSTEM: '1',
    npm_config_update_notifier: 'false',
    ...options.env,
  };
  const paths = projectPaths(root, env);
  const identity = ['-c', 'user.name=tester', '-c', 'user.email=tester@example.com'];
  const git = (...args: string[]) =>
    execFileSync('git', [...identity, ...args], { cwd: root, env, encoding: 'utf8', stdio: 'pipe' });
  writeFiles(root, files);
  if (options.config) writeFiles(root, { '.goald/config.json': JSON.stringify(options.config) });
  // No test may start a host that happens to be installed. One that wants the default sets this to undefined.
  writeFiles(home, { '.config/goald/config.json': JSON.stringify({ reviewer: 'off', ...options.userConfig }) });
  if (hasGit) {
    git('init', '-q', '-b', 'main');
    git('add', '-A');
    git('commit', '-qm', 'start', '--allow-empty');
  }

  const linesOf = (path: string) =>
    fs.existsSync(path) ? fs.readFileSync(path, 'utf8').split('\n').filter(Boolean) : [];
  const logs = (of = paths) =>
    (fs.existsSync(of.logs) ? fs.readdirSync(of.logs) : [])
      .sort()
      .flatMap((file) => linesOf(`${of.logs}/${file}`).map((line) => JSON.parse(line)));

  onTestFinished(async () => {
    const runtime = `${base}/run`;
    const pids = (fs.existsSync(runtime) ? fs.readdirSync(runtime) : []).flatMap((id) =>
      linesOf(`${runtime}/${id}/pid`).map(Number),
    );
    // The pid file is in this test's own folder, so the process is one that the test started.
    for (const pid of pids.filter((each) => each !== process.pid && isAlive(each))) {
      process.kill(pid, 'SIGCONT');
      process.kill(pid, 'SIGTERM');
      await eventually(() => !isAlive(pid));
    }
    await removeFolder(base);
  });

  return {
    base,
    root,
    home,
    env,
    paths,
    git,
    logs,
    write: (changes: Files) => writeFiles(root, changes),
    read: (path: string) => fs.readFileSync(join(root, path), 'utf8'),
    remove: (path: string) => fs.rmSync(join(root, path), { recursive: true }),
    /** How often the sample's check has run. */
    runs: () => linesOf(`${home}/runs`).length,
    history: () => linesOf(paths.history).map((line) => JSON.parse(line)),
    context: () => JSON.parse(fs.readFileSync(`${root}/.goald/context.json`, 'utf8')),

    /** Runs one of the built programs as a process. */
    async run(
      program: string,
      args: string[],
      more: { input?: string; env?: object; cwd?: string; programs?: string } = {},
    ) {
      const file = `${more.programs ?? PROGRAMS}/${program}.cjs`;
      const child = spawn(process.execPath, [file, ...args], { cwd: more.cwd ?? root, env: { ...env, ...more.env } });
      const output = { out: '', err: '' };
      child.stdout.setEncoding('utf8').on('data', (text) => (output.out += text));
      child.stderr.setEncoding('utf8').on('data', (text) => (output.err += text));
      child.stdin.on('error', () => {}).end(more.input);
      const [code] = await once(child, 'close');
      return withJson({ code, ...output });
    },
  };
}

export type Scratch = ReturnType<typeof scratchProject>;

export const withJson = (result: { code: number; out: string; err: string }) =>
  Object.defineProperty(result, 'json', { get: () => JSON.parse(result.out || '{}') }) as typeof result & { json: any };
