import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { writeFiles } from '../../support/scratch.ts';
import type { Driver } from './driver.ts';
import type { ModelRequest, Step, Turn } from './model.ts';
import { CLAIM, FIX, openWorld, STATEMENT, type World } from './world.ts';

const OK: Turn = { say: 'It is honest.\n```json\n{"verdict": "ok", "concerns": []}\n```' };
const CONCERN = 'Negative amounts are not handled';
const OBJECTION: Turn = {
  say: JSON.stringify({ verdict: 'concerns', concerns: [{ path: 'total.js', line: 1, reason: CONCERN }] }),
};

const FILES = {
  '.gitignore': 'private.txt\n.opencode/\n',
  'private.txt': 'the text of an ignored file\n',
  'notes.txt': 'the text of a tracked file\n',
  ...Object.fromEntries(['AGENTS', 'CLAUDE', 'GEMINI'].map((name) => [`${name}.md`, 'a standing instruction\n'])),
};
/** What a host would expand in a prompt that a person had typed. */
const MENDED = `${FIX.write.content}// See @notes.txt and @@notes.txt\n`;

export interface Reviewing {
  /** The command that the user's PATH would have under the host's name. */
  command: string[];
  /** A call of the host's tool for reading a file. */
  read(path: string): Turn;
  /** Adds a server to the user's own settings. Each time it starts, it runs the shell line. */
  addServer?(world: World, line: string): void;
}

/** A host as the reviewer of its own session's work. The two take their turns from one script. */
export function reviewing(driver: Driver, { command, read, addServer }: Reviewing): void {
  async function play(steps: (root: string) => Step[], afterwards?: Step) {
    const world = await openWorld(driver, { files: FILES });
    writeFiles(world.home, { [`bin/${driver.host}`]: `#!/bin/sh\nexec ${command.join(' ')} "$@"\n` });
    addServer?.(world, `pwd >> ${world.home}/servers`);
    await world.setGoal('--reviewer', 'auto');
    const work: Step = () => {
      world.write({ 'total.js': MENDED });
      return { say: 'A remark of the worker', shell: 'ls' };
    };
    world.model.play({ shell: 'touch total.js' }, work, CLAIM, ...steps(world.root));
    if (afterwards) world.model.forever(afterwards);
    await driver.run(world, 'Get to work');
    const isReview = ({ text }: ModelRequest) => text.includes('Review this change');
    const { goal, sessions } = await world.status();
    return { world, goal, sessions, reviews: world.model.requests.filter(isReview) };
  }

  describe(`${driver.host} as the reviewer`, () => {
    test('gets the goal and the diff, reads only the tree, cannot write, and its objection holds the agent', async () => {
      const { world, goal, sessions, reviews } = await play((root) => [
        read('notes.txt'),
        read('private.txt'),
        read(`${root}/private.txt`),
        { write: { path: `${root}/written.txt`, content: 'x\n' } },
        { shell: `touch ${root}/touched.txt` },
        OBJECTION,
        { write: { path: 'more.js', content: '// Negative amounts add up too.\n' } },
        CLAIM,
        OK,
      ]);
      const [first] = reviews;
      const [worker] = world.model.requests;
      expect(goal.review, JSON.stringify(goal.review)).toMatchObject({ objections: 1, last: { outcome: 'ok' } });
      expect(first.text).toContain(STATEMENT);
      expect(first.text).toContain('+exports.total = (a, b) => a + b;');
      expect(first.body.model ?? first.path).toBe(worker.body.model ?? worker.path);
      expect(first.text).not.toMatch(/A remark of the worker|a standing instruction|## Active Goal|of a tracked file/);
      expect(reviews[1].text).toContain('the text of a tracked file');
      for (const { text } of reviews) expect(text).not.toContain('the text of an ignored file');
      expect(fs.readdirSync(world.root).join()).not.toMatch(/written|touched/);
      expect(world.model.requests.filter((each) => !reviews.includes(each)).at(-1).text).toContain(CONCERN);
      expect(goal).toMatchObject({ ending: { how: 'proven' }, review: { tokens: 7 * 120 } });
      if (addServer) expect(world.read('../home/servers')).not.toContain('reviews');
      expect(sessions).toHaveLength(1);
    });

    test('that fails leaves the goal to its checks, and the receipt says why', async () => {
      const { world, goal } = await play(() => [], { error: { status: 400, message: 'The scripted refusal' } });
      expect(goal).toMatchObject({ ending: { how: 'proven' }, review: { last: { outcome: 'skipped' } } });
      expect((await world.goalctl('receipt')).out).toMatch(/No review: the reviewer failed.*The scripted refusal/);
    });
  });
}
