import { readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { type Row, time } from './measure.ts';
import { inProject, type Project } from './project.ts';
import { bareMegabytes, cpuMsOf, IDLE_MS, megabytesOf, privateMegabytesOf } from './usage.ts';

async function writesPerSecond(project: Project, clients: number, each: number): Promise<number> {
  const tag = `${clients}-${performance.now()}`;
  const client = async (id: number) => {
    for (let write = 0; write < each; write++) await project.rpc('goal.note', { text: `${tag} ${id} ${write}` });
  };
  const ms = await time(() => Promise.all(Array.from({ length: clients }, (_, id) => client(id))));
  const kept = readFileSync(project.paths.history, 'utf8').split(`"note":"${tag} `).length - 1;
  if (kept !== clients * each)
    throw new Error(`${clients * each} writes were acknowledged, and the history has ${kept}`);
  return (kept * 1_000) / ms;
}

async function load(project: Project): Promise<void> {
  const caller = { via: 'hook', host: 'claude', session: 'bench' };
  for (let index = 0; index < 5_000; index++) {
    const tool = { kind: 'shell', id: `call-${index}`, command: `cat src/f${index}.js` };
    await project.rpc('session.event', { caller, event: { type: 'tool_start', tool } });
    await project.rpc('session.event', { caller, event: { type: 'tool_end', tools: [tool] } });
    if (index % 5 === 0) await project.rpc('goal.evaluate');
  }
}

const memory = (): Promise<Row[]> =>
  inProject(1_000, async (project) => {
    const baseline = await bareMegabytes();
    await project.set('grep -q fixed app.txt');
    const pid = project.pid();
    const idleRow = async (work: string, limit: number) => {
      await delay(IDLE_MS);
      return { work, limit, baseline, value: megabytesOf(pid), unit: 'MB' };
    };
    const rows: Row[] = [await idleRow("idle daemon's memory, against bare Node", 1.7)];
    if (process.platform === 'linux') {
      rows.push({
        work: "idle daemon's private memory, against a run's budget",
        value: privateMegabytesOf(pid),
        baseline: 30,
        unit: 'MB',
        limit: 1,
      });
      const before = cpuMsOf(pid);
      await delay(IDLE_MS);
      rows.push({
        work: "idle daemon's CPU time, against wall time",
        value: cpuMsOf(pid) - before,
        baseline: IDLE_MS,
        unit: 'ms',
        limit: 0.001,
      });
    }
    await load(project);
    rows.push(await idleRow('memory after 10,000 events and 1,000 checks', 2));
    await load(project);
    return [...rows, await idleRow('memory after as many again', 2)];
  });

const writes = (): Promise<Row[]> =>
  inProject(1_000, async (project) => {
    await project.set('grep -q fixed app.txt');
    await project.addNotes(1_000);
    const alone = await writesPerSecond(project, 1, 500);
    const value = await writesPerSecond(project, 20, 400);
    return [
      {
        work: '20 clients writing to a goal with 1,000 entries',
        value,
        baseline: 2_500,
        unit: '/s',
        limit: 1,
        atLeast: true,
      },
      {
        work: "or, where the disk is slower, against one client's rate",
        value,
        baseline: alone,
        unit: '/s',
        limit: 5,
        atLeast: true,
      },
    ];
  });

export const benchDaemon = async (): Promise<Row[]> => [...(await writes()), ...(await memory())];
