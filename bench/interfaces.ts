import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { methods } from '../shared/rpc/methods.ts';
import { median, type Row, time } from './measure.ts';
import { inProject, type Project, program, transcriptOf } from './project.ts';

// Every command, hook, method and tool, in an order in which each is allowed: in a usual project, and at ten times that.

const ROUNDS = 3;
const CHECK = 'grep -q fixed app.txt';
const TERMS = {
  statement: 'Make the test suite pass',
  criteria: [{ description: 'Tests', verify_command: CHECK }, { description: 'Docs' }],
};
const SESSION = { via: 'slash', host: 'claude', session: 'bench' };

const COMMANDS: [name: string, ...args: string[]][] = [
  ['propose', 'Fix it', '--check', CHECK],
  ['cancel'],
  ['import --dry-run', 'prd.md'],
  ['criterion add', 'More docs'],
  ['criterion remove', 'c3'],
  ['status'],
  ['status --line'],
  ['status --json'],
  ['check'],
  ['review'],
  ['receipt'],
  ['report', 'junit.xml'],
  ['note', 'A note'],
  ['task add', 'A task'],
  ['task start', 'TASK'],
  ['task fail', 'TASK', 'why'],
  ['task done', 'TASK'],
  ['claim', 'c2', 'evidence'],
  ['accept', 'c2'],
  ['reject', 'c2', 'why'],
  ['snooze', '1s', 'why'],
  ['block', 'why'],
  ['wait'],
  ['silence'],
  ['unblock'],
  ['pause'],
  ['resume'],
  ['leave', '--session', 'bench'],
  ['start', '--session', 'bench'],
  ['history'],
  ['stats'],
  ['logs'],
  ['daemon status'],
  ['completion', 'bash'],
  ['init', '--host', 'claude'],
  ['doctor'],
];

const ENDINGS: typeof COMMANDS = [
  ['achieved', '--yes'],
  ['clear', '--yes'],
  ['set', 'Fix it', '--check', CHECK],
  ['abandon', '--yes'],
  ['import', 'prd.md', '--yes', '--replace'],
];

const METHODS: [keyof typeof methods, object?][] = [
  ['goal.status'],
  ['goal.changed', { after: 0 }],
  ['goal.describe'],
  ['goal.evaluate'],
  ['goal.check'],
  ['goal.complete'],
  ['goal.review'],
  ['goal.note', { text: 'A note' }],
  ['goal.progress', { note: 'A note' }],
  ['task.add', { description: 'A task' }],
  ['task.start', { id: 'TASK' }],
  ['task.fail', { id: 'TASK', reason: 'why' }],
  ['task.done', { id: 'TASK' }],
  ['goal.claim', { id: 'c2', evidence: 'evidence' }],
  ['goal.accept', { id: 'c2' }],
  ['goal.reject', { id: 'c2', reason: 'why' }],
  ['goal.snooze', { duration: 1, reason: 'why' }],
  ['goal.block', { reason: 'why' }],
  ['alarm.cancel'],
  ['goal.unblock'],
  ['goal.pause'],
  ['goal.resume'],
  ['goal.leave', { caller: SESSION }],
  ['goal.start', { caller: SESSION }],
  ['goal.request', { caller: SESSION }],
  ['goal.propose', TERMS],
  ['goal.discard'],
  ['goal.merge', TERMS],
  ['criterion.add', { description: 'More docs' }],
  ['criterion.remove', { id: 'c3' }],
  [
    'goal.edit',
    { ...TERMS, criteria: TERMS.criteria.map((criterion, index) => ({ ...criterion, id: `c${index + 1}` })) },
  ],
  ['alarm.play'],
  ['dashboard.open'],
  ['rpc.discover'],
];

const TOOLS: [string, object][] = [
  ['get_goal', {}],
  ['check_goal', {}],
  ['update_progress', { note: 'A note' }],
  ['complete_goal', {}],
  ['propose_goal', TERMS],
  ['snooze_goal', { duration: '1s', reason: 'why' }],
  ['block_goal', { reason: 'why' }],
];

const SHELL = { tool_name: 'Bash', tool_use_id: 'call', tool_input: { command: 'ls' } };
const HOOKS: [string, string, object][] = [
  ['claude', 'SessionStart', { source: 'resume' }],
  ['claude', 'UserPromptExpansion', { command_name: 'goal', command_args: 'status' }],
  ['claude', 'UserPromptSubmit', { prompt: 'carry on' }],
  ['claude', 'PreToolUse', SHELL],
  ['claude', 'PostToolBatch', { tool_calls: [SHELL] }],
  ['claude', 'Stop', {}],
  ['codex', 'PreToolUse', SHELL],
  ['codex', 'PostToolUse', SHELL],
  ['codex', 'Stop', {}],
  ['gemini', 'BeforeTool', { ...SHELL, tool_name: 'run_shell_command' }],
  ['gemini', 'AfterTool', { ...SHELL, tool_name: 'run_shell_command' }],
  ['gemini', 'AfterAgent', {}],
];

async function openMcp({ root, env }: Project) {
  const child = spawn(process.execPath, [program('goalctl'), 'mcp'], {
    cwd: root,
    env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const lines = createInterface(child.stdout);
  const ask = (method: string, params: object) => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })}\n`);
    return once(lines, 'line');
  };
  await ask('initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'bench', version: '1' },
  });
  return { ask, close: () => child.stdin.end() };
}

function timeEverything(scale: number): Promise<Map<string, number[]>> {
  return inProject(1_000 * scale, async (project) => {
    const samples = new Map<string, number[]>();
    const record = async (name: string, work: () => unknown) =>
      samples.set(name, [...(samples.get(name) ?? []), await time(work)]);
    const items = (count: number, line: (index: number) => string) =>
      Array.from({ length: count }, (_, index) => line(index)).join('\n');
    project.write(
      'junit.xml',
      `<testsuite>${items(2_000 * scale, (index) => `<testcase name="case ${index}"/>`)}</testsuite>`,
    );
    project.write(
      'prd.md',
      `# Plan\n\n${items(30 * scale, () => 'Some background on the work.\n')}\n## Acceptance Criteria\n${items(4 * scale, (index) => `- Case ${index}`)}`,
    );
    writeFileSync(project.transcript, transcriptOf(5 * scale));
    project.ctl('daemon', 'start');
    await project.rpc('goal.set', TERMS);
    await project.addNotes(1_000 * scale);
    let tasks = 0;
    const withTask = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value).replace('TASK', `t${tasks}`));
    async function runCommands(commands: typeof COMMANDS) {
      for (const [name, ...args] of commands)
        await record(`goalctl ${name}`, () => project.ctl(...name.split(' '), ...withTask(args)));
    }

    for (let round = 0; round < ROUNDS; round++) {
      for (const [host, name, payload] of HOOKS)
        await record(`${host} ${name}`, () => project.hook(name, payload, host));
      tasks += 1;
      await runCommands(COMMANDS);
      tasks += 1;
      for (const [method, params = {}] of METHODS) await record(method, () => project.rpc(method, withTask(params)));
      const mcp = await openMcp(project);
      for (const [name, args] of TOOLS)
        await record(`tool ${name}`, () => mcp.ask('tools/call', { name, arguments: args }));
      mcp.close();
      await project.rpc('goal.unblock');
    }
    for (let round = 0; round < ROUNDS; round++) {
      await runCommands(ENDINGS);
      await project.rpc('goal.propose', TERMS);
      await record('goal.approve', () => project.rpc('goal.approve', { replace: true }));
      await record('goal.achieve', () => project.rpc('goal.achieve'));
      await record('goal.clear', () => project.rpc('goal.clear'));
      await record('goal.set', () => project.rpc('goal.set', TERMS));
      await record('goal.abandon', () => project.rpc('goal.abandon', { reason: 'why' }));
      await project.rpc('goal.set', TERMS);
    }
    return samples;
  });
}

export async function benchInterfaces(): Promise<Row[]> {
  const [usual, tenfold] = [await timeEverything(1), await timeEverything(10)];
  return [...usual].map(([name, samples]) => ({
    work: `${name}: ten times the usual, against the usual`,
    value: median(tenfold.get(name) ?? []),
    baseline: median(samples),
    unit: 'ms',
  }));
}
