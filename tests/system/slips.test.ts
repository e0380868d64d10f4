import { describe, expect, test } from 'vitest';
import { goalctl, openProject } from '../support/project.ts';
import { scratchProject } from '../support/scratch.ts';

describe('a slip on the command line', () => {
  test.each([
    ['set Green --check pytest tests/', 'Put quotes around a value of several words: --check "pytest tests/"'],
    ['set Green --check pytest -q', '--check "pytest -q"'],
    ['set Green --manual Docs updated', '--manual "Docs updated"'],
    ['criterion add Covered --expect lines >= 90', '--expect "lines >="'],
    ['set Green --check pytest --replcae', 'Did you mean --replace?'],
    ['set Green --check pytest --max-time 2', '--max-time: Write a duration with its unit'],
    ['set Add a --json flag', '--json stands inside the text'],
    ['stop', 'Did you mean `goalctl pause` or `goalctl abandon`?'],
    ['--status', 'Did you mean `goalctl status`?'],
    ['init claude', 'Did you mean --host claude?'],
    ['-C app.txt status', 'is not a folder'],
  ])('%s says what was meant', async (line, advice) => {
    const result = await goalctl(scratchProject({ env: { GOALD_NO_DAEMON: '1' } }), line.split(' '));
    expect(result).toMatchObject({ code: 2, err: expect.stringContaining(advice) });
  });

  test.each([
    ['task --help', /task fail ID REASON +Record/],
    ['help daemon', /daemon stop +Stop/],
    ['-v', /^\d+\.\d+\.\d+\n$/],
    ['version', /^\d+\.\d+\.\d+\n$/],
  ])('%s is answered', async (line, answer) => {
    expect(await goalctl(scratchProject(), line.split(' '))).toMatchObject({
      code: 0,
      out: expect.stringMatching(answer),
    });
  });

  test.each([
    [{ criteria: [{ description: 'a', verify_command: 'true', timeout: 600 }] }, 'criteria.0.timeout: 600 would mean'],
    [{ limits: { time: 3600 } }, 'limits.time: 3600 would mean 3600 milliseconds. Write its unit: "3600s"'],
  ])('seconds given as a bare number are refused: %j', async (terms, advice) => {
    const input = JSON.stringify({ statement: 'Green', ...terms });
    const result = await goalctl(scratchProject({ env: { GOALD_NO_DAEMON: '1' } }), ['set', '--file', '-'], { input });
    expect(result).toMatchObject({ code: 2, err: expect.stringContaining(advice) });
  });

  test('a statement may follow a check of one word', async () => {
    const project = await openProject();
    await project.set('--check', './check.sh', 'Fix', 'the', 'app');
    expect((await project.goal()).statement).toBe('Fix the app');
  });
});

describe('what a newcomer is told', () => {
  test('a check that fails with no figures shows its output at once', async () => {
    const project = await openProject();
    await project.set();
    const { out } = await goalctl(project, ['edit'], { env: { EDITOR: "sed -i.bak 's/Fix the/Mend the/'" } });
    expect(out).toContain('FAIL: app.txt says broken');
  });

  test('so does a check that is added', async () => {
    const project = await openProject();
    await project.set();
    const { out } = await project.ctl('criterion', 'add', 'Typo', '--check', 'grep -q x missing.txt');
    expect(out).toMatch(/Output of c2\n.*missing\.txt/);
    expect(out).not.toContain('Output of c1');
  });

  test('an import into a goal says what it added', async () => {
    const project = await openProject();
    project.write({ 'prd.md': '# Export\n\n## Acceptance Criteria\n\n- It opens in Excel\n' });
    await project.set();
    expect((await project.ctl('import', 'prd.md', '--yes')).out).toContain('New criteria: c2.');
    expect((await project.ctl('import', 'prd.md', '--yes')).out).toContain('New criteria: none.');
  });

  test('emptying the file calls an edit off, and the next starts from the goal', async () => {
    const project = await openProject();
    await project.set();
    for (const EDITOR of ['cp /dev/null', 'grep -q "Fix the app"']) {
      expect(await goalctl(project, ['edit'], { env: { EDITOR } })).toMatchObject({
        code: 0,
        out: 'Nothing was changed.\n',
      });
    }
  });

  test('init does not ask for a goal when there is one', async () => {
    const project = await openProject();
    await project.set();
    expect((await project.ctl('init', '--host', 'claude')).out).toContain('Next: start your agent');
  });

  test("status does not repeat a blocker as the alarm's reason", async () => {
    const project = await openProject();
    await project.set();
    await project.ctl('block', 'A key is missing');
    expect((await project.ctl('status')).out).toContain('Alarm (blocked)\n`goalctl silence` ends the alarm.');
  });
});
