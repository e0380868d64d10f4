import { expect, test } from 'vitest';
import { LiveOutput } from '../../daemon/checks/live-output.ts';
import { OutputReader } from '../../daemon/checks/output-reader.ts';
import { ruleNames } from '../../hooks/claude/permissions.ts';
import { rulesAllow } from '../../hooks/opencode/permissions.ts';
import { redact } from '../../shared/secrets/redact.ts';
import { rewriteCheckIn } from '../../shared/shell/check-in-line.ts';

test.each([
  ['npm test', "goalctl check --only 'npm test'"],
  ['npm  "test" 2>&1 | tail -20', `goalctl check --only 'npm  "test"' 2>&1 | tail -20`],
  ['cd /shop && npm test | grep -v ok | head', "cd /shop && goalctl check --only 'npm test' | grep -v ok | head"],
  ['npm test; echo "exit $?"', `goalctl check --only 'npm test'; echo "exit $?"`],
  ['cd api && CI=1 pytest', "cd api && goalctl check --only 'CI=1 pytest'"],
  ['make && make check', "goalctl check --only 'make && make check'"],
  ...[
    'npm test -- one',
    'CI=1 pytest',
    'cd api && pytest',
    'cd api && npm test',
    'cd $DIR && npm test',
    'npm test > log',
    'npm test | tee log',
    'npm test && git commit -am done',
    'npm ci && npm test',
    'npm test &',
    '! npm test',
    'make && make check | tail',
    'npm run e2e',
    'npm run served',
    'npm test "',
  ].map((line) => [line, undefined]),
])('%s becomes %s', (line, expected) => {
  const criteria = [
    { verify_command: 'npm test' },
    { verify_command: 'CI=1 pytest', cwd: 'api' },
    { verify_command: 'make && make check' },
    { verify_command: 'npm run e2e', final: true },
    { verify_command: 'npm run served', serve: 'npm start' },
  ].map((each) => ({ cwd: '', ...each }));
  expect(rewriteCheckIn(line, { criteria }, { root: '/shop', cwd: '/shop' })?.line).toBe(expected);
});

test.each([
  ...['Bash', 'Bash(*)', '*', 'Bash(npm test)', 'Bash(npm:*)', 'Bash(npm test *)', 'Bash(n*st)', 'Bash(tail *)'].map(
    (rule) => [rule, true],
  ),
  ...['Read(npm test)', 'Bash(npm publish *)', 'Bash(pm *)', 'Bash(npm t)', 'Bash(:(){ *)'].map((rule) => [
    rule,
    false,
  ]),
])('whether the rule %s names a test run: %s', (rule, expected) => {
  expect(ruleNames(rule, 'cd api && CI=1 npm  "test" | tail')).toBe(expected);
});

test.each([
  ['*:*:allow', true],
  ['*:*:allow, bash:git push *:ask, edit:*:deny', true],
  ['bash:npm *:deny, bash:*:allow', true],
  ['edit:*:allow', false],
  ['*:*:allow, bash:*:ask, bash:goalctl *:allow', false],
  ['*:*:allow, ba*:npm t?st:deny', false],
  ['*:*:allow, bash:npm test *:ask', false],
  ['*:*:allow, bash:goalctl *:ask', false],
])("whether OpenCode's rules %s allow a rewrite: %s", (text, expected) => {
  const rules = text.split(', ').map((rule) => rule.split(':'));
  const all = rules.map(([permission, pattern, action]) => ({ permission, pattern, action }));
  expect(rulesAllow(all, ['npm test', "goalctl check --only 'npm test'"])).toBe(expected);
});

test('no secret gets out by arriving in pieces, or by being cut where output is left out', async () => {
  const live = new LiveOutput();
  const reader = new OutputReader(live, { mask: redact });
  const token = `ghp_${'a1B2c3'.repeat(6)}`;
  const body = 'MIIEvQ1x'.repeat(8);
  const key = `-----BEGIN PRIVATE KEY-----\n${body}\n${body}\n-----END PRIVATE KEY-----\n`;
  let shown = '';
  async function print(...texts: string[]) {
    for (const text of texts) live.add({ stream: 'stdout', bytes: Buffer.from(text) });
    for (const { text } of (await reader.read()).output) shown += text;
  }
  for (const character of `é ${token}\n${key}`) await print(character);
  expect(shown).toMatch(/^é \[redacted\]\n[^M]*\[redacted\][^M]*$/);
  shown = '';
  await print(`${'x'.repeat(9_000_000)} ghp_`.slice(-(8 * 2 ** 20)), `${token.slice(4)}\nend\n`);
  expect(shown).toBe('[goald left out some lines here]\nend\n');
});
