import { describe, expect, test } from 'vitest';
import { pi as setup } from '../../client/setup/hosts/pi.ts';
import { installTargetOf } from '../../client/setup/install-target.ts';
import { GATE, GATE_FILES, openGate } from '../support/gate.ts';
import { openPi } from '../support/pi.ts';
import { openProject } from '../support/project.ts';
import { eventually, scratchProject, writeFiles } from '../support/scratch.ts';

async function atWork(options = {}) {
  const project = await openProject(options);
  await project.set();
  const pi = await openPi(project);
  await pi.prompt();
  return { project, pi };
}

const draftOf = (verify_command = './check.sh') => ({
  statement: 'Mend the app',
  criteria: [{ description: 'It works', verify_command }],
});

describe('continuation in Pi', () => {
  test('a false claim is held, and a fix lets the agent go', async () => {
    const { project, pi } = await atWork();
    expect(await pi.stop()).toContain('FAIL: app.txt says broken');
    const call = { toolCallId: 'one', toolName: 'write', input: { path: 'app.txt' } };
    expect(await pi.emit('tool_call', call)).toEqual([]);
    project.write({ 'app.txt': 'fixed\n' });
    await pi.emit('tool_execution_end', call);
    await pi.emit('message_end', { message: { usage: { input: 10, cacheWrite: 5, cacheRead: 900, output: 1 } } });
    expect(await pi.stop()).toBeUndefined();
    expect(await project.goal()).toMatchObject({ status: 'achieved', usage: { stops: 1, tokens: 16 } });
  });

  test('a hold is dropped if the goal is paused before Pi settles, and asked anew if it is replaced', async () => {
    const { project, pi } = await atWork();
    await pi.endTurn();
    await project.ctl('pause');
    expect(await pi.settle()).toBeUndefined();

    await project.ctl('resume');
    await pi.prompt();
    await pi.endTurn();
    await project.set('Another aim', '--check', './check.sh', '--replace');
    expect(await pi.settle()).toContain('Another aim');
  });

  test('nothing continues past a pending message, another extension, an interrupt or an error', async () => {
    const { project, pi } = await atWork();
    pi.isPending = true;
    expect(await pi.stop()).toBeUndefined();
    pi.isPending = false;
    expect(await pi.settle({ continue: true })).toBeUndefined();
    expect(await pi.settle({ outcome: 'aborted' })).toBeUndefined();
    await pi.emit('agent_settled', { aborted: true });
    expect((await project.status()).alarm).toBeNull();

    await pi.endTurn({ outcome: 'error', message: { errorMessage: 'Out of credit' } });
    expect(await pi.settle({ outcome: 'error' })).toBeUndefined();
    const { goal, alarm } = await project.status();
    expect([goal.usage.stops, alarm.reason]).toEqual([0, expect.stringContaining('Out of credit')]);
  });

  test('a message typed during a slow check ends the wait, and the session is still at work', async () => {
    const project = await openProject({ files: GATE_FILES });
    const gate = await openGate(project);
    await project.rpc('goal.set', { statement: 'Slow', criteria: [{ description: 'Gate', verify_command: GATE }] });
    await gate.started();
    const pi = await openPi(project);
    await pi.prompt();
    const ended = pi.endTurn();
    await eventually(() => project.stopsWaiting('first'));
    await pi.emit('input', { text: 'One more thing', source: 'interactive' });
    pi.isPending = true;
    await ended;
    await eventually(() => project.stopsWaiting('first') === 0);
    await project.settle();
    expect(await project.status()).toMatchObject({ goal: { usage: { stops: 0 } }, sessions: [{ mid_turn: true }] });
  });

  test('with the daemon down, the model still has the goal, and is held once', async () => {
    const { project, pi } = await atWork();
    const { goald } = await pi.prompt();
    await project.stopDaemon();
    expect((await pi.prompt()).goald).toBe(goald);
    expect(await pi.stop()).toContain('goald cannot run the checks now');
    expect(await pi.stop()).toBeUndefined();
  });
});

describe('what Pi tells goald', () => {
  test.each([
    ['bash', { command: 'goalctl abandon --yes' }],
    ['edit', { path: '~/.config/goald/config.json' }],
    ['write', { path: '.pi/extensions/goald.js' }],
  ])('the guard refuses %s with %o', async (toolName, input) => {
    const { pi } = await atWork();
    expect(await pi.emit('tool_call', { toolCallId: 'one', toolName, input })).toMatchObject([{ block: true }]);
  });

  test('a question left unanswered calls the user, with the bell when there is no player', async () => {
    const { project, pi } = await atWork({ hasAudio: false });
    await pi.emit('ui_prompt_start', { title: 'Delete the cache?\nIt is large.' });
    await project.pass(5 * 60_000);
    expect((await project.status()).alarm.reason).toContain('waits for your answer. Delete the cache?');
    await eventually(() => pi.seen.out === '\u0007');
    await pi.emit('ui_prompt_end');
    await project.until(({ alarm }) => !alarm);
  });

  test.each([
    ['quit', 'stalled'],
    ['new', undefined],
  ])('a turn that is cut off by %s raises the alarm %s', async (reason, kind) => {
    const { project, pi } = await atWork();
    await pi.emit('agent_settled', { aborted: true });
    await pi.emit('session_shutdown', { reason });
    expect((await project.status()).alarm?.kind).toBe(kind);
  });
});

describe("Pi's hidden context", () => {
  test('the status is said once until it changes, and again after a compaction', async () => {
    const { project, pi } = await atWork();
    const statuses = async () => (await pi.request()).match(/Goal status.*(\nNext task.*)?/g);
    await pi.endTurn({ toolResults: [{}] });
    expect(await statuses()).toHaveLength(1);
    await project.ctl('task', 'add', 'Read the log');
    await pi.endTurn({ toolResults: [{}] });
    expect(await statuses()).toEqual([expect.any(String), expect.stringContaining('Read the log')]);
    pi.branch = [{ type: 'compaction' }];
    expect(await statuses()).toEqual([expect.stringContaining('Read the log')]);
  });

  test('nothing of a goal is left once it is paused', async () => {
    const { project, pi } = await atWork();
    await pi.stop();
    expect(await pi.request()).toMatch(/^<goald>\n## Active Goal[\s\S]*Goal not achieved/);
    await project.ctl('pause');
    expect(await pi.prompt()).toEqual({});
    expect(await pi.request()).toMatch(/^goald's automatic message about an earlier.*\n.*The goal was paused.*$/);
  });
});

describe("Pi's tools and dialogs", () => {
  test('a denial is soft, bad input is an error, and both are drawn short', async () => {
    const { project, pi } = await atWork();
    const { renderCall, renderResult } = pi.tools.get('update_progress');
    expect(renderCall({ add: ['Read\nthe log'] }, pi.theme).text).toBe(
      '{toolTitle}update_progress {accent}Read the log',
    );
    const drawn = renderResult(await pi.tool('get_goal'), { expanded: false }, pi.theme).text;
    expect(drawn).toMatch(/^{muted}Active Goal\nFix the app\n.*\n… \d+ more$/);
    await expect(pi.tool('propose_goal', { statement: 'Vague', criteria: [] })).rejects.toThrow('at least one');
    await project.ctl('pause');
    expect((await pi.tool('complete_goal')).details).toEqual({ status: 'refused' });
  });

  test.each([
    ['Cancel', 'cancelled', false],
    [undefined, 'waiting', true],
  ])('answering a draft with %s starts nothing', async (answer, status, isKept) => {
    const project = await openProject();
    const pi = await openPi(project);
    pi.answers.push(answer);
    expect((await pi.tool('propose_goal', draftOf())).details).toEqual({ status });
    const { goal, draft } = await project.status();
    expect([goal, !!draft, project.runs(), pi.seen.turns]).toEqual([null, isKept, 0, []]);
  });

  test('Start approves only the draft that was shown', async () => {
    const project = await openProject();
    const pi = await openPi(project);
    pi.answers.push(() => project.rpc('goal.propose', draftOf('npm test')).then(() => 'Start'));
    expect((await pi.tool('propose_goal', draftOf())).details).toEqual({ status: 'refused' });
    expect(await project.goal()).toBeNull();
  });

  test('replacing a goal and running an unlisted command are each asked about', async () => {
    const { project, pi } = await atWork();
    pi.answers.push('Start', false, 'Start', true, true);
    const result = await pi.tool('propose_goal', draftOf('./check.sh | cat'));
    expect(result).toMatchObject({ details: { status: 'started' }, terminate: true });
    expect(pi.seen.asked.map((text) => text.split('\n')[0]).slice(2)).toEqual([
      'Start this goal?',
      'Replace the goal?',
      'Allow this check?',
    ]);
    expect((await project.goal()).statement).toBe('Mend the app');
    expect(pi.seen.turns).toHaveLength(1);
  });

  test('/goal edit keeps the text through a mistake, and then saves it', async () => {
    const { project, pi } = await atWork();
    pi.answers.push(
      (text: string) => text.replace('Fix the app', 'Fix it well').replace('stops: 100', 'stops: many'),
      (text: string) => text.replace('stops: many', 'stops: 7'),
    );
    expect(await pi.slash('edit')).toContain('The goal is saved');
    expect(pi.seen.asked[1]).toMatch(/^Not saved/);
    expect(await project.goal()).toMatchObject({ statement: 'Fix it well', limits: { stops: 7 } });
    expect(await pi.slash('edit')).toContain('Nothing was changed');
    expect(await pi.slash('edit --draft')).toContain('no draft');
  });

  test('/goal edit on a waiting draft leads back to the dialog', async () => {
    const project = await openProject();
    const pi = await openPi(project);
    expect(await pi.slash('edit')).toContain('There is no goal');
    await project.rpc('goal.propose', draftOf());
    pi.answers.push((text: string) => text.replace('It works', 'It runs'), 'Edit', undefined, 'Start');
    await pi.slash('edit');
    expect((await project.goal()).criteria[0].description).toBe('It runs');
    expect(pi.seen.turns).toHaveLength(1);
  });
});

describe('/goal in Pi', () => {
  test('verbs and their flags are completed, and a whole word closes the list', async () => {
    const pi = await openPi(await openProject());
    expect(pi.complete('task s')).toEqual(['task start']);
    expect(pi.complete('ed')).toEqual(['edit']);
    expect(pi.complete('resume --s')).toEqual(['resume --start', 'resume --session']);
    for (const typed of ['status', 'wai', 'set Fix the ', 'Fix the app']) expect(pi.complete(typed)).toEqual([]);
  });

  test('it asks before clearing, and the widget follows and goes', async () => {
    const { project, pi } = await atWork();
    await eventually(() => pi.widget?.[1]?.includes('{error}failing: ./check.sh'));
    pi.answers.push(false, true);
    expect(await pi.slash('clear')).toContain('Nothing was changed');
    await pi.slash('clear');
    expect(await project.goal()).toBeNull();
    await eventually(() => !pi.widget);
  });

  test('with no UI, answers go to stdout and failures to stderr', async () => {
    const project = await openProject({ files: { 'prd.md': '# Objective\nShip it\n' } });
    const pi = await openPi(project, { mode: 'print' });
    await pi.slash('');
    expect([pi.seen.out.split('\n')[0], pi.failed]).toEqual(['No goal is set.', false]);
    for (const line of ['import prd.md', 'edit', 'stauts']) await pi.slash(line);
    expect(pi.seen.err).toMatch(/Add --yes[\s\S]*goalctl edit[\s\S]*Did you mean/);
    expect(pi.failed).toBe(true);
    expect((await pi.tool('propose_goal', draftOf())).details).toEqual({ status: 'review_ui_unavailable' });
  });
});

test('in a Pi that is too old to be held, the user is told so', async () => {
  const pi = await openPi(await openProject(), { version: '0.74.2' });
  expect(pi.seen.notices).toEqual([expect.stringContaining('needs Pi 1.2.0 or later')]);
  expect(pi.tools.size).toBe(0);
});

test("doctor follows Pi's rule for trust: the nearest decision, or else the default", async () => {
  const project = scratchProject();
  const stateWith = async (trust: object | string, settings = {}) => {
    const files = { 'trust.json': JSON.stringify(trust).replace(/^"/, ''), 'settings.json': JSON.stringify(settings) };
    writeFiles(`${project.home}/.pi/agent`, files);
    return (await setup.diagnose(installTargetOf(project)))[0].state;
  };
  expect(await stateWith({ [`${project.root}-other`]: true })).toBe('warn');
  expect(await stateWith({}, { defaultProjectTrust: 'always' })).toBe('ok');
  expect(await stateWith({ [project.base]: true, [project.root]: null })).toBe('ok');
  expect(await stateWith({ [project.base]: true, [project.root]: false })).toBe('warn');
  expect(await stateWith('{broken')).toBe('warn');
});
