import { formatDuration, oneLine, showCommand } from '../text.ts';
import { whyNotAllowed } from './allow-list.ts';
import { isManual } from './queries.ts';
import { describeReviewer } from './reviewer-text.ts';
import type { Criterion, Draft, Goal } from './schema.ts';

// What the user reads before approving. Nothing that could run, or weaken a verdict, is left out or cut short.

export const APPROVAL_WARNING =
  "Checks run the project's code as you, outside the agent's sandbox. " +
  "goald guards against an agent's shortcuts, not against a hostile program.";

export function criterionLines(criterion: Criterion): string[] {
  const { id, description, verify_command, verify_pattern, verify_report, verify_expect, cwd, inputs } = criterion;
  const objection = verify_command && whyNotAllowed(verify_command, cwd, []);
  const { serve, ready } = criterion;
  const serverObjection = serve && whyNotAllowed(serve, cwd, []);
  const details = [
    verify_command && `runs: ${showCommand(verify_command)}`,
    cwd && `in: ${oneLine(cwd)}`,
    objection && `not on the usual allow list: ${oneLine(objection)}`,
    criterion.final && 'final: it runs only once all else passes',
    serve && `starts the server: ${showCommand(serve)}`,
    serverObjection && `not on the usual allow list: ${oneLine(serverObjection)}`,
    ready && `waits for: ${oneLine(ready)}`,
    verify_pattern && `must match: ${showCommand(verify_pattern)}`,
    verify_report && `${verify_command ? 'reads' : 'observes'}: ${oneLine(verify_report)}`,
    verify_expect && `expects: ${oneLine(verify_expect)}`,
    inputs.length > 0 && `inputs: ${oneLine(inputs.join(', '))}`,
    criterion.new_test && 'goald runs the new tests on a scratch copy of the starting source',
    isManual(criterion) && 'manual: you sign it off',
  ];
  // A check that was given as a command has no other description.
  const [first, ...rest] = [description !== verify_command && oneLine(description), ...details].filter(Boolean);
  return [`  ${id} ${first}`, ...rest.map((detail) => `     ${detail}`)];
}

export function describeSetup({ setup, found_setup }: Goal): string[] {
  if (!setup) return found_setup.map((command) => `Setup, if a scratch copy needs it: ${showCommand(command)}`);
  const objection = whyNotAllowed(setup, '', []);
  const warning = objection ? [`     not on the usual allow list: ${oneLine(objection)}`] : [];
  return [`Setup, in a scratch copy: ${showCommand(setup)}`, ...warning];
}

const list = (label: string, items: string[]) => (items.length > 0 ? [`${label}: ${oneLine(items.join('; '))}`] : []);

/** All that bears on a verdict, beside the criteria and the reviewer. */
export function describeRules(goal: Goal): string[] {
  const { stops, time_ms, tokens } = goal.limits;
  const budgets = [`${stops} stops`, time_ms && formatDuration(time_ms), tokens && `${tokens} tokens`];
  return [
    ...list('Tests may change', goal.tests_may_change),
    ...list('Tests that may fail', [...(goal.no_new_failures ? ['all that fail at the start'] : []), ...goal.may_fail]),
    ...list('Checks also get', goal.environment.passed),
    ...list('Protected', goal.protect),
    ...list('Changes ignored in', goal.outputs),
    ...list('Holds', goal.guard === 'all' ? ['every session'] : []),
    ...list('Ends', goal.green_is_done ? ['even if the checks pass already'] : []),
    ...list('Status', goal.status === 'active' ? [] : [goal.status]),
    `Budget: ${budgets.filter(Boolean).join(', ')}`,
  ];
}

export function describeTerms(goal: Goal): string {
  return [
    oneLine(goal.statement),
    ...goal.criteria.flatMap(criterionLines),
    ...describeSetup(goal),
    describeReviewer(goal),
    ...list('Brief', goal.brief ? [goal.brief] : []),
    ...list('Constraints', goal.constraints),
    ...list(
      'Sources',
      goal.sources.map(({ path }) => path),
    ),
    ...list(
      'Tasks',
      goal.tasks.map(({ description }) => description),
    ),
    ...describeRules(goal),
  ].join('\n');
}

const ORIGINS: Record<Draft['source'], string> = {
  agent: 'proposed for your approval',
  file: 'found in the context file',
  earlier_checkout: 'set in an earlier checkout at this path',
};

export function describeDraft(draft: Draft, channel: 'terminal' | 'slash' | 'dialog'): string {
  const command = channel === 'slash' ? '/goal' : 'goalctl';
  const choices = `Start: ${command} approve   Edit: goalctl edit --draft   Cancel: ${command} cancel`;
  const head = `Draft goal, ${ORIGINS[draft.source]}. Nothing in it runs until you approve it.`;
  return [head, describeTerms(draft), APPROVAL_WARNING, ...(channel === 'dialog' ? [] : [choices])].join('\n');
}
