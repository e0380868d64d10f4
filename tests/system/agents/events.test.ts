import { expect, test } from 'vitest';
import type { Host } from '../../../shared/goal/schema.ts';
import { fakeHost } from '../../support/fake-host.ts';

const RESET = 4_000_000_000;
/** No error, since the agent says it. */
const WORDS = 'I mended the 401 and the rate limit';
/** The host would go on, so goald must end it. */
const HANGS = 'exec sleep 600';

const claude = {
  init: { type: 'system', subtype: 'init', session_id: 's1' },
  cost: (dollars: string) => ({
    type: 'control_response',
    response: { response: { text: `Total cost: $${dollars}` } },
  }),
  reply: (block: object) => ({ type: 'assistant', message: { id: 'm', usage: { input_tokens: 7 }, content: [block] } }),
  retry: (error: string, retry_delay_ms = 500) => ({ type: 'system', subtype: 'api_retry', error, retry_delay_ms }),
  failure: (result: string, more?: object) => ({ type: 'result', subtype: 'success', is_error: true, result, ...more }),
};
const codexFailure = (message: string) => ({ type: 'turn.failed', error: { message } });
const geminiFailure = (message: string) => ({ type: 'result', status: 'error', error: { message } });
const piReply = (message: object) => ({ type: 'message_end', message: { role: 'assistant', ...message } });
const step = { type: 'step_finish', part: { id: 'p1', cost: 0.5, tokens: { input: 7, output: 3 } } };
const overflow = (round: number) => [
  { type: 'error', error: { name: 'ContextOverflowError', data: { message: 'Too much' } } },
  { type: 'text', part: { id: `summary${round}`, text: 'A summary' } },
  { type: 'text', part: { id: `next${round}`, text: 'Go on', synthetic: true } },
];

const copilotError = (errorType: string, message: string) => ({ type: 'session.error', data: { errorType, message } });

/** Copilot CLI's tokens are only in its transcript. */
const WORK: Record<Exclude<Host, 'copilot'>, object[]> = {
  claude: [
    claude.init,
    claude.reply({ type: 'tool_use', id: 't', name: 'shell', input: { command: 'ls' } }),
    claude.reply({ type: 'text', text: WORDS }),
    {
      type: 'result',
      modelUsage: { model: { inputTokens: 110, costUSD: 2.5 } },
      model_usage_since_last_result: { model: { inputTokens: 7, outputTokens: 3, costUSD: 0.5 } },
    },
  ],
  codex: [
    { type: 'thread.started', thread_id: 's1' },
    { type: 'item.started', item: { id: 't', type: 'shell', command: 'ls' } },
    { type: 'item.completed', item: { id: 'm', type: 'agent_message', text: WORDS } },
    { type: 'turn.completed', usage: { input_tokens: 150, cached_input_tokens: 50, output_tokens: 10 } },
  ],
  gemini: [
    { type: 'init', session_id: 's1' },
    { type: 'tool_use', tool_id: 't', tool_name: 'shell', parameters: { command: 'ls' } },
    ...[WORDS.slice(0, 5), WORDS.slice(5)].map((content) => ({ type: 'message', role: 'assistant', content })),
    { type: 'result', status: 'success', stats: { total_tokens: 15, cached: 5 } },
  ],
  pi: [
    { type: 'session', id: 's1' },
    piReply({ errorMessage: '500: try again' }),
    { type: 'tool_execution_start', toolCallId: 't', toolName: 'shell', args: { command: 'ls' } },
    piReply({ content: [{ text: WORDS }], usage: { input: 7, output: 3, cost: { total: 0.5 } } }),
  ],
  opencode: [
    { type: 'tool_start', part: { id: 't', tool: 'shell', state: { input: { command: 'ls' } } } },
    { type: 'tool_use', sessionID: 's1', part: { id: 't', tool: 'shell' } },
    { type: 'text', part: { id: 'm', text: WORDS } },
    step,
    step,
  ],
};

test.each(Object.keys(WORK) as Host[])('%s: a resumed turn tells its own work and spending, once', async (host) => {
  const { script, turn } = fakeHost(host);
  script(WORK[host], 'echo "a warning, and no event"');
  expect(await turn({ session: 's1', usedBefore: { tokens: 100, costUsd: 2 } })).toEqual({
    end: { kind: 'finished' },
    session: 's1',
    activities: ['tool shell: ls', `message ${WORDS}`],
    spent: { tokens: 10, costUsd: host === 'codex' || host === 'gemini' ? null : 0.5 },
  });
});

const refused = (advice: string) => ({ kind: 'refused', detail: expect.stringContaining(advice) });
const limit = (resetsAt: unknown) => ({ kind: 'limit', resetsAt });
const inTwoHours = expect.closeTo(Date.now() + 7_200_000, -6);
const tasks = (task_type: string) => ({ subtype: 'background_tasks_changed', tasks: [{ task_type }] });
const twice = <Value>(value: Value) => [value, value];
const geminiRetry = `Attempt 1 failed with status 429. Retrying with backoff... {"message":"Your credits are gone"}`;

test.each<[Host, string, unknown[], object, string?]>([
  ['claude', 'a bad key', twice(claude.retry('authentication_failed')), refused('claude auth login'), HANGS],
  ['claude', 'a renewed login', [claude.retry('authentication_failed'), ...WORK.claude], { kind: 'finished' }],
  ['claude', 'no credit', [claude.failure('Your credit is used up')], refused('Add credit')],
  ['claude', 'a long Retry-After', [claude.retry('rate_limit', 7_200_000)], limit(inTwoHours), HANGS],
  ['claude', 'a long back-off', [claude.retry('server_error', 90_000)], { kind: 'interrupted' }, HANGS],
  [
    'claude',
    'a usage limit',
    [{ rate_limit_info: { status: 'rejected', resetsAt: RESET } }, claude.retry('rate_limit', 7_200_000)],
    limit(RESET * 1_000),
    HANGS,
  ],
  [
    'claude',
    'an overflow',
    [claude.failure('No room', { terminal_reason: 'prompt_too_long' })],
    { kind: 'session_lost' },
  ],
  ['claude', 'a server that it left running', [tasks('local_bash'), ...WORK.claude], { kind: 'finished' }, HANGS],
  [
    'claude',
    'an error after a wait for a subagent',
    [tasks('local_agent'), ...WORK.claude, tasks('local_bash'), claude.failure('Your credit is used up')],
    refused('Add credit'),
    HANGS,
  ],
  [
    'claude',
    'an error during extra usage',
    [{ rate_limit_info: { status: 'rejected', resetsAt: RESET } }, claude.failure('The server failed')],
    { kind: 'interrupted' },
  ],
  ['claude', 'its own cap', [claude.failure('', { subtype: 'error_max_budget_usd' })], { kind: 'cost_limit' }],
  [
    'codex',
    'a bad key',
    twice({ type: 'error', message: 'Reconnecting... 1/5 (status 401)' }),
    refused('login'),
    HANGS,
  ],
  ['codex', 'a fault of the server', [codexFailure('The service is busy')], { kind: 'interrupted' }],
  ['codex', 'an unknown session', [], { kind: 'session_lost' }, 'echo "no rollout found for s1" >&2; exit 1'],
  ['codex', 'a crash', WORK.codex, { kind: 'interrupted' }, `echo "${WORDS}" >&2; exit 1`],
  ['gemini', 'a usage limit', [geminiFailure('Your quota will reset after 2h0m0s.')], limit(inTwoHours)],
  [
    'gemini',
    'no credit',
    [],
    refused('Add credit'),
    `printf '%s\\n' '${twice(geminiRetry).join("' '")}' >&2; ${HANGS}`,
  ],
  ['pi', 'a bad key, and exit 0', [piReply({ errorMessage: '401: who are you?' })], refused('pi auth login')],
  ['pi', 'a usage limit', [piReply({ errorMessage: `429: {"resets_at":${RESET}}` })], limit(RESET * 1_000)],
  ['pi', 'the cap', [piReply({ usage: { cost: { total: 6 } } })], { kind: 'cost_limit' }, HANGS],
  [
    'opencode',
    'a long sleep',
    [{ type: 'retry', status: { message: 'Rate limit', next: Date.now() + 7_200_000 } }],
    limit(inTwoHours),
    HANGS,
  ],
  ['opencode', 'compaction without end', [1, 2, 3].flatMap(overflow), { kind: 'session_lost' }, HANGS],
  ['opencode', 'a compaction that helps', [...overflow(1), ...WORK.opencode], { kind: 'finished' }],
  ['copilot', 'a used-up quota', [copilotError('quota', 'You have no requests left')], refused('Add credit')],
  ['copilot', 'an overflow', [copilotError('context_limit', 'Too much')], { kind: 'session_lost' }],
  [
    'copilot',
    'an unknown session',
    [],
    { kind: 'session_lost' },
    'echo "No session, task, or name matched" >&2; exit 1',
  ],
])('%s: %s', async (host, _name, events, end, afterwards) => {
  const { script, turn } = fakeHost(host);
  script(events, afterwards);
  expect((await turn({ maxCostUsd: 5 })).end).toMatchObject(end);
});

test('a killed Claude Code has told what it spent', async () => {
  const { script, turn } = fakeHost('claude');
  const output = { type: 'stream_event', event: { type: 'message_delta', usage: { output_tokens: 3 } } };
  const reply = claude.reply({ type: 'text', text: 'Hello' });
  script([claude.cost('2.00'), claude.init, reply, reply, output, claude.cost('2.50')], 'kill -9 $$');
  expect(await turn()).toMatchObject({ end: { kind: 'interrupted' }, spent: { tokens: 10, costUsd: 0.5 } });
});

test.each([
  [100, limit(RESET * 1_000)],
  [40, refused('Add credit')],
])("Codex's transcript gives a failed turn's tokens, and its cause at %d% of the limit", async (used_percent, end) => {
  const { script, turn } = fakeHost('codex');
  const error = { message: 'See your billing page', codex_error_info: 'usage_limit_exceeded' };
  const lines = [
    { type: 'token_usage_record', payload: { usage: { input_tokens: 7, output_tokens: 3 } } },
    { type: 'event_msg', payload: { type: 'token_count', rate_limits: { day: { used_percent, resets_at: RESET } } } },
    { type: 'event_msg', payload: { type: 'task_complete', error } },
  ].map((line) => `'${JSON.stringify(line)}'`);
  const append = `mkdir -p ~/.codex/sessions; printf '%s\\n' ${lines.join(' ')} >> ~/.codex/sessions/rollout-1-s1.jsonl`;
  script([WORK.codex[0], codexFailure(error.message)], append);
  for (const session of [undefined, 's1'])
    expect(await turn({ session })).toMatchObject({ end, spent: { tokens: 10 } });
});
