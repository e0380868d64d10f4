import { parse } from 'node:path';
import { MAX } from '../../shared/goal/limits.ts';
import type { GoalTermsInput } from '../../shared/goal/terms.ts';
import { decodeText } from '../../shared/project/decode.ts';
import { readSourceFiles } from './files.ts';
import { termsOfFiles } from './read.ts';

/** One piece of work that can be a goal of its own. */
export interface Ticket {
  /** Short, and unique in its list. */
  name: string;
  /** The names of the tickets that must be done first. */
  after: string[];
  /** Somebody else's words: a command in them runs only after approval. */
  terms: GoalTermsInput;
  /** What was made of each section. */
  notes: string[];
}

export interface TicketOptions {
  root: string;
  cwd: string;
  /** Called only for the path `-`. */
  readStdin?: () => Uint8Array;
}

/** One ticket for each file that `paths` name or hold. Nothing is saved or run. */
export async function readTickets(paths: string[], { root, cwd, readStdin }: TicketOptions): Promise<Ticket[]> {
  const tickets: Ticket[] = [];
  for (const path of paths) {
    const files =
      path === '-' && readStdin
        ? [{ path: 'stdin', text: decodeText(readStdin()) }]
        : await readSourceFiles(path, root, cwd);
    for (const file of files) {
      const stem = parse(file.path).name;
      const name = tickets.some((ticket) => ticket.name === stem) ? file.path : stem;
      const brief = file.text.length > MAX.brief ? `Read all of ${file.path} first.` : file.text;
      tickets.push({ name, after: [], terms: { ...termsOfFiles([file], file.path), brief }, notes: [] });
    }
  }
  return tickets;
}
