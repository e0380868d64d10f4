import { appendFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { readRuns, writeRun } from '../../shared/runs/files.ts';
import { type Project, transcriptOf } from '../project.ts';
import { queueOf } from './processes.ts';

export const CHECK = 'grep -q fixed app.txt';
export const TERMS = {
  statement: 'Make the test suite pass',
  criteria: [{ description: 'Tests', verify_command: CHECK }, { description: 'Docs' }],
};

/** `scale` is 1 for a usual project. A repository takes the place of the generated files. */
export interface Size {
  scale: number;
  repository?: string;
}

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');

async function addPastGoals(project: Project, count: number): Promise<void> {
  for (let index = 0; index < count; index++) {
    await project.rpc('goal.set', { statement: `Past goal ${index}`, criteria: [{ description: 'Docs' }] });
    await project.rpc('goal.achieve');
  }
}

/** One real run, and copies of its record. */
function addPastRuns(project: Project, count: number): void {
  project.ctl('run', 'Past', '--check', 'test -f past', '--agent', 'touch past', '--allow', '--yes');
  project.ctl('runs', 'remove', 'past');
  const queue = queueOf(project);
  const [run] = readRuns(queue).runs;
  if (run?.state !== 'proven') throw new Error(`The first run is ${run?.state}: ${run?.reason}`);
  for (let index = 1; index < count; index++) writeRun(queue, { ...run, id: `past-${index}` });
}

/** Puts a clone in the project's place. The repository itself is only read. */
function cloneInto({ base, root, git }: Project, repository: string): void {
  git('clone', '--quiet', '--no-checkout', resolve(repository), `${base}/clone`);
  rmSync(`${root}/.git`, { recursive: true });
  renameSync(`${base}/clone/.git`, `${root}/.git`);
  git('remote', 'remove', 'origin');
  git('checkout', '--quiet', '--force', '-B', 'bench');
}

/** Gives an empty project a past, its files, and an active goal that a session has worked on. */
export async function fill(project: Project, { scale, repository }: Size): Promise<void> {
  const { write, git } = project;
  // Otherwise a scratch copy would install the repository's dependencies.
  const settings = JSON.stringify({ ...JSON.parse(project.read('.goald/config.json')), setup: 'true' });
  // The past comes first, while it costs little.
  project.ctl('daemon', 'start');
  await addPastGoals(project, 5 * scale);
  addPastRuns(project, 20 * scale);
  project.stopDaemon();

  if (repository) cloneInto(project, repository);
  else project.addFiles(1_000 * scale);
  write('.goald/config.json', settings);
  write('app.txt', 'broken');
  write('../junit.xml', `<testsuite>${lines(2_000 * scale, (at) => `<testcase name="case ${at}"/>`)}</testsuite>`);
  const background = lines(30 * scale, () => 'Some background on the work.\n');
  write('prd.md', `# Plan\n\n${background}\n## Acceptance Criteria\n${lines(4 * scale, (at) => `- Case ${at}`)}`);
  writeFileSync(project.transcript, transcriptOf(5 * scale));
  git('add', '--all');
  git('commit', '--quiet', '--message', 'Add the inputs');

  project.ctl('daemon', 'start');
  await setGoal(project);
  await project.addNotes(1_000 * scale);
}

export async function setGoal(project: Project): Promise<void> {
  await project.rpc('goal.set', { ...TERMS, allow: true, replace: true });
  await project.settle();
}

/** Runs `use` while one file in a hundred has one more line, as after some work. */
export async function withChanges({ root, git }: Project, use: () => Promise<void>): Promise<void> {
  const plainFiles = String(git('ls-files', '--stage', '-z')).match(/(?<=100644 \w+ 0\t)[^\0]+/g) ?? [];
  for (const path of plainFiles.filter((_, index) => index % 100 === 99)) appendFileSync(`${root}/${path}`, '\n');
  await use();
  git('checkout', '--quiet', '.');
}
