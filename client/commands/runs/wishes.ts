import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { badInput } from '../../../shared/errors.ts';
import { clip, oneLine } from '../../../shared/text.ts';
import { type Context, listFlag } from '../command.ts';
import { type Terms, termsOf, withFlags } from '../terms.ts';
import { idOfStatement, idOfTicket } from './ids.ts';

/** One thing that the user asks a run for: a statement, or a ticket. */
export interface Wish {
  /** The run's id, unless that is taken. */
  name: string;
  ticket: string | null;
  /** Tickets that must be done first. */
  after: string[];
  terms: Terms;
  notes: string[];
}

const looksLikePath = (word: string) => /^\S*(\.(md|markdown|txt|json)|\/\*\S*|\/)$/i.test(word);

/** Whether the words name files. A slip in a path must not become a statement that an agent is paid to work on. */
function arePaths({ args, cwd }: Context): boolean {
  const missing = args.filter((word) => word !== '-' && !existsSync(resolve(cwd, word)));
  const [first] = missing;
  if (first === undefined) return true;
  if (!missing.every(looksLikePath)) return false;
  throw badInput(`There is no file ${clip(oneLine(first), 200)}. Check the path.`);
}

/** A ticket's "All tests pass" means the typed check, which then stands twice. */
function withoutRepeats(terms: Terms): Terms {
  const keyOf = ({ description, ...rest }: Terms['criteria'][number]) =>
    rest.verify_command ? JSON.stringify(rest) : description;
  return {
    ...terms,
    criteria: [...new Map(terms.criteria.map((criterion) => [keyOf(criterion), criterion])).values()],
  };
}

async function ticketWishes(context: Context): Promise<Wish[]> {
  const { args, cwd, connection, io, flags } = context;
  const given = ['file', 'brief'].find((name) => name in flags);
  if (given)
    throw badInput(`--${given} cannot be used with tickets, since each ticket describes its own goal. Leave it out.`);
  const { readTickets } = await import('../../import/tickets.ts');
  const tickets = await readTickets(args, {
    root: connection.paths.root,
    cwd,
    readStdin: io?.readStdin,
    checks: listFlag(flags, 'check'),
  });
  if (tickets.length === 0) throw badInput('Those files hold no open ticket, so there is nothing to run.');
  return tickets.map(({ name, after, terms, notes }) => ({
    name: name === 'stdin' ? idOfStatement(terms.statement) : idOfTicket(name),
    ticket: name,
    after,
    terms: withoutRepeats(withFlags(context, terms)),
    notes,
  }));
}

export async function wishesOf(context: Context): Promise<Wish[]> {
  const { args } = context;
  if (args.length > 0 && arePaths(context)) return ticketWishes(context);
  const terms = termsOf({ ...context, args: args.length > 0 ? [args.join(' ')] : [] });
  return [{ name: idOfStatement(terms.statement), ticket: null, after: [], terms, notes: [] }];
}

const hasCheck = ({ terms }: Wish) =>
  terms.criteria.some(({ verify_command, verify_report }) => verify_command || verify_report);

/** Offers the project's own checks to the wishes that have none. Says whether the user allowed an unusual command. */
export async function offerChecks(context: Context, wishes: Wish[]): Promise<boolean> {
  const { connection, cwd, flags, isLive } = context;
  const bare = flags.file ? [] : wishes.filter((wish) => !hasCheck(wish));
  if (bare.length === 0) return false;
  const found = (await import('../../discover/discover.ts')).discoverChecks({ root: connection.paths.root, cwd });
  const { pickCriteria, criteriaOf } = await import('../pick.ts');
  const picked: { criteria: Terms['criteria']; allow?: boolean } =
    isLive && !flags.yes
      ? await pickCriteria(context, found)
      : { criteria: criteriaOf(found.filter(({ recommended }) => recommended)) };
  for (const { terms } of bare) terms.criteria = [...picked.criteria, ...terms.criteria];
  return !!picked.allow;
}
