import type { RootContent, PhrasingContent as Span } from 'mdast';
import { describeFigures } from '../reports/figures.ts';
import { formatDuration, oneLine, plural } from '../text.ts';
import { kindName } from './alarms.ts';
import { environmentRemarks } from './environment-text.ts';
import { WITHOUT_THE_CHANGE } from './new-tests.ts';
import type { Receipt } from './receipt.ts';
import { isConcern } from './reviewer.ts';
import type { Finding } from './schema.ts';
import { isShortcut } from './shortcuts.ts';

// Built as a syntax tree, so that whatever the goal's text holds stays text in a pull request and on the dashboard.

const text = (value: string): Span => ({
  type: 'text',
  value: oneLine(value) ? value.replace(/[\s\p{Cc}]+/gu, ' ') : '',
});
const code = (value: string): Span => ({ type: 'inlineCode', value: oneLine(value) });
const paragraph = (...children: Span[]) => ({ type: 'paragraph' as const, children });
const when = (time: string | null) =>
  time ? `${new Date(time).toISOString().slice(0, 19).replace('T', ' ')} UTC` : '';

function section(title: string, items: Span[][]): RootContent[] {
  const children = items.map((spans) => ({
    type: 'listItem' as const,
    spread: false,
    children: [paragraph(...spans)],
  }));
  return items.length > 0
    ? [
        { type: 'heading', depth: 3, children: [text(title)] },
        { type: 'list', spread: false, children },
      ]
    : [];
}

function outcomeSentence({ status, ending, achieved_at, blockers, ready_for_sign_off, removal }: Receipt): string {
  if (removal && !ending) return `Not proven: the goal was ${removal} before it ended.`;
  if (ready_for_sign_off) return 'Not proven: the work is claimed, and nobody has signed it off yet.';
  if (ending?.how === 'overridden') {
    return `Not proven: overridden by ${ending.by} at ${when(achieved_at)}. Reason: ${ending.reason}`;
  }
  if (ending?.how === 'abandoned') return `Not proven: abandoned by ${ending.by}. Reason: ${ending.reason}`;
  if (ending) {
    const how = ending.how === 'proven' ? 'Proven' : 'Achieved with a sign-off';
    return `${how} at ${when(achieved_at)}: ${ending.reason}.`;
  }
  return `Not proven: the goal is ${status}. ${blockers.join('; ')}`.trim();
}

function row({ id, description, status, how, command, report, expect, ...run }: Receipt['criteria'][number]): Span[][] {
  const withoutCommand = {
    manual: [text('manual')],
    observed: [text('observed: '), code(report ?? '')],
    run: [text('the new tests, on the starting source')],
  };
  const check = command ? [code(command)] : withoutCommand[how];
  const figures = how === 'run' && !command ? (run.reason ?? '') : describeFigures(run.after ?? {});
  const after = run.result === 'unknown' ? `could not check: ${run.reason}` : figures;
  return [
    [text(description === command ? id : `${id}: ${description}`)],
    [
      text(
        run.sign_off ? 'signed off' : status === 'met' ? 'met' : how === 'manual' && run.claim ? 'claimed' : 'not met',
      ),
    ],
    [
      ...check,
      ...(expect ? [text(', expecting '), code(expect)] : []),
      ...(run.serve ? [text(', against '), code(run.serve)] : []),
    ],
    [text(String(run.exit_code ?? ''))],
    [text(describeFigures(run.before ?? {}))],
    [text(after)],
    [text(when(run.at))],
  ];
}

type Section = (receipt: Receipt) => RootContent[];

const standing = ({ status, ending, removal, ready_for_sign_off }: Receipt) =>
  (!ending && removal) || kindName({ kind: status, ready: ready_for_sign_off });

const outcome: Section = (receipt) => [
  { type: 'heading', depth: 2, children: [text(`Goal ${standing(receipt)}: ${receipt.statement}`)] },
  paragraph(text(outcomeSentence(receipt))),
];

const criteriaTable: Section = ({ criteria }) => {
  const header = ['Criterion', 'Result', 'Check', 'Exit', 'Before', 'After', 'When'].map((title) => [text(title)]);
  const rows = [header, ...criteria.map(row)].map((cells) => ({
    type: 'tableRow' as const,
    children: cells.map((children) => ({ type: 'tableCell' as const, children })),
  }));
  return [{ type: 'table', children: rows }];
};

const circumstances: Section = ({ commit, tree, usage, environment, run }) => {
  const clean = [text('The checks passed in a clean checkout of commit '), code(commit ?? ''), text('. ')];
  const ranOn = tree
    ? [text('Ran on tree '), code(tree), ...(commit ? [text(', over commit '), code(commit)] : []), text('. ')]
    : [];
  const [time, stops] = [formatDuration(usage.time_ms), plural(usage.stops, 'stop')];
  // No tokens means that the agent reported none.
  const took = usage.tokens ? `${time}, ${stops} and ${plural(usage.tokens, 'token')}` : `${time} and ${stops}`;
  return [
    paragraph(...(run?.is_commit_proven ? clean : ranOn), text(`It took ${took}.`)),
    ...environmentRemarks(environment).map((remark) => paragraph(text(remark))),
  ];
};

const NAMES_SHOWN = 10;
const FILES_SHOWN = 50;

/** The first of some names, on one line. `total` counts those that were not kept too. */
function someOf(names: string[], total = names.length): Span[] {
  const shown = names.slice(0, NAMES_SHOWN).flatMap((name, index) => [text(index > 0 ? ', ' : ''), code(name)]);
  const more = total - Math.min(names.length, NAMES_SHOWN);
  return more > 0 ? [...shown, text(` and ${more} more`)] : shown;
}

const labelOf = ({ id, description }: Receipt['criteria'][number]) => `${id} (${description})`;

function commitSentence({ uncommitted_files, changed_file_count, head }: Receipt): Span[] {
  if (!uncommitted_files) return [text('goald cannot tell whether the work is committed.')];
  if (changed_file_count === 0) return [text('There is nothing to commit.')];
  if (uncommitted_files.length === 0) return [text('The work is committed. HEAD is '), code(head ?? ''), text('.')];
  if (uncommitted_files.length === changed_file_count) return [text('The work is not committed.')];
  return [text('Part of the work is not committed: '), ...someOf(uncommitted_files), text('.')];
}

function changeSentence({ changed_since }: Receipt): Span[] {
  if (!changed_since) return [text('goald cannot tell whether the tree has changed since the checks passed.')];
  if (changed_since.length === 0) return [text('The tree has not changed since the checks passed.')];
  const warning: Span = { type: 'strong', children: [text('The tree has changed since the checks passed')] };
  return [warning, text(': '), ...someOf(changed_since), text('.')];
}

/** A removed run has no tree to look at, and needs none, since its commit was proven. */
const projectNow: Section = (receipt) =>
  (receipt.proven && !receipt.run?.is_commit_proven) || receipt.changed_since
    ? [paragraph(...changeSentence(receipt), { type: 'text', value: ' ' }, ...commitSentence(receipt))]
    : [];

const testItem = (id: string, name: string) => [text(`${id}: `), code(name)];

const fixed: Section = ({ criteria, proven }) => {
  const items = criteria.flatMap((each) => {
    const tests = each.mended_tests.map((name) => testItem(each.id, name));
    if (each.fixed) return [[text(`${labelOf(each)} failed at the start, and passes now.`)], ...tests];
    if (tests.length > 0) return tests;
    if (each.start !== 'unexamined' && each.start !== 'unknown') return [];
    const why = each.start_reason ? `: ${each.start_reason}` : '';
    return [[text(`The start of ${labelOf(each)} could not be examined, so its pass shows no work${why}`)]];
  });
  const isGreen = proven && criteria.some(({ start }) => start);
  return section(
    'From failing to passing',
    items.length > 0 || !isGreen ? items : [[text('No check failed at the start.')]],
  );
};

const newTests: Section = ({ tests }) => {
  const items = tests.new.map(({ path, line, name, without }) => [
    code(`${path}:${line}`),
    text(`${name ? ` "${name}"` : ''} ${WITHOUT_THE_CHANGE[without]}`),
  ]);
  const why =
    tests.new_reason && tests.new_outcome !== 'shown'
      ? [[text(`No new test shows the work: ${tests.new_reason}`)]]
      : [];
  return section('New tests', [...items, ...why]);
};

const skippedTests: Section = ({ criteria }) =>
  section(
    'Skipped tests',
    criteria.flatMap((each) => {
      const { skipped_tests: names, before, after } = each;
      const count = Math.max(after?.skipped ?? 0, names.length);
      if (count === 0) return [];
      const atStart = before?.tests === undefined ? '' : ` (${before.skipped ?? 0} at the start)`;
      const sentence = `${labelOf(each)} skipped ${plural(count, 'test')}${atStart}`;
      return [
        names.length > 0
          ? [text(`${sentence}: `), ...someOf(names, count)]
          : [text(`${sentence}. The runner did not name them.`)],
      ];
    }),
  );

const changedFiles: Section = ({ changed_files, changed_file_count }) => {
  if (!changed_files) return [];
  const items = changed_files.slice(0, FILES_SHOWN).map((path) => [code(path)]);
  const more = (changed_file_count ?? 0) - items.length;
  if (more > 0) items.push([text(`and ${more} more`)]);
  return section('Files changed', items.length > 0 ? items : [[text('None.')]]);
};

/** The findings of one kind, with who approved each. */
const findingItems = ({ tests }: Receipt, isOfKind: (finding: Finding) => boolean, verb: string): Span[][] => [
  ...tests.unreviewed.filter(isOfKind).map(({ path, detail }) => [code(path), text(`: ${detail} (not reviewed)`)]),
  ...tests.approved
    .filter(isOfKind)
    .map(({ path, detail, by }) => [code(path), text(`: ${detail} (${verb} by ${by})`)]),
];

const isTestChange = (finding: Finding) => !isConcern(finding) && !isShortcut(finding);

const agentsReason = ({ tests }: Receipt): Span[][] =>
  tests.reason ? [[text(`The agent's reason: ${tests.reason}`)]] : [];

/** The agent gives one reason for all of its findings. It stands under the shortcuts if no test was changed. */
const isOnlyShortcuts = ({ tests }: Receipt) => {
  const findings = [...tests.unreviewed, ...tests.approved];
  return findings.some(isShortcut) && !findings.some(isTestChange);
};

const shortcuts: Section = (receipt) =>
  section('Possible shortcuts', [
    ...findingItems(receipt, isShortcut, 'accepted'),
    ...(isOnlyShortcuts(receipt) ? agentsReason(receipt) : []),
  ]);

const changedTests: Section = (receipt) => {
  const { tests, proven } = receipt;
  const changes = [
    ...findingItems(receipt, isTestChange, 'approved'),
    ...tests.cleared.map(({ path, detail }) => [
      code(path),
      text(`: ${detail} (only set-up; the checks also pass with the old tests)`),
    ]),
    ...(isOnlyShortcuts(receipt) ? [] : agentsReason(receipt)),
    ...tests.added.map((path) => [code(path), text(': new')]),
  ];
  return section('Changes to tests and checks', changes.length > 0 || !proven ? changes : [[text('None.')]]);
};

const excusedTests: Section = ({ criteria }) =>
  section(
    'Failing, and excused',
    criteria.flatMap(({ id, excused_tests: { count, names } }) => [
      ...names.map((name) => testItem(id, name)),
      ...(count > names.length ? [[text(`${id}: ${count - names.length} more`)]] : []),
    ]),
  );

const reviewer: Section = ({ review, tests }) => {
  const accepted = tests.approved.filter(isConcern);
  const open = tests.unreviewed.filter(isConcern);
  return section('Reviewer', [
    [text(review.summary)],
    ...open.map(({ path, detail }) => [code(path), text(`: ${detail}`)]),
    ...accepted.map(({ path, detail, by }) => [code(path), text(`: ${detail} (accepted by ${by})`)]),
  ]);
};

const flakyTests: Section = ({ criteria }) =>
  section(
    'Flaky',
    criteria.flatMap(({ id, flaky, flaky_tests }) => {
      const subjects = flaky_tests.length > 0 ? flaky_tests.map((name) => testItem(id, name)) : [[text(id)]];
      return flaky
        ? subjects.map((subject) => [...subject, text(' both failed and passed with nothing changed.')])
        : [];
    }),
  );

const signOffs: Section = ({ criteria }) =>
  section(
    'Signed off',
    criteria.flatMap(({ id, sign_off, claim }) => {
      if (!sign_off) return [];
      const evidence = claim ? `Evidence: ${claim.evidence}` : 'It had no claim.';
      return [[text(`${id}, by ${sign_off.by} at ${when(sign_off.at)}. ${evidence}`)]];
    }),
  );

const claims: Section = ({ criteria }) =>
  section(
    'Claimed, and not signed off',
    criteria.flatMap(({ id, claim, sign_off }) => (claim && !sign_off ? [[text(`${id}: ${claim.evidence}`)]] : [])),
  );

const SECTIONS: Section[] = [
  outcome,
  projectNow,
  criteriaTable,
  circumstances,
  fixed,
  newTests,
  skippedTests,
  changedFiles,
  changedTests,
  shortcuts,
  excusedTests,
  flakyTests,
  reviewer,
  claims,
  signOffs,
];

export const receiptDocument = (receipt: Receipt): RootContent[] => SECTIONS.flatMap((part) => part(receipt));
