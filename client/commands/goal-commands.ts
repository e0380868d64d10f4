import { type Command, type Flag, from } from './command.ts';

export const allow: Flag = { help: 'approve commands that are not on the allow list, pipes included' };
export const replace: Flag = { help: 'replace the live goal, which stays in the history' };
const start: Flag = { help: 'in a host, hand the goal to the agent at once' };
export const passing: Record<string, Flag> = {
  'pass-env': { value: 'NAME', repeats: true, help: 'give the checks this variable as it is now, even an API key' },
};

const serving: Record<string, Flag> = {
  serve: { value: 'CMD', help: 'a server that goald starts for the checks, and stops afterwards' },
  ready: { value: 'URL', help: 'the address that answers once that server is up' },
};

export const terms: Record<string, Flag> = {
  check: { value: 'CMD', repeats: true, help: 'a command that must exit 0' },
  final: { value: 'CMD', repeats: true, help: 'a slow check that runs only once all else passes' },
  report: { value: 'GLOB', help: 'a test, coverage or lint report that the check writes' },
  expect: { value: 'EXPR', help: 'what the check must show, such as "lines >= 90"' },
  timeout: { value: '20m', help: 'how long each check may run' },
  ...serving,
  manual: { value: 'TEXT', repeats: true, help: 'a criterion that the agent claims and you sign off' },
  task: { value: 'TEXT', repeats: true, help: 'a first task' },
  constraint: { value: 'TEXT', repeats: true, help: 'a rule for the agent' },
  brief: { value: 'FILE', help: 'a longer description, kept as written' },
  file: { value: 'GOAL.json|-', help: 'read the goal from JSON' },
  'max-stops': { value: 'N', help: 'block the goal after this many stops of the agent; by default 100' },
  'max-time': { value: '2h', help: 'block the goal after this much time with an agent on it' },
  'max-tokens': { value: 'N', help: 'block the goal after this many tokens' },
  'tests-may-change': { value: 'GLOB', repeats: true, help: 'approve edits to these tests in advance' },
  setup: { value: 'CMD', help: 'the command that installs dependencies; by default found from the lockfile' },
  'new-tests': { help: 'the agent must also add a test that fails without its change' },
  'may-fail': { value: 'TEST', repeats: true, help: 'a test, by name, whose failure does not count' },
  'no-new-failures': { help: 'tests that fail at the start may go on failing; any other failure counts' },
  reviewer: { value: 'HOST[:MODEL]|off', help: "who reads the finished change; by default the agent's own host" },
  'reviewer-command': { value: 'CMD', help: 'a command that reviews in place of a host' },
  'green-is-done': { help: 'let checks that pass from the start achieve the goal' },
};

const { brief: _brief, file: _file, ...termsBesideDocument } = terms;

const authoring = () => import('./authoring.ts');
const checking = () => import('./checking.ts');
const lifecycle = () => import('./lifecycle.ts');
const review = () => import('./review.ts');
const work = () => import('./work.ts');
const service = () => import('./daemon.ts');

export const defining: Command[] = [
  {
    name: 'set',
    args: '[STATEMENT...]',
    summary: "Set a goal. With no --check, it offers the project's own checks",
    flags: { ...terms, ...passing, replace, allow, start },
    load: from(authoring, 'set'),
  },
  {
    name: 'import',
    args: 'PATH',
    summary: 'Make a goal from a PRD, a plan or an issue (- for stdin), or merge one into the active goal',
    flags: {
      'dry-run': { help: 'show what would be read' },
      ...termsBesideDocument,
      ...passing,
      replace,
      allow,
      start,
    },
    load: from(() => import('./import.ts'), 'importDocs'),
  },
  {
    name: 'edit',
    summary: 'Edit the goal as Markdown in $EDITOR',
    flags: { draft: { help: 'edit the draft instead' }, allow },
    terminalOnly: true,
    load: from(() => import('./edit.ts'), 'edit'),
  },
  {
    name: 'criterion add',
    args: 'DESCRIPTION...',
    summary: 'Add a criterion',
    flags: {
      check: { value: 'CMD', help: 'a command that must exit 0' },
      match: { value: 'REGEX', help: 'a pattern that its output must match' },
      report: { value: 'GLOB', help: 'a test, coverage or lint report' },
      expect: { value: 'EXPR', help: 'such as ">= 90" or "failed == 0"' },
      inputs: { value: 'GLOB', repeats: true, help: 'the only files that it depends on' },
      timeout: { value: '20m', help: 'how long it may run' },
      parallel: { help: 'it may run beside other checks' },
      final: { help: 'run it only once all else passes' },
      ...serving,
      ...passing,
      allow,
    },
    load: from(authoring, 'addCriterion'),
  },
  { name: 'criterion remove', args: 'ID', summary: 'Remove a criterion', load: from(authoring, 'removeCriterion') },
  {
    name: 'propose',
    args: '[STATEMENT...]',
    summary: 'Draft a goal for the user to approve',
    flags: terms,
    terminalOnly: true,
    load: from(authoring, 'propose'),
  },
  {
    name: 'approve',
    summary: 'Approve the draft',
    flags: { ...passing, replace, allow, start },
    load: from(authoring, 'approve'),
  },
  { name: 'cancel', summary: 'Drop the draft', load: from(authoring, 'cancel') },
];

export const following: Command[] = [
  {
    name: 'status',
    summary: 'Show where the goal stands',
    flags: { watch: { help: 'keep it up to date' }, line: { help: 'one line, for a status line' } },
    load: from(() => import('./status.ts'), 'status'),
  },
  {
    name: 'check',
    summary: 'Run the checks now',
    flags: { only: { value: 'CMD', help: "run only this check, with the command's own output and exit code" } },
    load: from(checking, 'check'),
  },
  {
    name: 'verify',
    args: '[REV]',
    summary: 'Run the checks in a clean checkout of a commit; exit 0 only if all pass',
    terminalOnly: true,
    load: from(() => import('./verify.ts'), 'verify'),
  },
  {
    name: 'wait',
    summary: 'Wait until the goal ends; exit 0 only if it is proven or signed off',
    flags: { timeout: { value: '2h', help: 'give up after this long' } },
    terminalOnly: true,
    load: from(() => import('./wait.ts'), 'wait'),
  },
  {
    name: 'review',
    summary: 'Show the findings and claims that await you',
    flags: { diff: { help: 'also show all that the work changed' } },
    load: from(review, 'review'),
  },
  {
    name: 'accept',
    args: '[ID]',
    summary: 'Sign off all that awaits review, one claim, or the findings (ID "tests")',
    load: from(review, 'accept'),
  },
  {
    name: 'reject',
    args: 'ID REASON...',
    summary: 'Send the agent back over a claim, or over the findings (ID "tests")',
    load: from(review, 'reject'),
  },
  {
    name: 'receipt',
    args: '[GOAL_ID]',
    summary: 'Print the proof as Markdown, for a pull request',
    load: from(() => import('./receipt.ts'), 'receipt'),
  },
  {
    name: 'report',
    args: 'FILE',
    summary: 'Show what goald reads from a report',
    load: from(() => import('./report.ts'), 'report'),
  },
];

export const working: Command[] = [
  { name: 'note', args: 'TEXT...', summary: 'Add a note to the progress log', load: from(work, 'note') },
  {
    name: 'task add',
    args: 'TEXT...',
    summary: 'Add a task',
    flags: { for: { value: 'ID', repeats: true, help: 'a criterion that it serves' } },
    load: from(work, 'addTask'),
  },
  { name: 'task start', args: 'ID', summary: 'Take a task', load: from(work, 'startTask') },
  { name: 'task done', args: 'ID', summary: 'Finish a task', load: from(work, 'finishTask') },
  { name: 'task fail', args: 'ID REASON...', summary: 'Record a failed approach', load: from(work, 'failTask') },
  { name: 'claim', args: 'ID EVIDENCE...', summary: 'Claim a manual criterion', load: from(work, 'claim') },
  {
    name: 'snooze',
    args: 'DURATION REASON...',
    summary: 'Let the agent stop while it waits',
    load: from(work, 'snooze'),
  },
  {
    name: 'block',
    args: 'REASON...',
    summary: 'Call the user, and let the agent stop',
    load: from(lifecycle, 'block'),
  },
];

export const steering: Command[] = [
  { name: 'pause', summary: 'Let the agent stop, and run no checks, until you resume', load: from(lifecycle, 'pause') },
  { name: 'resume', summary: 'Continue a paused goal', flags: { ...passing, start }, load: from(lifecycle, 'resume') },
  {
    name: 'answer',
    args: 'TEXT...',
    summary: "Answer the agent's question, and continue the goal",
    flags: { ...passing, start },
    load: from(lifecycle, 'answer'),
  },
  {
    name: 'unblock',
    args: '[TEXT...]',
    summary: 'Continue a blocked goal, with its budgets starting afresh',
    flags: { ...passing, start },
    load: from(lifecycle, 'unblock'),
  },
  {
    name: 'achieved',
    aliases: ['complete'],
    args: '[REASON...]',
    summary: 'End the goal on your word, unproven',
    load: from(lifecycle, 'achieve'),
  },
  { name: 'abandon', args: '[REASON...]', summary: 'Give the goal up', load: from(lifecycle, 'abandon') },
  { name: 'clear', summary: 'Remove the goal; it stays in the history', load: from(lifecycle, 'clear') },
  { name: 'start', summary: 'Put this session to work on the goal', load: from(lifecycle, 'start') },
  { name: 'leave', summary: 'Free this session from the goal', load: from(lifecycle, 'leave') },
  { name: 'silence', summary: 'Silence the alarm', load: from(service, 'silence') },
];

export const running: Command[] = [
  {
    name: 'alarm test',
    args: '[achieved|blocked|met|regressed]',
    summary: 'Play a sound and send a test notice',
    load: from(service, 'testAlarm'),
  },
  { name: 'daemon start', summary: 'Start the daemon', load: from(service, 'startDaemon') },
  { name: 'daemon stop', summary: 'Stop the daemon', load: from(service, 'stopDaemon') },
  { name: 'daemon status', summary: 'Say whether the daemon runs', load: from(service, 'daemonStatus') },
];
