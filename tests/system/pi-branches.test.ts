import { readdirSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { bookmarkOf } from '../../shared/goal/branches.ts';
import { openPi } from '../support/pi.ts';
import { openProject } from '../support/project.ts';
import { eventually } from '../support/scratch.ts';

async function withOwnGoal() {
  const project = await openProject();
  const pi = await openPi(project);
  await pi.slash('set Apples --check ./check.sh --session');
  const own = async (session = 'first') => (await project.rpc('goal.status', { session })).result.goal;
  return { project, pi, own, apples: [...pi.branch] };
}

const entryOf = (data: unknown) => [{ type: 'custom', customType: 'goald-goal', data }];

describe("a session's own goal follows the branch", () => {
  test('it is left behind with its branch, and comes back with its usage, log and baseline', async () => {
    const { project, pi, own, apples } = await withOwnGoal();
    await pi.slash('note Tried the obvious');
    await pi.stop();
    await pi.goTo([]);
    expect(await own()).toBeNull();
    expect(await pi.stop()).toBeUndefined();

    project.write({ 'check.sh': '#!/bin/sh\n' });
    await project.restart();
    await pi.goTo(apples);
    const goal = await own();
    expect(goal).toMatchObject({ statement: 'Apples', status: 'active', usage: { stops: 1 } });
    expect(goal.progress.map(({ note }) => note)).toContain('Tried the obvious');
    expect(await pi.stop()).toContain('tests or checks changed');
  });

  test('edits, pauses and replacements each belong to their branch', async () => {
    const { pi, own, apples } = await withOwnGoal();
    await pi.slash('criterion add They are ripe');
    await pi.slash('pause');
    const edited = await pi.goTo(apples);
    expect(await own()).toMatchObject({ status: 'active', criteria: [{ id: 'c1' }] });
    await pi.slash('set Pears --check ./check.sh --session --replace');
    const pears = await pi.goTo(edited);
    expect(await own()).toMatchObject({ statement: 'Apples', status: 'paused', criteria: [{}, { id: 'c2' }] });
    await pi.goTo(pears);
    expect(await own()).toMatchObject({ statement: 'Pears', status: 'active' });
  });

  test('going back does not unblock it', async () => {
    const { pi, own, apples } = await withOwnGoal();
    await pi.slash('block The orchard is closed');
    await pi.goTo([]);
    await pi.goTo(apples);
    expect((await own()).status).toBe('blocked');
  });

  test.each(['achieved', 'abandon'])('after /goal %s it is revived by neither /tree nor a fork', async (verb) => {
    const { project, pi, own, apples } = await withOwnGoal();
    await pi.slash(`${verb} --yes`);
    await pi.goTo(apples);
    expect(pi.seen.notices.at(-1)).toMatch(/"Apples", has since been (achieved|abandoned), and stays so/);
    expect((await own()).status).not.toBe('active');
    const fork = await openPi(project, { id: 'fork', branch: apples });
    expect(fork.seen.notices.at(-1)).toContain('stays so');
    expect(await own('fork')).toBeNull();
  });

  test('a fork gets a copy, and leaves the original as it is', async () => {
    const { project, own, apples } = await withOwnGoal();
    project.write({ 'check.sh': '#!/bin/sh\n' });
    const fork = await openPi(project, { id: 'fork', branch: apples });
    expect(await fork.stop()).toContain('tests or checks changed');
    await fork.slash('abandon --yes');
    expect((await own()).status).not.toBe('abandoned');
    expect((await own('fork')).id).toBe(`${(await own()).id}-fork1`);
  });

  test('on resuming, what the user did while Pi was closed stands', async () => {
    const { project, pi, own, apples } = await withOwnGoal();
    await pi.emit('session_shutdown', { reason: 'quit' });
    await project.ctl('pause', '--session', 'first');
    await openPi(project, { branch: [...apples] });
    expect((await own()).status).toBe('paused');
    await project.ctl('clear', '--session', 'first', '--yes');
    await openPi(project, { branch: [...apples] });
    expect(await own()).toBeNull();
  });

  test('only the ten goals that were left last keep their private folders, and for thirty days', async () => {
    const { project, pi, own, apples } = await withOwnGoal();
    const kept = () => readdirSync(project.paths.goals).filter((id) => readdirSync(`${project.paths.goals}/${id}`)[0]);
    const { id } = await own();
    for (let left = 1; left <= 11; left++) {
      await project.pass(1_000);
      await pi.slash(`set Pears ${left} --check ./check.sh --session --replace`);
      await project.until(({ evaluating }) => !evaluating);
    }
    await eventually(() => !kept().includes(id));
    expect(kept()).toHaveLength(11);
    await pi.goTo(apples);
    expect(pi.seen.notices.at(-1)).toContain('has lost the baseline');

    project.clock.jump(31 * 24 * 3_600_000);
    await pi.slash('set Plums --check ./check.sh --session');
    await eventually(() => kept().length === 1);
    expect(kept()).toEqual([(await own()).id]);
  });

  test('without its baseline it stays out, and the other branch does not hold this one', async () => {
    const { project, pi, own, apples } = await withOwnGoal();
    const { id } = await own();
    await pi.slash('set Pears --check ./check.sh --session --replace');
    rmSync(`${project.paths.goals}/${id}`, { recursive: true });
    await pi.goTo(apples);
    expect(pi.seen.notices.at(-1)).toContain('has lost the baseline');
    expect(await own()).toBeNull();
  });
});

describe('an entry in a session file approves nothing', () => {
  test('not one from another machine', async () => {
    const { apples } = await withOwnGoal();
    const elsewhere = await openProject();
    const pi = await openPi(elsewhere, { id: 'imported', branch: apples });
    expect(pi.seen.notices.at(-1)).toContain('not approved');
    expect([(await elsewhere.status()).session_goals, elsewhere.runs()]).toEqual([[], 0]);
  });

  test('not one that points at a draft, at other terms or at nonsense', async () => {
    const { project, own, apples } = await withOwnGoal();
    const criteria = [{ description: 'Unseen', verify_command: './check.sh unseen' }];
    const { draft } = (await project.rpc('goal.propose', { statement: 'Plums', criteria, session: 'first' })).result;
    const forged = [bookmarkOf(draft), { ...apples.at(-1).data, terms: 'other' }, { goal: '../x' }, draft, 'text'];
    for (const [index, data] of forged.entries()) {
      await openPi(project, { id: `reader${index}`, branch: entryOf(data) });
      expect(await own(`reader${index}`)).toBeNull();
    }
  });

  test('and the agent cannot move to a branch that has no goal', async () => {
    const { project, own } = await withOwnGoal();
    const caller = { via: 'tool', host: 'pi', session: 'first' };
    expect((await project.rpc('goal.follow', { bookmark: null, caller })).error.message).toContain('Only the user');
    expect((await own()).status).toBe('active');
  });
});
