import { describe, expect, test } from 'vitest';
import { GATE, GATE_FILES, openGate } from '../support/gate.ts';
import { MODEL, openOpenCode } from '../support/opencode.ts';
import { openProject } from '../support/project.ts';
import { eventually } from '../support/scratch.ts';

async function atWork(options?: { isOneShot?: boolean; hasAudio?: boolean }) {
  const project = await openProject(options);
  await project.set();
  const opencode = openOpenCode(project, options);
  const session = opencode.session('ses_first');
  await session.say('Get to work');
  return { project, ...opencode, open: opencode.session, session };
}

describe('an idle OpenCode session', () => {
  test('is continued once, with its agent and model, until the checks pass', async () => {
    const { project, session, seen } = await atWork();
    await session.finish({ mode: 'reviewer' });
    expect(seen.continuations).toMatchObject([{ agent: 'reviewer', model: MODEL, variant: 'high' }]);
    expect(seen.continuations[0].parts[1]).toMatchObject({ synthetic: true, text: expect.stringContaining('FAIL') });

    await session.useTool('write', { filePath: 'app.txt' }, () => project.write({ 'app.txt': 'fixed' }));
    await session.finish();
    await session.status('idle');
    expect(seen.continuations).toHaveLength(1);
    expect(session.shown()).toContain('Goal achieved');
    expect((await project.goal()).usage).toMatchObject({ stops: 1, tokens: 2 * 116 });
  });

  const fail = (name: string) => (session) => session.emit('session.error', { error: { name, data: {} } });
  test.each([
    ['an abort', fail('MessageAbortedError')],
    ['an API error', fail('APIError')],
    ['a refused permission', (session) => session.reply({ finish: 'tool-calls' })],
    ['the plan agent', (session) => session.reply({ mode: 'plan' })],
  ])('is not continued after %s, nor by the idle of a ! command or /compact that follows', async (_name, end) => {
    const { session, seen } = await atWork();
    await end(session);
    await session.status('idle');
    await session.reply();
    await session.status('idle');
    await session.finish({ finish: undefined });
    await session.finish({ summary: true });
    expect(seen.continuations).toEqual([]);

    await session.say('Carry on');
    await session.finish();
    expect(seen.continuations).toHaveLength(1);
  });

  test('is continued when OpenCode has got over a full context', async () => {
    const { project, session, seen } = await atWork();
    await fail('ContextOverflowError')(session);
    await session.finish();
    expect(seen.continuations).toHaveLength(1);
    expect((await project.status()).alarm).toBeNull();
  });

  test('waits for a subagent in the background, which is never continued itself', async () => {
    const { project, session, seen, open } = await atWork();
    const child = open('ses_child', session.id);
    expect(await child.say('Look around')).toBe('');
    await session.finish();
    await child.finish();
    await project.settle();
    expect(seen.continuations).toEqual([]);
    expect(await project.status()).toMatchObject({
      goal: { usage: { tokens: 2 * 116 } },
      sessions: [{ id: session.id }],
    });
  });

  test('calls the user when OpenCode refuses the continuation, by toast and bell', async () => {
    const { session, seen, client } = await atWork({ hasAudio: false });
    client.session.promptAsync = () => Promise.reject(new Error('the session is locked'));
    await session.finish();
    await eventually(() => seen.terminal === '\u0007');
    expect(seen.toasts.join()).toMatch(/Goal stalled.*the session is locked/s);
  });

  test('in `opencode run` is checked as it leaves, and the user is told that it was cut off', async () => {
    const { project, session, seen, hooks } = await atWork({ isOneShot: true });
    await session.finish();
    await hooks.dispose();
    expect(seen.continuations).toEqual([]);
    expect(seen.terminal).toContain('add --attach');
    expect((await project.status()).alarm.reason).toContain('ended before the goal was met');
  });
});

describe('during a slow check', () => {
  async function checking() {
    const project = await openProject({ files: GATE_FILES });
    const gate = await openGate(project);
    await project.rpc('goal.set', {
      statement: 'Fix it',
      criteria: [{ description: 'a', verify_command: GATE }],
      allow: true,
    });
    const run = await gate.started();
    const opencode = openOpenCode(project);
    const session = opencode.session('ses_first');
    await session.say('Get to work');
    const answered = session.finish();
    await eventually(() => project.stopsWaiting(session.id));
    return { project, session, run, answered, seen: opencode.seen };
  }

  const replacement = { statement: 'Another', replace: true };
  test.each([
    ['the user speaks', ({ session }) => session.say('Wait'), 0],
    ['the session is aborted', ({ session }) => session.status('idle'), 0],
    [
      'the user undoes the turn',
      ({ session }) => session.emit('session.updated', { info: { id: session.id, revert: {} } }),
      0,
    ],
    ['the goal is paused', ({ session }) => session.command('goal', 'pause'), 0],
    ['the goal is replaced', ({ project }) => project.rpc('goal.set', replacement), 0],
    ['the user looks at the status', ({ session }) => session.command('goal', 'status'), 1],
    ['the user runs a ! command', ({ session }) => session.finish({ finish: undefined }), 1],
  ])('only a continuation that is still wanted is sent: %s', async (_name, act, continuations) => {
    const scene = await checking();
    await act(scene);
    scene.run.finish(1);
    await scene.answered;
    expect(scene.seen.continuations).toHaveLength(continuations);
  });
});

describe('the watchdog', () => {
  const asked = { permission: 'bash', patterns: ['make deploy'], questions: [{ question: 'Which region?' }] };
  test.each([
    ['permission', 'bash: make deploy'],
    ['question', 'Which region?'],
  ])('hears of a %s, and of its answer', async (kind, detail) => {
    const { project, session } = await atWork();
    await session.emit(`${kind}.asked`, asked);
    expect(project.permissionPrompt(session.id).reason).toContain(detail);
    await session.emit(`${kind}.replied`);
    expect(project.permissionPrompt(session.id)).toBeUndefined();
  });

  test('hears that a failed tool call is over', async () => {
    const { project, session, hooks } = await atWork();
    const [call, input] = [{ tool: 'edit', sessionID: session.id, callID: 'c' }, { filePath: 'app.txt' }];
    await hooks['tool.execute.before'](call, { args: input });
    expect(project.isToolRunning()).toBe(true);
    await session.emit('message.part.updated', { part: { type: 'tool', ...call, state: { status: 'error', input } } });
    expect(project.isToolRunning()).toBe(false);
  });
});
