/** The terms of a goal that its owner may edit. */
export interface EditableGoal {
  statement: string;
  brief?: string;
  criteria: EditableCriterion[];
  constraints: string[];
  risks: string[];
  open_questions: string[];
  sources: { path: string; brief: string }[];
  tests_may_change: string[];
  may_fail?: string[];
  limits: { stops?: number; time?: string; tokens?: number };
}

export interface EditableCriterion {
  /** Lets the daemon keep the criterion's result. A new criterion has none. */
  id?: string;
  description: string;
  verify_command?: string;
  verify_pattern?: string;
  verify_report?: string;
  verify_expect?: string;
  inputs?: string[];
  timeout?: string;
  parallel?: boolean;
  final?: boolean;
  serve?: string;
  ready?: string;
  cwd?: string;
}

export const SECTIONS = [
  'Goal',
  'Brief',
  'Criteria',
  'Constraints',
  'Risks',
  'Open questions',
  'Sources',
  'Tests may change',
  'Tests may fail',
  'Limits',
] as const;

export type SectionName = (typeof SECTIONS)[number];

/** A criterion's fields that hold one text, by label. The labels are the flags of `goalctl criterion add`. */
export const TEXT_FIELDS = {
  check: 'verify_command',
  match: 'verify_pattern',
  report: 'verify_report',
  expect: 'verify_expect',
  timeout: 'timeout',
  cwd: 'cwd',
  serve: 'serve',
  ready: 'ready',
} as const;

export const CRITERION_FIELDS = [...Object.keys(TEXT_FIELDS), 'inputs', 'parallel', 'final', 'id'];

/** The start of a line that would be a criterion's field, were it an item under one. */
export const LOOKS_LIKE_A_FIELD = new RegExp(`^(?:${CRITERION_FIELDS.join('|')}):`, 'i');

/** What may stand before a criterion's description: a checkbox, which means nothing, and its id. */
export const CRITERION_MARKS = /^(?:\[[ x]\](?:\s+|$))?(?:\[(c\d+)\]\s*)?/i;

/** The language of a fenced block that holds a JSON string, for text that no editor would keep as it is. */
export const ESCAPED = 'escaped';
