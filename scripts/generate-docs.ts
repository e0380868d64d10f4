// Writes the docs that derive from the code. With --check, fails instead if any is out of date.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import * as z from 'zod';
import { COMMON_FLAGS, type Command } from '../client/commands/command.ts';
import { terms } from '../client/commands/goal-commands.ts';
import { GROUPS } from '../client/commands/table.ts';
import { synopsis } from '../client/commands/usage.ts';
import { goalSchema } from '../shared/goal/schema.ts';
import { goalTerms } from '../shared/goal/terms.ts';
import { projectConfigSchema } from '../shared/project/config.ts';
import { userConfigSchema } from '../shared/project/user-config.ts';
import { discover } from '../shared/rpc/discover.ts';
import { methods } from '../shared/rpc/methods.ts';

const START = '<!-- The rest of this page is written by `npm run docs`. -->';
const ACCESS = { anyone: 'anyone', user: 'the user', user_when_live: 'the user, or anyone while no goal is live' };

const pathOf = (name: string) => new URL(`../docs/${name}`, import.meta.url);
const cell = (text: string) => text.replaceAll('|', '\\|');
const table = (header: string[], rows: string[][]) =>
  [header, header.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');

/** Keeps the page's own introduction. */
const page = (name: string, sections: string[]) =>
  `${readFileSync(pathOf(name), 'utf8').split(START)[0]}${START}\n\n${sections.join('\n\n')}\n`;

type Schema = z.core.JSONSchema.JSONSchema;

function typeOf(schema: Schema | boolean | undefined, depth = 0): string {
  if (typeof schema !== 'object') return 'any';
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return [...new Set(choices.map((choice) => typeOf(choice, depth)))].join(' | ');
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(' | ');
  if (schema.const !== undefined) return JSON.stringify(schema.const);
  if (schema.type === 'array') return `[${typeOf(schema.items as Schema, depth)}]`;
  if (!schema.properties) return String(schema.type ?? 'any');
  if ('retry_counts' in schema.properties) return 'draft_id' in schema.properties ? 'Draft' : 'Goal';
  const fields = Object.entries(schema.properties).map(([name, field]) =>
    depth > 0 && (field as Schema).const === undefined ? name : `${name}: ${typeOf(field, depth + 1)}`,
  );
  return `{${fields.join(', ')}}`;
}

const rpcSections = discover().methods.map(({ name, summary, params, result }) => {
  const { access, ...rest } = methods[name as keyof typeof methods];
  const rows = params.map(({ name: param, required, schema }) => {
    const { description, default: usual } = schema as Schema;
    const notes = [required && 'required', usual !== undefined && `default \`${JSON.stringify(usual)}\``, description];
    return [`\`${param}\``, `\`${typeOf(schema, 1)}\``, notes.filter(Boolean).join('; ')];
  });
  const said = result.schema.description ? ` (${result.schema.description})` : '';
  return [
    `### ${name}`,
    `${summary} Callers: ${ACCESS[access]}.${rest.tool ? ` Tool: \`${rest.tool}\`.` : ''}`,
    ...(rows.length > 0 ? [table(['Param', 'Type', 'Notes'], rows)] : []),
    `Result: \`${typeOf(result.schema)}\`${said}`,
  ].join('\n\n');
});

const flagText = (flags: typeof COMMON_FLAGS = {}) =>
  Object.entries(flags).map(
    ([name, { value, repeats, help }]) => `\`--${name}${value ? ` ${value}` : ''}\`${repeats ? '…' : ''} ${help}`,
  );

/** The flags that describe a goal are listed once, under `set`. */
function flagsText({ name, flags = {} }: Command): string[] {
  const missing = Object.keys(terms).filter((flag) => !(flag in flags));
  if (name === 'set' || !('new-tests' in flags)) return flagText(flags);
  const less = missing.length > 0 ? `, less ${missing.map((flag) => `\`--${flag}\``).join(' and ')}` : '';
  const own = Object.entries(flags).filter(([flag]) => !(flag in terms));
  return [`The flags of \`set\` that describe the goal${less}`, ...flagText(Object.fromEntries(own))];
}

const commandSections = [
  `## Flags for every command\n\n${flagText(COMMON_FLAGS)
    .map((flag) => `- ${flag}`)
    .join('\n')}`,
  ...Object.entries(GROUPS).map(([heading, commands]) => {
    const rows = commands.map((command) => [
      `\`${synopsis(command)}\`${command.aliases ? ` (or \`${command.aliases.join()}\`)` : ''}${command.terminalOnly ? ' †' : ''}`,
      [command.summary, ...flagsText(command)].join('<br>'),
    ]);
    return `## ${heading}\n\n${table(['Command', 'What it does'], rows)}`;
  }),
];

const jsonSchema = (title: string, schema: z.ZodType) =>
  `${JSON.stringify({ title, ...z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }) }, null, 2)}\n`;

const contextFile = z.looseObject({
  state: z.looseObject({
    goal: goalSchema.nullish(),
    session_goals: z.array(z.unknown().describe('as state.goal')).optional(),
  }),
});

const FILES = {
  'rpc.md': page('rpc.md', rpcSections),
  'commands.md': page('commands.md', commandSections),
  'context.schema.json': jsonSchema('.goald/context.json', contextFile),
  'goal.schema.json': jsonSchema('A goal for goalctl set --file', goalTerms),
  'config.schema.json': jsonSchema('.goald/config.json', projectConfigSchema),
  'user-config.schema.json': jsonSchema("The user's goald/config.json", userConfigSchema),
};

const stale = Object.entries(FILES).filter(
  ([name, text]) => !existsSync(pathOf(name)) || readFileSync(pathOf(name), 'utf8') !== text,
);
if (!process.argv.includes('--check')) {
  for (const [name, text] of stale) writeFileSync(pathOf(name), text);
} else if (stale.length > 0) {
  console.error(`Out of date: ${stale.map(([name]) => `docs/${name}`).join(', ')}. Run \`npm run docs\`.`);
  process.exitCode = 1;
}
