import { badInput } from '../../shared/errors.ts';
import type { GoalTermsInput } from '../../shared/goal/terms.ts';
import { type Flags, listFlag, textFlag } from './command.ts';

type Criteria = NonNullable<GoalTermsInput['criteria']>;

/** The flags that were given, under the names of a criterion's fields. */
const given = (flags: Flags, fields: Record<string, string>): Record<string, string | undefined> =>
  Object.fromEntries(
    Object.entries(fields).flatMap(([flag, field]) => (flag in flags ? [[field, textFlag(flags, flag)]] : [])),
  );

/** `--report` and `--expect` are about one check. A report with no command is observed. */
function withReport(checks: Criteria, flags: Flags): Criteria {
  const fields = given(flags, { report: 'verify_report', expect: 'verify_expect' });
  if (Object.keys(fields).length === 0) return checks;
  const { verify_report, verify_expect } = fields;
  if (checks.length === 0) {
    if (!verify_report) throw badInput('--expect needs something to look at. Add --check COMMAND or --report GLOB.');
    return [{ description: [verify_report, verify_expect].filter(Boolean).join(': '), ...fields }];
  }
  if ((listFlag(flags, 'check').length || checks.length) > 1) {
    const advice = 'Set the goal with that check, and add the others with `goalctl criterion add`.';
    throw badInput(`--${verify_report ? 'report' : 'expect'} is about one check, and there are several. ${advice}`);
  }
  return checks.map((check, index) => (index === 0 ? { ...check, ...fields } : check));
}

/** The criteria of a goal file, followed by the checks that the flags describe. */
export function withChecks(fromFile: Criteria, flags: Flags): Criteria {
  const checkOf = (command: string) => ({ description: command, verify_command: command });
  const typed = [
    ...listFlag(flags, 'check').map(checkOf),
    ...listFlag(flags, 'final').map((command) => ({ ...checkOf(command), final: true })),
  ];
  const criteria = [...fromFile, ...withReport(typed, flags)];
  const common = given(flags, { serve: 'serve', ready: 'ready', timeout: 'timeout' });
  const [flag] = Object.keys(common);
  if (flag && !criteria.some(({ verify_command }) => verify_command)) {
    throw badInput(`--${flag} is about the goal's commands, and it has none. Add one with --check or --final.`);
  }
  return criteria.map((criterion) => (criterion.verify_command ? { ...criterion, ...common } : criterion));
}
