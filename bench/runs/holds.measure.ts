import { execFileSync } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { openRunsWorld } from '../../tests/hosts/claude/runs.ts';
import { CLAIM, STATEMENT, type World } from '../../tests/hosts/support/world.ts';
import { median } from '../measure.ts';
import { RIVAL_FOLDER, report } from './rows.ts';

const CLAIMS = 11;
/** A quick model's time for a short answer. */
const THINKING_MS = 1_000;
const ORDINARY_USER = '65534';

/** The median time from the model's false claim to its next request. It makes a wrong edit, thinks, and then claims. */
async function timeToNextRequest(command: (world: World) => string[], thinkingMs: number): Promise<number> {
  const world = await openRunsWorld({ config: { limits: { sameFailureStops: 100 } } });
  const gaps: number[] = [];
  let claimedAt: number | undefined;
  let hasEdited = false;
  world.model.forever(async () => {
    if (claimedAt !== undefined) gaps.push(performance.now() - claimedAt);
    hasEdited = !hasEdited;
    if (!hasEdited) await delay(thinkingMs);
    claimedAt = hasEdited || gaps.length >= CLAIMS ? undefined : performance.now();
    const body = gaps.length < CLAIMS ? `a - b - ${gaps.length + 1}` : 'a + b';
    return hasEdited ? { shell: `echo 'exports.total = (a, b) => ${body};' > total.js` } : CLAIM;
  });
  const { out, err } = await world.exec(command(world));
  expect(gaps.length, out + err).toBe(CLAIMS);
  return median(gaps);
}

const SHELL_LOOP = `until output=$(npm test 2>&1); do
  claude -p "${STATEMENT}. $output" $resume --permission-mode acceptEdits --allowedTools=Bash < /dev/null
  resume=--continue
done`;

/** Ralphy runs no check, and believes the claim. Its next request is that of its next task. */
function ralphy(world: World): string[] {
  const tasks = Array.from({ length: CLAIMS + 1 }, (_, index) => `- [ ] ${STATEMENT}, part ${index}\n`);
  world.write({ 'PRD.md': tasks.join('') });
  const program = [`${RIVAL_FOLDER}/node_modules/.bin/ralphy`, '--prd', 'PRD.md', '--no-browser'];
  if (process.getuid?.() !== 0) return program;
  execFileSync('chown', ['-R', '-h', `${ORDINARY_USER}:${ORDINARY_USER}`, world.base]);
  return ['setpriv', `--reuid=${ORDINARY_USER}`, `--regid=${ORDINARY_USER}`, '--clear-groups', ...program];
}

test('from a false claim to the next request', async () => {
  const goald = () => ['goalctl', 'run', STATEMENT, '--check', 'npm test', '--yes'];
  // With no time to think, no result of the checks can be ready in advance.
  const [value, atOnce] = [await timeToNextRequest(goald, THINKING_MS), await timeToNextRequest(goald, 0)];
  const rivals = { 'a shell loop': () => ['sh', '-c', SHELL_LOOP], 'ralphy-cli': ralphy };
  for (const [name, command] of Object.entries(rivals)) {
    const baseline = await timeToNextRequest(command, THINKING_MS);
    report({
      work: `From a false claim to the next request, against ${name}`,
      value,
      baseline,
      unit: 'ms',
      limit: 0.5,
    });
    report({ work: 'The same, with a model that answers at once', value: atOnce, baseline, unit: 'ms' });
  }
});
