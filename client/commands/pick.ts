import { realpathSync } from 'node:fs';
import { relative } from 'node:path';
import { whyNotAllowed } from '../../shared/goal/allow-list.ts';
import { readUserConfig } from '../../shared/project/read-user-config.ts';
import type { Suggestion } from '../discover/discover.ts';
import { pickChecks } from '../terminal/prompts.ts';
import type { Context } from './command.ts';

export const criteriaOf = (suggestions: Suggestion[]) =>
  suggestions.map(({ description, command, report }) => ({
    description,
    verify_command: command,
    verify_report: report,
  }));

/** A command off the allow list is asked about as it is typed, since a refusal afterwards would lose every pick. */
export async function pickCriteria({ connection: { paths }, cwd, flags }: Context, found: Suggestion[]) {
  const folder = relative(paths.root, realpathSync.native(cwd));
  const allowed = readUserConfig(paths.userConfig).allow;
  const objection = (command: string) => (flags.allow ? undefined : whyNotAllowed(command, folder, allowed));
  const { picked, hasAllowed } = await pickChecks(found, objection);
  return { criteria: criteriaOf(picked), ...(hasAllowed && { allow: true }) };
}
