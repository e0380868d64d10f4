import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import type { BuiltProject } from '../support/built.ts';
import { PROGRAMS } from '../support/scratch.ts';

export const SEED = process.env.FAULT_SEED || 'goald';

/** From 0 up to 1, and the same for the same seed and name. */
export const random = (name: string) =>
  createHash('sha256').update(`${SEED} ${name}`).digest().readUInt32BE() / 2 ** 32;

/** Starts the project's daemon as a child, perhaps through a wrapper that ends by running its arguments. */
export function spawnDaemon(
  { root, env, base }: BuiltProject,
  { through = [] as string[], node = [] as string[] } = {},
) {
  const [program, ...args] = [...through, process.execPath, ...node, `${PROGRAMS}/goald.cjs`, '-C', root];
  const child = spawn(program, args, { env: { ...env, SABOTEUR_SCOPE: base }, stdio: ['ignore', 'pipe', 'pipe'] });
  const ended = once(child, 'exit');
  const complaint = text(child.stderr);
  /** Rejects if the daemon ends before it serves. */
  const serving = () =>
    Promise.race([once(child.stdout, 'data'), ended.then(async () => Promise.reject(new Error(await complaint)))]);
  return { child, ended, serving };
}

/** Starts the daemon with the saboteur in it. Each order answers with the operation that the last one failed. */
export async function sabotagedDaemon(project: BuiltProject) {
  await spawnDaemon(project, { node: ['--require', `${import.meta.dirname}/saboteur.cjs`] }).serving();
  return async (order: { failAt?: number; wall?: number; steady?: number; speed?: number }): Promise<string | null> => {
    const socket = connect(`${project.base}/saboteur`);
    socket.write(JSON.stringify(order));
    return JSON.parse(await text(socket)).failed;
  };
}

/** Starts the daemon in a mount namespace of its own, after `mounts`. Gives a path as the daemon sees it. */
export async function daemonAfterMounting(project: BuiltProject, mounts: string) {
  const { child, serving } = spawnDaemon(project, {
    through: ['unshare', '-m', 'sh', '-ec', `${mounts}; exec "$@"`, 'sh'],
  });
  await serving();
  return (path: string) => `/proc/${child.pid}/root${path}`;
}

/** Stands in for the ten seconds after which a lock that nobody released counts as stale. */
export function ageLock({ paths }: BuiltProject): void {
  const lock = `${paths.folder}/context.json.lock`;
  if (fs.existsSync(lock)) fs.utimesSync(lock, 1, 1);
}

export const notesIn = (entries: { action: string; note: string }[]) =>
  entries.flatMap(({ action, note }) => (action === 'note' ? note : []));

export const readJson = (path: string) => JSON.parse(fs.readFileSync(path, 'utf8'));

/** The pids of the daemons that have started to serve the project. */
export const daemonsOf = (project: BuiltProject): number[] =>
  project.logs().flatMap(({ msg, pid }) => (msg === 'started' ? pid : []));

/** Every entry under a folder, with its mode and content. */
export function contentsOf(folder: string): Record<string, string> {
  const describe = (path: string) => {
    const stats = fs.lstatSync(path);
    return `${stats.mode.toString(8)} ${stats.isFile() ? fs.readFileSync(path, 'utf8') : ''}`;
  };
  const names = fs.readdirSync(folder, { recursive: true }) as string[];
  return Object.fromEntries(names.map((name) => [name, describe(`${folder}/${name}`)]));
}
