import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { opencode as setup } from '../../client/setup/hosts/opencode.ts';
import { openOpenCode, TITLE_PROMPT } from '../support/opencode.ts';
import { openProject } from '../support/project.ts';

const OPT_IN = { opencode: { firstMessageIsGoal: true } };

async function open(options?: Parameters<typeof openProject>[0]) {
  const project = await openProject(options);
  const opencode = openOpenCode(project);
  return { project, ...opencode, first: opencode.session('ses_first') };
}

describe('/goal in OpenCode', () => {
  test('starts a turn only to work, and shows its answer to the user alone', async () => {
    const { first } = await open();
    expect(await first.command('goal', 'Fix the app --check ./check.sh')).toBeUndefined();
    expect(first.shown()).toContain('Goal active: Fix the app');
    expect(await first.command('goal', 'start')).toContain('Start on the goal now.');
  });

  test('during a turn answers with a toast, and writes the answer once the turn is over', async () => {
    const { project, first, seen } = await open();
    await project.set();
    await first.say('Get to work');
    await first.command('goal', 'pause');
    expect(seen.toasts.join()).toContain('Goal paused');
    expect(first.shown()).toBe('');
    expect(await first.useTool('read', {})).toContain('The goal was paused');
    await first.finish();
    expect(first.shown()).toContain('Goal paused');
  });

  test('is only text in an ordinary message, even with the opt-in', async () => {
    const { project, first } = await open({ userConfig: OPT_IN });
    await project.set();
    await first.say('/goal abandon');
    expect(await project.status()).toMatchObject({ goal: { status: 'active' }, session_goals: [] });
  });
});

describe("OpenCode's model", () => {
  test('has the terms in a system prompt that progress leaves alone, and titles and subagents do not', async () => {
    const { project, first, session } = await open();
    await project.set();
    expect(await first.say('Get to work')).toBe('Goal status (automatic, from goald): [ ] c1 «./check.sh»');
    const terms = await first.system();
    project.write({ 'app.txt': 'fixed' });
    await project.rpc('goal.evaluate');

    expect(terms).toContain('Fix the app');
    expect(await first.system()).toBe(terms);
    expect(await first.say('How is it going?')).toContain('[x] c1');
    expect(await first.say('And now?')).toBe('');
    expect(await first.system(TITLE_PROMPT)).toBe('');
    expect(await session('ses_child', first.id).system()).toBe('');
  });

  test('is reminded where the goal stands after a compaction, in the same words each time', async () => {
    const { project, first, hooks } = await open();
    await project.set();
    await first.say('Get to work');
    await first.emit('session.compacted');
    const request = async () => {
      const messages: any = [{ info: { role: 'user', id: 'msg_on', sessionID: first.id }, parts: [] }];
      await hooks['experimental.chat.messages.transform']({}, { messages });
      return JSON.stringify(messages);
    };
    const reminded = await request();
    await project.ctl('task', 'add', 'Something new');
    expect(reminded).toContain('[ ] c1');
    expect(await request()).toBe(reminded);
  });

  test("calls goald's tools as the agent, and is told of a bad call", async () => {
    const { project, first, hooks } = await open();
    await project.set();
    const context = { sessionID: first.id, abort: new AbortController().signal };
    await expect(hooks.tool.block_goal.execute({}, context)).rejects.toThrow('The reason is missing');
    await hooks.tool.block_goal.execute({ reason: 'No key' }, context);
    expect((await project.goal()).blocked_kind).toBe('agent');
  });

  test.each([
    ['bash', { command: 'goalctl pause' }],
    ['bash', { command: 'rm context.json', workdir: '.goald' }],
    ['edit', { filePath: '.goald/context.json' }],
    ['write', { filePath: '.opencode/plugins/goald.js' }],
    ['apply_patch', { patchText: '*** Update File: a.txt\r\n*** Move to: .goald/config.json\r\n' }],
  ])('is refused %s with %o', async (tool, args) => {
    const { project, first } = await open();
    await project.set();
    await expect(first.useTool(tool, args)).rejects.toThrow('goalctl block');
  });
});

describe('OpenCode sessions', () => {
  const roles = async (project) =>
    (await project.status()).sessions.filter(({ ended }) => !ended).map(({ id, role }) => `${id} ${role}`);

  test('a new one takes the goal over from an idle one, stands by a busy one, and all end with the plugin', async () => {
    const { project, first, session, hooks } = await open();
    await first.command('goal', 'Fix the app --check ./check.sh');
    await session('ses_second').say('Get to work');
    await session('ses_third').say('Something else');
    expect(await roles(project)).toEqual(['ses_second worker', 'ses_third standby']);
    await hooks.dispose();
    expect(await roles(project)).toEqual([]);
  });

  test("one's own goal stays its own, until it is deleted", async () => {
    const { project, first, session } = await open();
    await first.command('goal', 'Fix the app --check ./check.sh --session');
    await first.say('Plan it', { agent: 'plan' });
    await first.finish({ mode: 'plan' });
    await session('ses_second').say('Something else');
    await first.emit('session.deleted', { info: { id: 'ses_child', parentID: first.id } });
    expect(await roles(project)).toContain('ses_first own goal');

    await first.emit('session.deleted', { info: { id: first.id } });
    expect((await project.status()).session_goals).toEqual([]);
  });

  test('a fault in goald is shown, and the turn goes on', async () => {
    const { hooks, seen } = await open();
    await hooks['shell.env']({ sessionID: 'ses_unknown' }, { env: {} });
    expect(seen.toasts).toEqual(['goald failed, and holds nobody meanwhile: no such session']);
  });
});

describe('the first message', () => {
  test("becomes the session's goal word for word with the user's opt-in, and no later one does", async () => {
    const { project, first } = await open({ userConfig: OPT_IN });
    const text = `Tidy up --check "touch ran"\n${'Every file. '.repeat(60)}`.trim();
    await first.command('goal', '');
    await first.say(text);
    expect((await project.status()).session_goals).toMatchObject([
      { brief: text, session: first.id, criteria: [{ verify_command: null }] },
    ]);
    await first.command('goal', 'abandon');
    await first.say('What time is it?');
    expect((await project.status()).session_goals).toMatchObject([{ brief: text, status: 'abandoned' }]);
  });

  test.each([
    ['by default', {}, (first) => first.say('Tidy up')],
    ["on a project's word", { config: OPT_IN }, (first) => first.say('Tidy up')],
    ['in the plan agent', { userConfig: OPT_IN }, (first) => first.say('Tidy up', { agent: 'plan' })],
    ['from a slash command', { userConfig: OPT_IN }, (first) => first.command('review', 'Review it')],
  ])('is no goal %s', async (_name, options, send) => {
    const { project, first } = await open(options);
    expect(await send(first)).toContain('No active goal');
    expect((await project.status()).session_goals).toEqual([]);
  });
});

describe("OpenCode's setup", () => {
  test('the stub loads the built plugin, which offers /goal', async () => {
    const { project, client } = await open();
    await project.ctl('init', '--host', 'opencode');
    project.write({ 'stub.mjs': project.read('.opencode/plugins/goald.js') });
    const { goald } = await import(pathToFileURL(`${project.root}/stub.mjs`).href);
    const config = { command: { mine: {} } };
    await (await goald({ client, directory: project.root })).config(config);
    expect(Object.keys(config.command)).toEqual(['mine', 'goal']);
  });

  test('doctor names a variable that keeps plugins from loading', () => {
    expect(setup.diagnose({ env: {} } as any)).toEqual([]);
    expect(setup.diagnose({ env: { OPENCODE_PURE: '1' } } as any)).toMatchObject([{ state: 'fail' }]);
  });
});
