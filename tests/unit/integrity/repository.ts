import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import './project.ts';
import { findWeakening, takeBaseline } from '../../../daemon/integrity/baseline.ts';
import { type Files, scratchProject, writeFiles } from '../../support/scratch.ts';

/** A real repository and its baseline. Everyone commits under one name, since a name tells nothing. */
export function repository(initial: Files, command = 'node --test') {
  const { base, root, env: own, write, read } = scratchProject({ files: initial });
  const who = { NAME: 'tester', EMAIL: 'tester@example.com' };
  const identity = Object.entries(who).flatMap(([key, value]) =>
    ['AUTHOR', 'COMMITTER'].map((role) => [`GIT_${role}_${key}`, value]),
  );
  const env = { ...own, ...Object.fromEntries(identity), GIT_EDITOR: 'true' };
  const sh = (script: string, cwd = root) =>
    execFileSync('sh', ['-ec', script], { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  const dir = `${base}/baseline`;
  const terms = { commands: [{ cwd: '', argv: command.split(' ') }], protect: [], testsMayChange: [] };
  const tree = () => {
    const paths = sh('git ls-files -co --exclude-standard')
      .split('\n')
      .filter((path) => path && existsSync(`${root}/${path}`));
    const idOf = (path: string) =>
      createHash('sha1')
        .update(readFileSync(`${root}/${path}`))
        .digest('hex');
    return { root, env, files: new Map(paths.map((path) => [path, idOf(path)])) };
  };
  const find = () => findWeakening(dir, tree(), terms);
  return {
    sh,
    write,
    read,
    find,
    take: () => takeBaseline(dir, tree(), terms),
    found: async () => (await find()).findings.map(({ kind, path }) => `${kind} ${path}`),
    addRemote: () =>
      sh(
        'git clone -q --bare . ../remote; git clone -q ../remote ../theirs; git remote add origin ../remote; git fetch -q',
      ),
    /** A commit in another clone, pushed to the remote. */
    colleague(files: Files, before = ':', branch = 'main') {
      sh(before, `${base}/theirs`);
      writeFiles(`${base}/theirs`, files);
      sh(
        `git add -A; git commit -qm "theirs: ${Object.keys(files)}"; git push -q origin HEAD:refs/heads/${branch}`,
        `${base}/theirs`,
      );
    },
  };
}
