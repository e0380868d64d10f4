import fs from 'node:fs';
import { lockSync } from 'proper-lockfile';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { logEvaluation } from '../../shared/goal/results.ts';
import type { Goal } from '../../shared/goal/schema.ts';
import { parseJson } from '../../shared/project/json-file.ts';
import { GATE, GATE_FILES, openGate } from '../support/gate.ts';
import { openProject, type Project } from '../support/project.ts';
import { eventually, SAMPLE } from '../support/scratch.ts';

const CONTEXT = '.goald/context.json';

/** A context file in the shape that the spec gives, as a Python tool writes it. */
const FOUND = {
  version: 3,
  state: {
    active_session: 7,
    goal: {
      id: 'goal-7-001',
      statement: 'Ship the importer',
      status: 'active',
      set_at: '2026-02-01T09:15:00.123456',
      achieved_at: null,
      abandoned_at: null,
      owner: 'platform',
      criteria: [
        {
          id: 'c1',
          description: 'It works',
          status: 'met',
          met_at: '2026-02-01T10:00:00+00:00',
          verify_command: './check.sh',
          verify_pattern: null,
          weight: 2,
        },
      ],
      tasks: [
        {
          id: 't1',
          description: 'Read the header',
          criteria: ['c1'],
          status: 'done',
          created_at: '2026-02-01T09:20:00Z',
          done_at: '2026-02-01 09:50:00',
        },
      ],
      progress: [{ at: '2026-02-01T09:30:00', action: 'CI run', note: '4/9 pass', criteria_changed: { c1: 'met' } }],
      blockers: [],
      retry_counts: {},
    },
  },
};

const cloneWith = (context: unknown) =>
  openProject({ files: { ...SAMPLE, [CONTEXT]: typeof context === 'string' ? context : JSON.stringify(context) } });
const foundWith = (goal: object) => ({ state: { goal: { ...FOUND.state.goal, ...goal } } });

function editContext(project: Project, edit: (context: any) => void) {
  const context = project.context();
  edit(context);
  project.write({ [CONTEXT]: JSON.stringify(context) });
}

const warnings = (project: Project) =>
  project.history().flatMap(({ action, note }) => (action === 'warning' ? note : []));
const setAside = ({ paths }: Project) => fs.readdirSync(paths.folder).filter((name) => name.includes('.corrupt-'));
const notes = (goal: any) => goal.progress.flatMap(({ action, note }: any) => (action === 'note' ? note : []));

/** Fails `method` on paths that end so, until the function that it gives is called. */
function failOn(method: 'openSync' | 'renameSync', ending: string, code: string) {
  const real = fs[method] as (...args: unknown[]) => never;
  const spy = vi.spyOn(fs, method).mockImplementation((...args: unknown[]) => {
    if (String(args[0]).endsWith(ending)) throw Object.assign(new Error(code), { code, syscall: method });
    return real(...args);
  });
  onTestFinished(() => spy.mockRestore());
  return () => spy.mockRestore();
}

describe('FR-001: persistence', () => {
  test('the context file holds the whole goal, which survives a restart', async () => {
    const project = await openProject();
    await project.set();
    await project.ctl('task', 'add', 'Look at app.txt', '--for', 'c1');
    await project.ctl('block', 'Which wording?');
    const goal = await project.goal();
    expect(goal).toMatchObject({ tasks: [{ criteria: ['c1'] }], blockers: ['Which wording?'], schema_version: 1 });
    expect(project.context().state.goal).toEqual(goal);
    await project.restart();
    expect(await project.status()).toMatchObject({ goal, draft: null, problems: [] });
  });

  test("goald's files are private, and git does not see them", async () => {
    const project = await openProject();
    project.write({ [CONTEXT]: '{}' });
    await project.set();
    const { approved, history, state, runtimeHome } = project.paths;
    const modeOf = (path: string) => fs.statSync(path).mode & 0o777;
    expect([`${project.root}/${CONTEXT}`, approved, history].map(modeOf)).toEqual([0o600, 0o600, 0o600]);
    expect([state, runtimeHome].map(modeOf)).toEqual([0o700, 0o700]);
    expect(project.git('status', '--porcelain')).toBe('');
  });

  test("another tool's goal opens as it is, runs only once approved, and keeps that tool's keys", async () => {
    const project = await cloneWith(FOUND);
    expect(await project.status()).toMatchObject({ goal: null, draft: { source: 'file' }, problems: [] });
    expect(project.context()).toEqual(FOUND);
    expect(project.runs()).toBe(0);

    expect((await project.ctl('approve', '--yes')).code).toBe(0);
    await project.until(({ evaluating }) => !evaluating);
    const { id, set_at, tasks, progress } = FOUND.state.goal;
    const criteria = [{ id: 'c1', status: 'pending', weight: 2 }];
    expect(project.context()).toMatchObject({
      version: 3,
      state: { active_session: 7, goal: { id, set_at, tasks, criteria, owner: 'platform' } },
    });
    expect(project.context().state.goal.progress[0]).toEqual(progress[0]);
  });

  test('a whole number too large for a double survives in the keys of another tool', async () => {
    const project = await cloneWith('{"started_ns": 1767225600123456789, "state": {"ids": [18446744073709551615]}}');
    await project.set();
    expect(project.read(CONTEXT)).toMatch(/"started_ns": 1767225600123456789,.*"ids": \[\s+18446744073709551615\s/s);
  });

  test.for(['notes/context.json', 'notes/plan.json'])('contextFile moves it to %s', async (contextFile) => {
    const project = await openProject({ config: { contextFile } });
    await project.set();
    await project.restart();
    await project.ctl('note', 'kept');
    expect(notes(JSON.parse(project.read(contextFile)).state.goal)).toEqual(['kept']);
  });

  test.for([
    ['package.json', '{"name": "app"}'],
    ['tsconfig.json', '{ // comments\n}'],
  ])('a contextFile that names %s is refused, and the file is left alone', async ([contextFile, content]) => {
    const project = await openProject({ files: { ...SAMPLE, [contextFile]: content }, config: { contextFile } });
    const { code, err } = await project.ctl('set', 'Fix the app', '--check', './check.sh');
    expect({ code, err }).toEqual({ code: 2, err: expect.stringContaining('cannot hold a goal') });
    expect(project.git('status', '--porcelain')).toBe('');
  });

  test('a goal of a later schema version is refused and left untouched', async () => {
    const later = JSON.stringify(foundWith({ schema_version: 2 }));
    const project = await cloneWith(later);
    const told = expect.stringContaining('Upgrade goald');
    expect(await project.status()).toMatchObject({ goal: null, draft: null, problems: [told] });
    expect(await project.ctl('set', 'Fix the app', '--check', './check.sh')).toMatchObject({ code: 2, err: told });
    expect(project.read(CONTEXT)).toBe(later);

    project.remove(CONTEXT);
    expect((await project.status()).problems).toEqual([]);
    await project.set();
    project.write({ [CONTEXT]: later });
    expect((await project.ctl('pause')).code).toBe(0);
    expect(await project.status()).toMatchObject({ goal: { status: 'paused' }, problems: [told] });
    expect(project.read(CONTEXT)).toBe(later);
  });

  test('an approved copy of a later schema version is refused and left untouched', async () => {
    const project = await openProject();
    await project.set();
    await project.stopDaemon();
    const later = JSON.stringify({ schema_version: 2, state: 'unknown' });
    fs.writeFileSync(project.paths.approved, later);
    const refusal = { err: expect.stringContaining('Upgrade goald') };
    expect(await project.ctl('status')).toMatchObject(refusal);
    expect(await project.run('goald', [])).toMatchObject({ code: 1, ...refusal });
    expect(fs.readFileSync(project.paths.approved, 'utf8')).toBe(later);
  });
});

describe('ERR-005: a corrupt context file', () => {
  const CORRUPT = ['{"state": {"goal": {"id": "go', '[]', '{"state": {"goal": "{oops"}}', '\0\0\0\0'];

  test.for(CORRUPT)('%j is set aside, and the approved goal restored', async (content) => {
    const project = await openProject();
    await project.set();
    project.write({ [CONTEXT]: content });
    const goal = await project.goal();
    expect(goal).toMatchObject({ status: 'active' });
    expect(goal.progress.at(-1).note).toContain('was corrupt, and is set aside');
    expect(project.context().state.goal).toEqual(goal);
    expect(setAside(project).map((name) => project.read(`.goald/${name}`))).toEqual([content]);
  });

  test("is restored with other tools' keys as they were", async () => {
    const project = await cloneWith({ theirs: 1 });
    await project.set();
    project.write({ [CONTEXT]: '{"the' });
    await project.status();
    expect(project.context().theirs).toBe(1);
  });

  test('with no approved copy means no goal, and is logged and kept', async () => {
    const project = await cloneWith('{"theirs": 1, "state": {"goal": {"id": 5}}}');
    expect(await project.status()).toMatchObject({ goal: null, problems: [expect.stringContaining('cannot be read')] });
    expect(project.logs()).toContainEqual(expect.objectContaining({ level: 50, msg: 'the context file is corrupt' }));
    await project.set();
    expect(setAside(project)).toHaveLength(1);
    expect(project.context()).toMatchObject({ theirs: 1, state: { goal: { statement: 'Fix the app' } } });
    expect((await project.status()).problems).toEqual([]);
  });
});

test('configs and goal files are read as people write them', async () => {
  const project = await openProject();
  project.write({
    '.goald/config.json': '\ufeff// Ours\r\n{"guard": "All", "limits": {"stops": 7,},}\r\n',
    '../home/.config/goald/config.json': '{"allow": ["touch",], /* "alarm": {} */}',
    '../home/goal.json':
      '{"statement": "Fix", // soon\n"criteria": [{"description": "A", "verify_command": "touch a"},]}',
  });
  await project.set('--file', `${project.home}/goal.json`);
  expect(await project.goal()).toMatchObject({ guard: 'all', limits: { stops: 7 } });
});

describe('a file that is not JSON', () => {
  test.for([
    ['{\n"neo4j": {\n"uri": "bolt://db",\n"password": hunter2}}', 'invalid symbol at line 4, column 13'],
    ['{\n"password": "hunter2"\n"uri": 1}', 'comma expected at line 3'],
    ['hunter2', 'line 1'],
    ['{"password": "hunter2", "a":', 'value expected'],
  ])('is reported by its line, and never quoted: %j', ([text, place]) => {
    expect(() => parseJson(text, 'config.json')).toThrow(place);
    expect(() => parseJson(text, 'config.json')).not.toThrow(/hunter|'h'/);
  });
});

describe('ERR-006: a goal that cannot be read', () => {
  test('lets the agent stop, and tells the user', async () => {
    const project = await openProject();
    await project.set();
    const agent = await project.worker();
    await project.stopDaemon();
    fs.writeFileSync(project.paths.approved, '{"state":');
    project.write({ [CONTEXT]: '{"state":' });
    const released = { hold: undefined, notice: expect.stringContaining('cannot be read') };
    expect(await agent.stop()).toMatchObject(released);
    await project.restart();
    expect((await agent.stop()).hold).toBeUndefined();
    await eventually(() => project.sounds.length > 0);
    expect((await agent.prompt()).notice).toContain('The approved copy was damaged');
    expect(project.logs()).toContainEqual(expect.objectContaining({ msg: 'the approved copy is damaged' }));
  });

  test('from the approved copy comes back from the context file as a draft, and the history goes on', async () => {
    const project = await openProject();
    await project.set();
    await project.stopDaemon();
    fs.truncateSync(project.paths.approved, 100);
    await project.restart();
    const problems = [expect.stringContaining('approved.json.corrupt-')];
    expect(await project.status()).toMatchObject({ goal: null, draft: { statement: 'Fix the app' }, problems });
    expect((await project.ctl('approve', '--yes')).code).toBe(0);
    expect((await project.status()).problems).toEqual([]);
    expect(project.history().map(({ seq }) => seq)).toEqual(project.history().map((_, index) => index + 1));
  });
});

describe('ERR-017: corrupt progress entries', () => {
  test('are left out with a warning, and the sound ones kept', async () => {
    const [sound] = FOUND.state.goal.progress;
    const project = await cloneWith(foundWith({ progress: [null, sound, 'text', { at: 'never', action: 1 }] }));
    expect((await project.status()).draft.progress).toEqual([sound]);
    expect(warnings(project)).toEqual([expect.stringContaining('3 corrupt progress entries')]);
  });

  test.each([
    ['the context file', 'running'],
    ['the context file', 'stopped'],
    ['the approved copy', 'stopped'],
  ])('in %s of the approved goal are logged once, with the daemon %s', async (source, daemon) => {
    const project = await openProject();
    await project.set();
    const { progress } = await project.goal();
    if (daemon === 'stopped') await project.stopDaemon();
    const file = source === 'the context file' ? `${project.root}/${CONTEXT}` : project.paths.approved;
    fs.writeFileSync(
      file,
      fs
        .readFileSync(file, 'utf8')
        .replace(/"progress": ?\[/g, (start, at, text) =>
          text[at + start.length] === ']' ? start : `${start}null, {"at": "never"},`,
        ),
    );
    if (daemon === 'stopped') await project.restart();
    expect(await project.goal()).toMatchObject({ status: 'active', progress });
    await project.restart();
    expect(warnings(project)).toEqual([`Left out 2 corrupt progress entries in ${source}`]);
    expect(project.logs().filter(({ msg }) => msg === 'warning')).toMatchObject([{ why: warnings(project)[0] }]);
  });
});

test('10,000 unchanged evaluations share one entry, and push out no milestone', async () => {
  const project = await openProject();
  await project.set();
  const before = project.history();
  const evaluate = () => project.update((change) => logEvaluation(change, change.state.goals[0] as Goal));
  await Promise.all(Array.from({ length: 10_000 }, evaluate));
  expect(project.context().state.goal.progress).toMatchObject([{ action: 'set' }, { count: 10_001 }]);
  expect(project.history()).toEqual(before);
});

describe('ERR-020: concurrent updates', () => {
  test('are all kept, in the same order everywhere', async () => {
    const project = await openProject();
    await project.set();
    const texts = Array.from({ length: 20 }, (_, index) => `note ${index}`);
    await Promise.all(texts.map((text) => project.rpc('goal.note', { text })));
    const kept = notes(project.context().state.goal);
    expect(kept.toSorted()).toEqual(texts.toSorted());
    expect(notes({ progress: project.history() })).toEqual(kept);
  });

  test('a check that ends after an abandon does not overwrite it', async () => {
    const project = await openProject({ files: GATE_FILES });
    const gate = await openGate(project);
    await project.rpc('goal.set', { statement: 'Fix', criteria: [{ description: 'Passes', verify_command: GATE }] });
    const run = await gate.started();
    expect((await project.ctl('abandon', '--yes')).code).toBe(0);
    run.finish(0);
    await project.until(({ evaluating }) => !evaluating);
    expect(project.context().state.goal).toMatchObject({ status: 'abandoned', criteria: [{ status: 'pending' }] });
  });

  test('a stale copy written over the file is warned about, and loses nothing', async () => {
    const project = await openProject();
    await project.set();
    const stale = project.context();
    await project.ctl('note', 'newer');
    project.write({ [CONTEXT]: JSON.stringify({ ...stale, theirs: 1 }) });
    expect((await project.status()).draft).toBeNull();
    expect(warnings(project)).toEqual([expect.stringContaining('modified concurrently')]);
    expect(notes(project.context().state.goal)).toEqual(['newer']);
    expect(project.context().theirs).toBe(1);
  });

  test('a tool that changes only its own keys causes no warning', async () => {
    const project = await openProject();
    await project.set();
    editContext(project, (context) => Object.assign(context.state, { active_session: 8 }));
    await project.ctl('note', 'mine');
    expect(warnings(project)).toEqual([]);
    expect(project.context().state.active_session).toBe(8);
  });

  test('a tool that takes no lock is left to fill the file that it has just emptied', async () => {
    const project = await openProject();
    await project.set();
    const theirs = JSON.stringify({ ...project.context(), theirs: 1 });
    const fd = fs.openSync(`${project.root}/${CONTEXT}`, 'w');
    const now = vi.spyOn(Date, 'now').mockReturnValue(fs.fstatSync(fd).mtimeMs);
    await project.ctl('note', 'meanwhile');
    fs.writeFileSync(fd, theirs);
    fs.closeSync(fd);
    now.mockRestore();
    await project.status();
    expect(project.context().theirs).toBe(1);
    expect(notes(project.context().state.goal)).toEqual(['meanwhile']);
  });

  test("an edit saved while goald's own write is being synced is kept", async () => {
    const project = await openProject();
    await project.set();
    const real = fs.fsyncSync;
    const spy = vi.spyOn(fs, 'fsyncSync').mockImplementation((fd) => {
      real(fd);
      if (!fs.existsSync(`${project.root}/${CONTEXT}.tmp`)) return;
      spy.mockRestore();
      editContext(project, (context) => Object.assign(context.state.goal, { statement: 'Edited' }));
    });
    await project.ctl('note', 'meanwhile');
    expect((await project.status()).draft.statement).toBe('Edited');
  });

  test("another tool's lock is honoured, even half way through its write, and holds up no change", async () => {
    const project = await openProject();
    await project.set();
    const theirs = JSON.stringify({ ...project.context(), theirs: 1 });
    const release = lockSync(`${project.root}/${CONTEXT}`);
    project.write({ [CONTEXT]: theirs.slice(0, 50) });
    expect((await project.ctl('pause')).code).toBe(0);
    expect(project.read(CONTEXT)).toBe(theirs.slice(0, 50));
    project.write({ [CONTEXT]: theirs });
    release();
    await eventually(() => project.context().state.goal.status === 'paused');
    expect(project.context().theirs).toBe(1);
    expect((await project.status()).draft).toBeNull();
    expect(warnings(project).join()).not.toContain('corrupt');
    expect(setAside(project)).toEqual([]);
  });
});

describe('a goal is never lost or revived silently', () => {
  test.for([{ status: 'achieved' }, { statement: 'Do less' }, { criteria: [] }])(
    'the outside edit %j waits as a draft',
    async (edit) => {
      const project = await openProject();
      await project.set();
      editContext(project, (context) => Object.assign(context.state.goal, edit));
      const approved = { status: 'active', statement: 'Fix the app', criteria: [{ id: 'c1' }] };
      expect(await project.status()).toMatchObject({ goal: approved, draft: edit });
      expect(project.context().state.goal).toMatchObject(approved);
      expect(warnings(project)).toEqual([expect.stringContaining('goalctl approve')]);
    },
  );

  test('a criterion marked met by hand is not', async () => {
    const project = await openProject();
    await project.set();
    editContext(project, (context) => Object.assign(context.state.goal.criteria[0], { status: 'met' }));
    expect((await project.goal()).criteria[0].status).toBe('pending');
    expect(project.context().state.goal.criteria[0].status).toBe('pending');
  });

  test('a deleted .goald/ is put back', async () => {
    const project = await openProject();
    await project.set();
    project.git('clean', '-xdf');
    expect((await project.goal()).status).toBe('active');
    expect(project.context().state.goal.status).toBe('active');
    expect(warnings(project)).toEqual([expect.stringContaining('had lost the goal')]);
  });

  test.for(['running', 'restarted'])('an old file does not revive an abandoned goal: daemon %s', async (daemon) => {
    const project = await openProject();
    await project.set();
    const old = project.read(CONTEXT);
    await project.ctl('abandon', '--yes');
    if (daemon === 'restarted') await project.stopDaemon();
    project.write({ [CONTEXT]: old });
    if (daemon === 'restarted') await project.restart();
    expect((await project.goal()).status).toBe('abandoned');
    expect(project.context().state.goal.status).toBe('abandoned');
  });

  test('a context file left behind by a crash is not taken for an edit, even after an earlier restart', async () => {
    const project = await openProject();
    await project.set();
    await project.ctl('pause');
    await project.restart();
    const mend = failOn('renameSync', 'context.json.tmp', 'EIO');
    await project.ctl('abandon', '--yes');
    await project.stopDaemon();
    mend();
    await project.restart();
    expect(await project.status()).toMatchObject({ goal: { status: 'abandoned' }, draft: null });
    expect(project.context().state.goal.status).toBe('abandoned');
  });

  test('an abandon that could not be saved keeps the daemon until it is, and then reaches every file', async () => {
    const project = await openProject();
    await project.set();
    const mend = failOn('openSync', 'approved.json.tmp', 'ENOSPC');
    expect((await project.ctl('note', 'lost')).err).toContain('Nothing was changed');
    expect((await project.ctl('abandon', '--yes')).err).toContain('in effect, but not saved yet');
    await project.clock.advance(120_000);
    expect(await project.status()).toMatchObject({ goal: { status: 'abandoned' }, daemon: { running: true } });
    mend();
    await project.stopDaemon();
    expect(project.context().state.goal.status).toBe('abandoned');
    expect(project.history().at(-1).action).toBe('abandoned');
    expect((await project.ctl('status', '--json')).json.goal.status).toBe('abandoned');
  });

  test('half a line in the history is mended from the approved copy', async () => {
    const project = await openProject();
    await project.set();
    await project.ctl('note', 'last');
    await project.stopDaemon();
    const whole = project.history();
    fs.truncateSync(project.paths.history, fs.statSync(project.paths.history).size - 20);
    await project.restart();
    expect(project.history()).toEqual(whole);
  });

  test.for([{}, { '.goald/config.json': '{oops' }])('a new clone with %j does not inherit the goal', async (more) => {
    const project = await openProject();
    await project.set();
    await project.stopDaemon();
    fs.renameSync(project.root, `${project.root}.old`);
    project.write({ ...SAMPLE, ...more });
    project.git('init', '-q');
    const waiting = { goal: null, draft: { source: 'earlier_checkout', statement: 'Fix the app' } };
    expect((await project.ctl('status', '--json')).json).toMatchObject(waiting);
    await project.restart();
    expect(await project.status()).toMatchObject(waiting);
  });
});
