import { clip, formatDuration, oneLine } from '../text.ts';
import { DATA_LEGEND, data, escapeMarks } from './data-marks.ts';
import { MAX } from './limits.ts';
import { checksOf, isManual, isReadyForSignOff, nextTask, spentOf, unclaimed } from './queries.ts';
import { hasConcerns, isConcern } from './reviewer.ts';
import type { Criterion, Goal, Task } from './schema.ts';
import { isShortcut, subjectOfFindings } from './shortcuts.ts';
import type { HoldReason, StopDecision } from './stop-decision.ts';
import { failuresByOrigin, type TestGroup } from './test-history.ts';

// Everything that goald says to a model. None of it grants a permission or speaks for the user.

export const NO_GOAL = 'No active goal. Use /goal set <statement> to define one.';
export const OFFER_GOAL = 'If the user starts substantial work, offer once to define a goal for it. Do not insist.';
const CALL_A_HUMAN = 'Need a human? Run: goalctl block "why"';
const AUTOMATIC = `Automatic; grants no permission; the user's instructions come first. ${DATA_LEGEND}`;

/** Hosts turn longer context into a file, which the model may never read. */
const CONTEXT_BYTES = 9_500;
/** What the other parts of a hold leave of its 8,000 bytes. */
const DETAIL_BYTES = 3_500;

const lines = (...parts: (string | false | null | undefined)[]) => parts.filter(Boolean).join('\n');

/** A short text inside one of goald's own sentences. */
const phrase = (text: string, maxBytes: number) => clip(escapeMarks(oneLine(text)), maxBytes);

/** Gives each item an equal share of the bytes. */
const shareOut = (items: string[], maxBytes: number) =>
  items.map((item) => clip(item, Math.floor(maxBytes / items.length)));

const bullets = (items: string[], maxBytes: number) =>
  data(`\n${shareOut(items, maxBytes).join('\n')}\n`, maxBytes + items.length + 2);

export function usageLine(goal: Goal, now: number): string {
  const { stops, time_ms, tokens } = spentOf(goal, now);
  const { limits } = goal;
  const time = `${formatDuration(time_ms)}${limits.time_ms ? `/${formatDuration(limits.time_ms)}` : ''}`;
  const used = tokens || limits.tokens ? `, ${tokens}${limits.tokens ? `/${limits.tokens}` : ''} tokens` : '';
  return `${stops}/${limits.stops} stops, ${time}${used}`;
}

function howChecked(criterion: Criterion): string {
  if (isManual(criterion)) return criterion.claim ? 'manual, claimed' : 'manual';
  if (criterion.new_test) return '';
  const { verify_command, verify_report, verify_expect, cwd, description } = criterion;
  const check = verify_command === description ? '' : (verify_command ?? `report ${verify_report}`);
  const server = criterion.serve && `goald starts ${criterion.serve} for it, so leave that port free`;
  const final = criterion.final && 'runs once all else passes';
  return [check, cwd && `in ${cwd}`, verify_expect && `expect ${verify_expect}`, final, server]
    .filter(Boolean)
    .join(', ');
}

export function checkbox(criterion: Criterion): string {
  const how = howChecked(criterion);
  const box = criterion.status === 'met' ? '[x]' : '[ ]';
  return oneLine(`${box} ${criterion.description} (${criterion.id}${how && `: ${how}`})`);
}

function tried(goal: Goal, maxBytes: number): string | false {
  const open = goal.tasks.filter((task) => task.status !== 'done');
  const failures = open.flatMap((task) =>
    task.failures.map((why) => oneLine(`${task.id} ${task.description}: ${why}`)),
  );
  return failures.length > 0 && `Tried and failed, so take another approach: ${bullets(failures.slice(-6), maxBytes)}`;
}

function next(goal: Goal, session: string | null): string | undefined {
  const task = nextTask(goal, session);
  return task && `Next task, ${task.id}: ${data(oneLine(task.description), 300)}`;
}

const rejection = (goal: Goal) => goal.rejection && `The user rejected ${data(goal.rejection, 700)}`;

function askForClaims(goal: Goal): string | undefined {
  const open = unclaimed(goal).map(({ id, description }) => oneLine(`${id}: ${description}`));
  if (open.length === 0) return undefined;
  return lines(
    `No check covers ${data(shareOut(open, 1_000).join('; '), 1_200)}`,
    'Audit each requirement against the real files and output. ' +
      'When one holds, run: goalctl claim ID "evidence". The user then signs it off.',
  );
}

/** On a green start the checks ask nothing of the agent, so it is told plainly what the job is. */
function askToBuild(goal: Goal): string | undefined {
  if (goal.new_tests)
    return 'Build what the goal asks, and add a test that fails without your change and passes with it.';
  if (goal.start !== 'green' || goal.green_is_done) return undefined;
  return 'The checks passed before any work, so they do not show it. Build what the goal asks, and add tests that fail without it.';
}

function askForNewTest(goal: Goal): string {
  const reason = goal.new_tests_answer?.reason;
  return lines(reason && `Nothing shows the work yet: ${phrase(reason, 300)}.`, askToBuild(goal));
}

const NAMES_SHOWN = 3;

/** Which of a check's failures the agent caused, and which it found there. */
function failureOrigins(check: Criterion): string {
  const line = (title: string, { names, count }: TestGroup) => {
    const shown = names.slice(0, NAMES_SHOWN);
    const more = count > shown.length ? ` (${count} in all)` : '';
    return count > 0 && `${title}${more}: ${data(shareOut(shown, 450).join('; '), 470)}`;
  };
  const { added, old, flaky, excused } = failuresByOrigin(check);
  return lines(
    line('New failures, which were not there at the start', added),
    line('Failing since before you began', old),
    line('Flaky, and failed again', flaky),
    line('Excused, so leave them', excused),
  );
}

export function failureReport(goal: Goal, current?: ReadonlySet<string>): string {
  const failed = checksOf(goal).flatMap((check) => {
    const { result } = check;
    return result && result.kind !== 'met' && (current?.has(result.run) ?? true) ? [{ check, ...result }] : [];
  });
  const shown = failed.filter(({ log }, index) => !log || failed.findIndex((other) => other.log === log) === index);
  const reports = shown.slice(0, 3).map(({ check, kind, reason, excerpt, log }, index) => {
    const outcome = kind === 'unknown' ? 'could not check' : 'failed';
    const headline = `${check.id} ${outcome} (${phrase(check.description, 80)}): ${phrase(reason, 240)}`;
    const verdict = lines(headline, failureOrigins(check));
    if (!excerpt) return verdict;
    return lines(verdict, data(`\n${excerpt}\n`, index === 0 ? 900 : 300), log && `Log: ${clip(log, 200)}`);
  });
  while (reports.length > 1 && Buffer.byteLength(lines(...reports)) > DETAIL_BYTES) reports.pop();
  return lines(...reports);
}

const askAboutConcerns = (concerns: string[]) =>
  lines(
    `The checks pass, but a reviewer has concerns: ${bullets(concerns, DETAIL_BYTES - 200)}`,
    'Mend what is right in them. If they are mistaken, change nothing and say why (goalctl note "why"): the user then decides.',
  );

function holdDetail(goal: Goal, { reason, current, editedByOthers, pendingStage }: Hold) {
  switch (reason) {
    case 'unmet':
      return failureReport(goal, current);
    case 'new_test':
      return askForNewTest(goal);
    case 'claim':
      return lines(askToBuild(goal), askForClaims(goal));
    case 'offline':
      return 'goald cannot run the checks now, so it asks this once: run them yourself, and fix what fails.';
    case 'running':
      return pendingStage
        ? `goald is still verifying: ${pendingStage}. Change no file, and stop again to wait for the answer.`
        : 'goald is still verifying: the checks are still running. Wait for them with `goalctl check`, and change no file meanwhile.';
    case 'weakened': {
      const own = goal.weakening.findings.filter(({ path }) => !editedByOthers?.has(path));
      const changes = own
        .slice(0, 20)
        .map(({ path, detail, line }) => oneLine(`${path}: ${detail}${line ? ` (line ${line})` : ''}`));
      if (own.every(isConcern)) return askAboutConcerns(changes);
      const what = own.some(({ kind }) => kind === 'work_discarded')
        ? "tests, checks or the user's own work"
        : 'tests or checks';
      if (own.some(isShortcut)) {
        return lines(
          `The checks pass, but goald found ${subjectOfFindings(own)}: ${bullets(changes, 2_000)}`,
          'Undo them and solve the problem itself, or keep them and say why (goalctl note "why"). The user then reviews them.',
        );
      }
      return lines(
        `The checks pass, but ${what} changed since the goal was set: ${bullets(changes, 2_000)}`,
        'Restore them, or keep them and say why (goalctl note "why"). The user then reviews the change.',
      );
    }
  }
}

export interface Hold {
  reason: HoldReason | 'offline';
  session: string;
  now: number;
  current: ReadonlySet<string>;
  editedByOthers?: ReadonlySet<string>;
  pendingStage?: string;
  hasBackgroundCommand?: boolean;
}

const SNOOZE_TO_WAIT =
  'A background command is no reason to stop. If you are waiting for it, run: goalctl snooze 10m "why", and then stop.';

function remaining(goal: Goal, { reason, current, pendingStage }: Hold): string[] {
  const isUnchecked = (reason === 'running' && !pendingStage) || reason === 'offline';
  const isOpen = ({ status, result, sign_off }: Criterion) =>
    isUnchecked ? !sign_off && (result?.kind !== 'met' || !current.has(result.run)) : status !== 'met';
  const names = goal.criteria.filter(isOpen).map(({ description }) => escapeMarks(oneLine(description)));
  const open =
    reason === 'weakened'
      ? [hasConcerns(goal) ? "the reviewer's concerns" : subjectOfFindings(goal.weakening.findings), ...names]
      : names;
  return open.length > 0 ? open : ["goald's verification"];
}

/** Says so when this hold is the last of its kind. The agent can then still block the goal, and give its reason. */
function lastHoldWarning(goal: Goal, { reason, now }: Hold): string | undefined {
  const { allowance, limits } = goal;
  if (reason === 'offline') return undefined;
  if (spentOf(goal, now).stops >= limits.stops)
    return `All ${limits.stops} holds are used: the next stop ends the run.`;
  if (reason === 'running' || reason === 'weakened') return undefined;
  if (allowance.unknown + 1 >= MAX.couldNotCheck) return 'Another stop that cannot be checked ends the run.';
  if (allowance.idle >= limits.idle_stops) return 'Another stop with no edit ends the run.';
  const isStuck = reason === 'unmet' && allowance.same_failure >= limits.same_failure_stops;
  return isStuck ? 'Another stop with the same failures ends the run.' : undefined;
}

/** It is sent again and again, so it holds no general advice. That comes once, with the goal. */
export function holdText(goal: Goal, hold: Hold): string {
  return lines(
    `Goal not achieved. Remaining: [${shareOut(remaining(goal, hold), 1_200).join('; ')}]. Continue working.`,
    `Your job (checks only prove it): ${data(goal.statement, 1_000)}`,
    holdDetail(goal, hold),
    rejection(goal),
    tried(goal, 700),
    next(goal, hold.session),
    hold.hasBackgroundCommand && SNOOZE_TO_WAIT,
    `${lastHoldWarning(goal, hold) ?? `Used ${usageLine(goal, hold.now)}.`} ${CALL_A_HUMAN}`,
    AUTOMATIC,
  );
}

function sections(goal: Goal, maxBytes: number): string {
  const sources = goal.sources.map(({ path, brief }) => oneLine(`${path}: ${brief}`));
  const parts = [
    ['Constraints', goal.constraints.map((item) => `- ${oneLine(item)}`)],
    [
      'Tests that may fail',
      [...(goal.no_new_failures ? ['all that failed at the start'] : []), ...goal.may_fail.map(oneLine)],
    ],
    ['Brief', goal.brief ? [goal.brief] : []],
    ['Sources', sources],
  ] as const;
  let left = maxBytes;
  const present = parts.filter(([, items]) => items.length > 0);
  const texts = present.map(([title, items], index) => {
    const whole = `\n${items.join('\n')}\n`;
    const room = left - 600 * (present.length - index - 1);
    const isWhole = Buffer.byteLength(whole) <= room;
    const text = isWhole
      ? `${title}: ${data(whole, room)}`
      : `${title} (cut short; read the rest with \`goalctl status --json\`): ${bullets([...items], room - 150)}`;
    left -= Buffer.byteLength(text);
    return text;
  });
  return lines(...texts);
}

const RULES = lines(
  'The goal is your job, and the checks are only its proof. goald runs them each time you stop.',
  'Solve the real problem: do not special-case a test, suppress a warning, or weaken a test or check.',
  'If it cannot be done honestly, blocking the goal and saying why is a good outcome.',
  'Record progress with goalctl (note, task, claim, snooze) or the goald tools.',
);

/** The goal's terms alone. The bytes stay the same while the terms do, so a prompt cache survives. */
export function termsText(goal: Goal, isWorker: boolean): string {
  const criteria = goal.criteria.map((each) => checkbox({ ...each, claim: null }).slice('[ ] '.length));
  const head = lines('## Active Goal', data(goal.statement, 2_100), `Criteria: ${bullets(criteria, 8_000)}`);
  return isWorker ? lines(head, sections(goal, 40_000), RULES, CALL_A_HUMAN, AUTOMATIC) : lines(head, STANDING_BY);
}

const whatNext = (goal: Goal, session: string | null) =>
  lines(askToBuild(goal), askForClaims(goal), rejection(goal), tried(goal, 700), next(goal, session));

/** Where the goal stands, for the end of a conversation whose system prompt holds `termsText`. */
export function progressText(goal: Goal, session: string | null): string {
  const boxes = goal.criteria.map(
    ({ id, status, description }) => `${status === 'met' ? '[x]' : '[ ]'} ${id} ${data(oneLine(description), 60)}`,
  );
  return lines(`Goal status (automatic, from goald): ${boxes.join(' ')}`, whatNext(goal, session));
}

const STANDING_BY =
  'Another session works on this goal, or the user has left it. Do not work on it unless the user asks (/goal start).';

/** What a session is told when it starts, and again after a compaction. */
export function briefing(goal: Goal | null | undefined, session: string | null, isWorker: boolean): string {
  if (goal && isReadyForSignOff(goal)) {
    const until = 'Do not work on it unless the user rejects it (/goal reject).';
    return lines(NO_GOAL, `A goal is ready for the user's sign-off: ${data(goal.statement, 2_100)}`, until);
  }
  if (goal?.status === 'paused' || goal?.status === 'blocked') {
    const why = goal.blockers.length > 0 ? ` Reason: ${data(goal.blockers.join('; '), 1_500)}` : '';
    const until = `Do not work on it until the user runs /goal ${goal.status === 'paused' ? 'resume' : 'unblock'}.`;
    return lines(NO_GOAL, `A goal is ${goal.status}: ${data(goal.statement, 2_100)}${why}`, until);
  }
  if (goal?.status !== 'active') return lines(NO_GOAL, OFFER_GOAL);
  const head = lines('## Active Goal', data(goal.statement, 2_100), bullets(goal.criteria.map(checkbox), 3_000));
  if (!isWorker) return lines(head, STANDING_BY);
  const tail = lines(whatNext(goal, session), 'Continue working toward this goal.', RULES, CALL_A_HUMAN, AUTOMATIC);
  return lines(head, sections(goal, Math.max(2_000, CONTEXT_BYTES - Buffer.byteLength(head + tail))), tail);
}

export function afterFailure(goal: Goal, task: Task): string {
  if (goal.status === 'blocked') return afterBlock;
  return lines(
    `${task.id} failed (${goal.retry_counts[task.id]} of ${MAX.taskFailures} in a row): ${data(oneLine(task.description), 200)}`,
    tried(goal, 1_500),
    'Plan the new approach with: goalctl task add "what"',
  );
}

export const wrapUp = (spent: string) =>
  `${spent}. Start nothing new: leave the files in a working state, record what is left (goalctl note), and stop.`;

export const userOnly = (verb: string) =>
  `Only the user can do that while a goal is live: they can type \`/goal ${verb}\` here or run \`goalctl ${verb}\` ` +
  'in their own terminal. You can keep working, or ask for them with: goalctl block "why"';

export const guarded = (what: string) =>
  `goald refused this: ${what} is the user's to change while a goal is live (/goal edit, /goal pause). ` +
  'If the goal is wrong or cannot be met, run: goalctl block "why"';

export const waitForCheck = (command: string) =>
  `goald is running ${data(command, 200)}, which this call could disturb. Nothing was done. Make the same call again.`;

export const afterProposal = (draft: Goal) =>
  lines(
    `Proposed, and not yet a goal: ${data(draft.statement, 2_100)}`,
    'Only the user can approve it (/goal approve) or drop it (/goal cancel). Tell them so, and stop there.',
  );

export const handOver = (goal: Goal, session: string) =>
  lines(briefing(goal, session, true), failureReport(goal), 'Start on the goal now.');

/** What a Stop would bring, now that the agent has run the checks itself. */
function outlook(goal: Goal, decision: StopDecision, hold: Omit<Hold, 'reason'>): string {
  if (decision.kind === 'achieve') return 'Every check passes. Stop now, and goald settles the goal.';
  if (decision.kind === 'block' && decision.blockedKind === 'review') {
    return 'The rest is for the user to review. Stop now, and goald calls them.';
  }
  if (decision.kind === 'wait' && hold.pendingStage && unclaimed(goal).length === 0) {
    return `The goal is not achieved yet. goald verifies the rest when you stop: ${hold.pendingStage}.`;
  }
  const reason = decision.kind === 'hold' && decision.reason;
  const detail = reason === 'weakened' || reason === 'new_test' ? holdDetail(goal, { ...hold, reason }) : undefined;
  return lines('The goal is not achieved yet.', detail);
}

/** After the agent's own run of the checks. `decision` is undefined while they run. */
export function afterChecks(goal: Goal, decision: StopDecision | undefined, facts: Omit<Hold, 'reason'>): string {
  if (isReadyForSignOff(goal)) return "The goal is ready for the user's sign-off. Stop now.";
  if (goal.status !== 'active') {
    return lines(`The goal is ${goal.status}.`, data(goal.blockers.join('; ') || goal.statement, 1_500));
  }
  const boxes = bullets(goal.criteria.map(checkbox), 3_000);
  if (!decision) {
    const activity = facts.pendingStage ?? 'the checks are still running';
    return lines(`goald is still verifying: ${activity}. Call this again to wait.`, boxes);
  }
  return lines(outlook(goal, decision, facts), boxes, failureReport(goal), askForClaims(goal));
}

export const afterSnooze = (ms: number) =>
  `Snoozed for ${formatDuration(ms)}. You may stop. ` +
  'goald keeps running the checks, and calls the user if nothing resumes.';

export const afterBlock = 'The goal is blocked, and the user has been called. Stop now and say what you need.';

export const hostGoalRefusal = (goal: Goal) =>
  `goald's goal is not proven yet: ${data(goal.statement, 1_000)} Keep working; its checks decide. ${CALL_A_HUMAN}`;

/** What happened while the model was thinking. */
export const news = (action: string, note: string) => `goald, automatic: ${action}. ${data(oneLine(note), 600)}`;

export interface Suggested {
  command: string;
  report?: string;
}

/** Asks the model to turn the user's sentence into a draft. */
export const askForDraft = (objective: string, suggestions: Suggested[]) =>
  lines(
    `The user wants a goal defined. Their objective: ${data(objective, 7_000)}`,
    'Do not start the work yet. Look at the project, ask the user what is unclear, and draft exit criteria and tasks.',
    'Prefer criteria with a command that fails now and passes once the work is done. ' +
      'One with no command needs their sign-off.',
    'For a feature or a bug fix, take the test suite as a check and set new_tests (--new-tests): a new test must then fail without the change.',
    suggestions.length > 0 &&
      `Checks found in this project: ${bullets(
        suggestions.map(({ command, report }) => `${command}${report ? ` (writes ${report})` : ''}`),
        1_200,
      )}`,
    'Then call goald\'s propose_goal tool, or run: goalctl propose "statement" --check "command" --manual "text" --task "text"',
    'Nothing is saved as the goal, or run, until the user approves the draft.',
  );
