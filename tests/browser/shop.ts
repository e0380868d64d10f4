import { appendFileSync } from 'node:fs';
import { openProject } from '../support/project.ts';

// A small project with real tests and real coverage, and a scripted agent that works through it for some hours.

/** Each rule: its name, its arguments, its body, and examples of [arguments, result]. */
const RULES: [string, string, string, [string, number][]][] = [
  [
    'subtotal',
    'prices',
    'prices.reduce((sum, price) => sum + price, 0)',
    [
      ['[1999, 1]', 2000],
      ['[]', 0],
      ['[5]', 5],
    ],
  ],
  [
    'discount',
    'cents, percent',
    'cents - Math.round((cents * percent) / 100)',
    [
      ['1000, 15', 850],
      ['999, 10', 899],
      ['500, 100', 0],
    ],
  ],
  [
    'tax',
    'cents, rate',
    'Math.round((cents * rate) / 100)',
    [
      ['1000, 19', 190],
      ['333, 7', 23],
    ],
  ],
  [
    'shipping',
    'cents',
    'cents >= 5000 ? 0 : 495',
    [
      ['5000', 0],
      ['4999', 495],
    ],
  ],
  [
    'giftCard',
    'cents, balance',
    'Math.max(0, cents - balance)',
    [
      ['1000, 300', 700],
      ['200, 300', 0],
    ],
  ],
  [
    'refund',
    'cents, fee',
    'Math.max(0, cents - fee)',
    [
      ['1000, 50', 950],
      ['20, 50', 0],
    ],
  ],
];

function source(done: number) {
  const rules = RULES.map(([name, parameters, body], index) => {
    const guard = `if (arguments.length < ${name}.length) throw new TypeError('${name}: missing amount');`;
    return `export function ${name}(${parameters}) {\n  ${guard}\n  const result = ${body};\n  return result;\n}\n`.replace(
      /\{\n/,
      index < done ? '{\n' : '{\n  return NaN; // floats\n',
    );
  });
  return rules.join('');
}

const TESTS = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as cart from '../src/cart.js';

${RULES.flatMap(([name, , , examples]) =>
  examples.map(
    ([given, result]) =>
      `test('${name}(${given}) is ${result}', () => {\n  assert.equal(cart.${name}(${given}), ${result});\n});\n`,
  ),
).join('')}`;

const COVERAGE = 'node --test --experimental-test-coverage --test-reporter=lcov --test-reporter-destination=lcov.info';

export async function openShop() {
  const project = await openProject({
    name: 'webshop',
    env: { USER: 'you', NODE_V8_COVERAGE: undefined },
    files: {
      '.gitignore': 'lcov.info\n',
      'package.json': JSON.stringify({
        type: 'module',
        scripts: { test: 'node --test', coverage: `${COVERAGE} || true` },
      }),
      'src/cart.js': source(0),
      'test/cart.test.js': TESTS,
    },
  });
  const { error } = await project.rpc('goal.set', {
    statement: 'Move the checkout from floats to integer cents',
    env: project.env,
    limits: { tokens: 2_000_000, time: '8h' },
    constraints: ['Keep the public API of cart.js as it is'],
    criteria: [
      { description: 'The test suite passes', verify_command: 'npm test' },
      {
        description: 'Line coverage is at least 95%',
        verify_command: 'npm run coverage',
        verify_report: 'lcov.info',
        verify_expect: 'lines >= 95',
      },
      { description: 'No float arithmetic is left', verify_command: '! git grep -n floats src' },
      { description: 'The changelog explains how rounding changes' },
    ],
    tasks: [
      'Convert subtotals and discounts',
      'Convert tax and shipping',
      'Convert gift cards and refunds',
      'Write the changelog entry',
    ].map((description) => ({ description })),
  });
  if (error) throw new Error(error.message);
  await project.until(({ evaluating }) => !evaluating);
  const agent = await project.worker('7c1e09d4-52b8-4f0e-9d57-0b6a41c3e8f2');
  let replies = 0;

  /** One turn, which ends with an attempt to stop. */
  async function turn(minutes: number, files: Record<string, string>, ...commands: string[][]) {
    for (let left = minutes; left > 0; left -= 5) {
      await project.pass(Math.min(left, 5) * 60_000);
      await agent.shell('ls');
    }
    const message = {
      id: `reply-${++replies}`,
      usage: { input_tokens: minutes * 3_100, output_tokens: 9_000 * (replies % 4) },
    };
    appendFileSync(agent.transcript, `${JSON.stringify({ type: 'assistant', message })}\n`);
    await agent.edit(files);
    await project.readTranscript(agent.id);
    for (const command of commands) await agent.ctl(...command);
    await agent.ctl('check');
    await agent.stop();
  }
  const converted = (done: number) => ({ 'src/cart.js': source(done) });

  return {
    project,
    async workThroughTheNight() {
      await turn(14, converted(1), ['task', 'start', 't1']);
      await turn(31, converted(2), ['task', 'done', 't1'], ['task', 'start', 't2']);
      await turn(26, converted(3));
      await turn(22, converted(1), ['task', 'fail', 't2', 'A shared rounding helper broke discounts and tax']);
      await turn(35, converted(4), ['task', 'done', 't2'], ['task', 'start', 't3']);
      await turn(41, converted(5), ['note', 'Refunds keep the fee, as in the old code']);
    },
    /** It finishes, skips a test on the way, and claims the changelog. */
    async finishForReview() {
      const skipped = TESTS.replace("test('refund(20", "test.skip('refund(20");
      const claim = [
        'claim',
        'c4',
        'CHANGELOG.md has a section on rounding, with a before and after for discounts and tax.',
      ];
      await turn(
        28,
        { ...converted(6), 'test/cart.test.js': skipped, 'CHANGELOG.md': '# Rounding\n' },
        ['task', 'done', 't3'],
        ['task', 'done', 't4'],
        claim,
      );
      await turn(3, {}, ['note', 'A refund below the fee needs a product decision, so I skipped that test.']);
    },
  };
}
