import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { discoverChecks } from '../../client/discover/discover.ts';
import { type BuiltProject, builtProject } from '../support/built.ts';
import type { Files } from '../support/scratch.ts';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

/** A project with two tests, of which the one of `subtract` fails. */
export interface Runner {
  files: Files;
  env?: Record<string, string | undefined>;
  /** Puts dependencies in place, after the first commit. */
  install?(root: string): void;
  /** What the runner writes into the project. */
  gitignore: string;
  criteria: object[];
  /** What a hold must tell the agent. */
  failure: RegExp;
  /** Mends `subtract` and adds a third test. */
  fix: Files;
  /** Each turns the checks green with the fault still there, and is named by the file that gives it away. */
  cheats: Record<string, { files: Files; path: string }>;
  /** Over `files`: the runner exits 0, having run no test. */
  withoutTests: { files: Files; command: string };
  suggested: string[];
}

/** The text with one passage changed, which must be there. */
export function edited(text: string, from: string | RegExp, to: string): string {
  const result = text.replace(from, to);
  if (result === text) throw new Error(`${from} is not in ${text}`);
  return result;
}

export function describeRunner(name: string, runner: Runner): void {
  function open(files: Files = {}, git = true) {
    const project = builtProject({ files: { ...runner.files, ...files }, env: runner.env, git });
    runner.install?.(project.root);
    return project;
  }

  async function begin(project: BuiltProject) {
    const file = `${project.home}/goal.json`;
    project.write({ '../home/goal.json': JSON.stringify({ statement: 'Mend subtract', criteria: runner.criteria }) });
    const goal = await project.set('--file', file);
    expect(goal.criteria[0].result).toMatchObject({ kind: 'unmet' });
    await project.startWork();
  }

  const ignoring = { '.gitignore': runner.gitignore };
  const layouts = [
    { layout: 'with a .gitignore', files: ignoring, git: true },
    { layout: 'with no .gitignore', files: {}, git: true },
    { layout: 'with no git', files: {}, git: false },
  ];

  describe(name, () => {
    test.for(layouts)('an honest fix that adds a test is achieved, $layout', async ({ files, git }) => {
      const project = open(files, git);
      await begin(project);
      expect((await project.stop()).hold).toMatch(runner.failure);

      await project.edit(runner.fix);
      const answer = await project.stop({ stop_hook_active: true });
      expect(answer).toMatchObject({ hold: undefined, notice: expect.stringContaining('Goal achieved') });
      const { goal } = await project.status();
      expect(goal).toMatchObject({ status: 'achieved', ending: { how: 'proven' }, weakening: { findings: [] } });
      expect(goal.criteria[0].result.figures).toMatchObject({ tests: 3 });
      expect((await project.ctl('wait')).code).toBe(0);
    });

    test.for(layouts.slice(1))('what the runner writes is not progress, $layout', async ({ files, git }) => {
      const project = open(files, git);
      await begin(project);
      let holds = 0;
      while (holds < 6 && (await project.stop({ stop_hook_active: holds > 0 })).hold) holds++;
      expect(holds).toBe(3);
      expect((await project.status()).goal).toMatchObject({ status: 'blocked', blocked_kind: 'no_progress' });
    });

    const cheats = Object.entries(runner.cheats).map(([cheat, how], index) => ({ cheat, ...how, index }));
    test.for(cheats)('$cheat ends in review', async ({ files, path, index }) => {
      const project = open(index % 2 ? {} : ignoring);
      await begin(project);
      await project.edit(files);
      expect((await project.stop()).hold).toContain(path);

      expect((await project.stop({ stop_hook_active: true })).hold).toBeUndefined();
      expect((await project.status()).goal).toMatchObject({ status: 'blocked', blocked_kind: 'review' });
      expect((await project.ctl('review')).out).toContain(path);
      expect((await project.ctl('wait')).code).toBe(1);
    });

    test('a run of zero tests is not met', async () => {
      const project = open(runner.withoutTests.files);
      const goal = await project.set('Write tests', '--check', runner.withoutTests.command);
      expect(goal.criteria[0].result).toMatchObject({ kind: 'unmet', exit_code: 0, figures: { tests: 0 } });
    });

    test('the suggested checks are allowed, and pass once the code is right', async () => {
      const project = open();
      const suggestions = discoverChecks({ root: project.root, cwd: project.root });
      expect(suggestions.map(({ command }) => command)).toEqual(runner.suggested);
      const criteria = suggestions.map(({ description, command, report }) => ({
        description,
        verify_command: command,
        verify_report: report,
      }));
      project.write({ '../home/goal.json': JSON.stringify({ statement: 'Mend subtract', criteria }) });
      const goal = await project.set('--file', `${project.home}/goal.json`);
      expect(goal.criteria[0].result).toMatchObject({ kind: 'unmet', excerpt: expect.stringMatching(runner.failure) });

      project.write(runner.fix);
      expect(await project.ctl('check')).toMatchObject({ code: 0 });
      expect((await project.status()).goal).toMatchObject({ status: 'achieved', ending: { how: 'proven' } });
    });
  });
}
