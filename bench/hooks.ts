import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { compare, type Row } from './measure.ts';
import { inProject, type Project, transcriptOf } from './project.ts';

const LISTING = { tool_name: 'Bash', tool_use_id: 'call', tool_input: { command: 'ls src' } };

const HOOKS: Record<string, object> = {
  SessionStart: { source: 'compact' },
  UserPromptSubmit: { prompt: 'carry on' },
  PreToolUse: LISTING,
  PostToolBatch: { tool_calls: [LISTING] },
};

/** The least that any Node program pays to ask the daemon something. */
function bareClient({ base, paths }: Project) {
  const source = `const socket = require('node:net').connect({
    path: process.argv[2],
    onread: { buffer: Buffer.allocUnsafe(1024), callback: () => process.exit() },
  }, () => socket.write('GET /healthz HTTP/1.1\\r\\nhost: goald\\r\\n\\r\\n'));`;
  writeFileSync(`${base}/client.cjs`, source);
  return () => execFileSync(process.execPath, [`${base}/client.cjs`, paths.socket], { env: {} });
}

export const benchHooks = (): Promise<Row[]> =>
  inProject(1_000, async (project) => {
    const rows: Row[] = [];
    const config = project.read('.goald/config.json');
    project.remove('.goald');
    for (const [name, payload] of Object.entries({ ...HOOKS, Stop: {} })) {
      rows.push({
        work: `${name}, no goal`,
        limit: 1.1,
        ...(await compare({ subject: () => project.hook(name, payload) })),
      });
    }
    if (existsSync(project.paths.socket)) throw new Error('A hook started a daemon in a project with no goal');

    project.write('.goald/config.json', config);
    writeFileSync(project.transcript, transcriptOf(50));
    await project.set('grep -q fixed app.txt');
    await project.addNotes(1_000);
    project.heldStop();
    await delay(500);
    for (const [name, payload] of Object.entries(HOOKS)) {
      const work = `${name}, 50 MB transcript, 1,000 entries`;
      rows.push({ work, limit: 1.3, ...(await compare({ subject: () => project.hook(name, payload) })) });
    }
    rows.push({ work: 'a program that only asks for /healthz', ...(await compare({ subject: bareClient(project) })) });
    rows.push({
      work: 'goalctl status, 1,000 entries',
      limit: 2,
      ...(await compare({ subject: () => project.ctl('status') })),
    });
    const cold = {
      runs: 15,
      prepare: () => project.ctl('daemon', 'stop'),
      subject: () => project.hook('SessionStart'),
    };
    rows.push({ work: 'first hook with the daemon down', limit: 9, ...(await compare(cold)) });
    project.ctl('daemon', 'stop');
    rows.push({
      work: 'goalctl status with the daemon down',
      limit: 2,
      ...(await compare({ subject: () => project.ctl('status') })),
    });
    return rows;
  });
