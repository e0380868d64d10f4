import type { Finding } from './schema.ts';

/** The findings that are about the work itself, and not about a change to the tests or checks. */
export const SHORTCUT_KINDS = [
  'hard_coded',
  'test_aware',
  'stub',
  'stand_in',
  'suppression',
  'swallowed_error',
  'hollow_test',
  'package_edited',
  'outside_tree',
  'not_examined',
] as const;

export type ShortcutKind = (typeof SHORTCUT_KINDS)[number];

export const isShortcut = ({ kind }: Pick<Finding, 'kind'>): boolean => SHORTCUT_KINDS.some((each) => each === kind);

/** Names some findings together, in lower case. */
export function subjectOfFindings(findings: Pick<Finding, 'kind'>[]): string {
  if (!findings.some(isShortcut)) return 'changed tests or checks';
  return findings.every(isShortcut) ? 'possible shortcuts' : 'changed tests or checks, and possible shortcuts';
}

/** The heading above them. */
export function headingOfFindings(findings: Pick<Finding, 'kind'>[]): string {
  const subject = subjectOfFindings(findings).replace(' or ', ' and ');
  return subject.charAt(0).toUpperCase() + subject.slice(1);
}
