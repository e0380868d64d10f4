import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { type BuiltProject, builtProject } from '../support/built.ts';
import { GATE, GATE_FILES, openGate } from '../support/gate.ts';
import { ageLock, daemonAfterMounting, daemonsOf, notesIn, readJson, sabotagedDaemon } from './rig.ts';

/** Once the fault has passed, every file says what the daemon says. */
async function expectAgreement(project: BuiltProject, why: string, seen = (path: string) => path) {
  ageLock(project);
  const { goal, draft, problems } = await project.until(({ evaluating }) => !evaluating);
  expect({ draft, problems }, why).toEqual({ draft: null, problems: [] });
  const approved = readJson(seen(project.paths.approved));
  expect(approved.state.goals, why).toEqual([goal]);
  expect(readJson(seen(`${project.paths.folder}/context.json`)).state.goal, why).toEqual(goal);
  const lines = fs.readFileSync(seen(project.paths.history), 'utf8').trim().split('\n');
  const history = lines.map((line) => JSON.parse(line));
  expect(
    history.map(({ seq }) => seq),
    why,
  ).toEqual(Array.from({ length: approved.seq }, (_, index) => index + 1));
  return { goal, history };
}

describe('each file operation fails in turn', () => {
  const changes = [
    { method: 'goal.note', paramsOf: (text: string) => ({ text }) },
    {
      method: 'goal.set',
      paramsOf: (statement: string) => ({
        statement,
        replace: true,
        criteria: [{ description: 'Passes', verify_command: './check.sh' }],
      }),
    },
  ];

  test.for(changes)('$method is wholly made or wholly not, and the caller knows', async ({ method, paramsOf }) => {
    const project = builtProject();
    const order = await sabotagedDaemon(project);
    await project.set();
    const outcomes = new Set<string>();
    for (let failAt = 1; ; failAt++) {
      const text = `change ${failAt}.`;
      // So that goald has another tool's key to read, and to keep.
      project.write({ '../theirs.json': JSON.stringify({ ...project.context(), theirs: failAt }) });
      fs.renameSync(`${project.base}/theirs.json`, `${project.paths.folder}/context.json`);
      await order({ failAt });
      const { error } = await project.rpc(method, paramsOf(text));
      const failed = await order({});
      if (!failed) break;
      const why = `${failed}: ${error?.message}`;
      const outcome = !error ? 'made' : error.message.includes('is in effect') ? 'unconfirmed' : 'not made';
      outcomes.add(outcome);
      if (error) expect(error.message, why).toMatch(/EIO|ENOSPC/);
      const { goal, history } = await expectAgreement(project, why);
      const isMade = outcome !== 'not made';
      expect(
        [goal, history].map((each) => JSON.stringify(each).includes(text)),
        why,
      ).toEqual([isMade, isMade]);
      expect(project.context().theirs, why).toBe(failAt);
      expect(fs.readdirSync(project.paths.folder).sort(), why).toEqual(['.gitignore', 'context.json']);
    }
    expect([...outcomes].sort()).toEqual(['made', 'not made', 'unconfirmed']);
    expect(daemonsOf(project)).toHaveLength(1);
  });

  test('goal.pause always takes effect', async () => {
    const project = builtProject();
    const order = await sabotagedDaemon(project);
    await project.set();
    let failAt = 0;
    for (let failed: string | null = ''; failed !== null; await project.rpc('goal.resume')) {
      await project.until(({ evaluating }) => !evaluating);
      await order({ failAt: ++failAt });
      await project.rpc('goal.pause');
      failed = await order({});
      expect((await expectAgreement(project, `${failed}`)).goal.status).toBe('paused');
    }
    expect(failAt).toBeGreaterThan(15);
  });
});

test('a short write is refused, and leaves the old state', async () => {
  const project = builtProject();
  await project.set();
  const limitTo = (bytes: number | string) => execFileSync('prlimit', [`--pid=${project.pid()}`, `--fsize=${bytes}:`]);
  limitTo(fs.statSync(project.paths.approved).size + 1_000);
  const refusal = await project.ctl('note', 'long '.repeat(1_000));
  expect(refusal.code).not.toBe(0);
  expect(refusal.err).toMatch(/Nothing was changed.*EFBIG/);
  limitTo('unlimited');
  await project.ctl('note', 'short');
  expect(notesIn((await expectAgreement(project, 'after')).history)).toEqual(['short']);
});

describe('on a full disk', () => {
  async function onSmallDisk() {
    const project = builtProject({ files: GATE_FILES });
    const disk = `${project.home}/.local`;
    fs.mkdirSync(disk);
    const seen = await daemonAfterMounting(project, `mount -t tmpfs -o size=1m tmpfs ${disk}`);
    // Hooks run outside the namespace, and look for this marker before they call.
    project.write({ [`../home/.local/state/goald/${project.paths.id}/live`]: '' });
    const filler = seen(`${disk}/filler`);
    function fill() {
      // With these links, the files that goald removes when a goal ends make no room.
      execFileSync('cp', ['-al', seen(`${disk}/state`), seen(`${disk}/links`)]);
      expect(() => fs.writeFileSync(filler, Buffer.alloc(2 ** 21))).toThrow('ENOSPC');
    }
    return { project, seen, fill, free: () => fs.rmSync(filler), gate: await openGate(project) };
  }

  test.for([
    ['pause', 'paused'],
    ['abandon', 'abandoned'],
  ])('%s releases a waiting Stop, and is saved once there is room', async ([verb, status]) => {
    const { project, seen, fill, free, gate } = await onSmallDisk();
    const set = project.set('Fix', '--check', GATE);
    (await gate.started()).finish(1);
    await set;
    await project.startWork();
    project.write({ 'app.txt': 'changed' });
    const stop = project.stop();
    await gate.started();

    fill();
    expect((await project.ctl('note', 'lost')).err).toMatch(/Nothing was changed.*ENOSPC/);
    expect((await project.ctl(verb, '--yes')).err).toContain('in effect, but not saved yet');
    expect((await stop).hold).toBeUndefined();
    expect((await project.stop()).hold).toBeUndefined();
    expect(await project.status()).toMatchObject({ goal: { status }, problems: [expect.stringContaining('ENOSPC')] });

    free();
    const { goal, history } = await expectAgreement(project, 'with room', seen);
    expect(goal.status).toBe(status);
    expect(notesIn(history)).toEqual([]);
  });

  test('a Stop is let go with a word to the user, and achieves nothing', async () => {
    const { project, fill, free, gate } = await onSmallDisk();
    const set = project.set('Fix', '--check', GATE);
    (await gate.started()).finish(1);
    await set;
    await project.startWork();
    fill();
    project.write({ 'app.txt': 'changed' });
    const stop = project.stop();
    (await gate.started()).finish(0);
    expect(await stop).toMatchObject({ hold: undefined, notice: expect.stringContaining('ENOSPC') });
    free();
    expect((await project.status()).goal.status).toBe('active');
  });

  test('a new goal is refused, and works once there is room', async () => {
    const { project, seen, fill, free } = await onSmallDisk();
    fill();
    expect((await project.ctl('set', 'Write the manual')).err).toContain('ENOSPC');
    expect((await project.status()).goal).toBeNull();
    free();
    await project.set('Write the manual');
    await expectAgreement(project, 'with room', seen);
  });
});

test('in a read-only project a goal is enforced and achieved, and the user is told of the context file', async () => {
  const project = builtProject();
  await daemonAfterMounting(project, `mount --bind -o ro ${project.root} ${project.root}`);
  await project.set();
  await project.startWork();
  expect((await project.stop()).hold).toContain('app.txt says broken');
  expect((await project.status()).problems).toEqual([expect.stringMatching(/context file is not up to date.*EROFS/)]);
  await project.edit({ 'app.txt': 'fixed' });
  expect((await project.stop()).notice).toContain('Goal achieved');
});

test("in a container's image, the first write does not make the project look like a new clone", async () => {
  const project = builtProject();
  await daemonAfterMounting(
    project,
    `cd ${project.base}; mkdir image layers merged; mount -t tmpfs tmpfs image; mount -t tmpfs tmpfs layers
    cp -a project image; mkdir layers/upper layers/work
    mount -t overlay -o lowerdir=image,upperdir=layers/upper,workdir=layers/work overlay merged
    mount --bind merged/project project`,
  );
  await project.set();
  await project.startWork();
  expect((await project.stop()).hold).toContain('app.txt says broken');
  expect(daemonsOf(project)).toHaveLength(1);
});
