import { basename } from 'node:path';
import { badInput, messageOf } from '../../shared/errors.ts';
import { commandOf } from './command.ts';
import { type PrdDocument, readPrd } from './document.ts';
import { readSourceFiles, type SourceFile } from './files.ts';

const MAX_STATEMENT = 512;
const MAX_BRIEF = 16_000;
const MAX_ITEMS = 50;
const MAX_ITEM = 2000;
const SOURCE_BRIEF = 160;
const MAX_NESTING = /^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){40}(?![-* ]*$)|^[ \t]{200,}[-*+\d]/m;

export interface Imported {
  statement: string;
  /** The whole objective, when the statement is only its start. */
  brief?: string;
  /** Every criterion, repeats within a file included. How many a goal may have is for the caller to enforce. */
  criteria: { description: string; verify_command?: string }[];
  constraints: string[];
  risks: string[];
  open_questions: string[];
  sources: { path: string; brief: string }[];
}

type Source = PrdDocument & { path: string };

/** Reads a PRD, or a folder of them, as the terms of a goal. Nothing is saved or run. */
export async function readImport(path: string, { root, cwd }: { root: string; cwd: string }): Promise<Imported> {
  return termsOfFiles(await readSourceFiles(path, root, cwd), path);
}

export function termsOfFiles(files: SourceFile[], path: string): Imported {
  const sources = files.map(readSource);
  const main = sources.reduce((best, source) => (weightOf(source) > weightOf(best) ? source : best));
  const objective = main.objective || `Do what ${main.path} asks`;
  if (objective.length > MAX_BRIEF) {
    throw badInput(
      `The objective in ${main.path} has ${objective.length} characters, and the limit is ${MAX_BRIEF}. ` +
        'Put a shorter one under an "Objective" heading.',
    );
  }
  const statement = startOf(objective, MAX_STATEMENT);
  return {
    statement,
    ...(objective.length > MAX_STATEMENT && { brief: objective }),
    criteria: criteriaOf(sources),
    constraints: listOf(sources, 'constraints', path),
    risks: listOf(sources, 'risks', path),
    open_questions: listOf(sources, 'open_questions', path),
    sources: sources.map((source) => ({
      path: source.path,
      brief: startOf(source.objective || basename(source.path), SOURCE_BRIEF),
    })),
  };
}

function readSource({ path, text }: SourceFile): Source {
  if (MAX_NESTING.test(text)) throw badInput(`${path} nests lists or quotes too deeply to read. Flatten them.`);
  let document: PrdDocument;
  try {
    document = readPrd(text);
  } catch (error) {
    throw badInput(`${path} cannot be parsed (${messageOf(error)}). Check its front matter.`);
  }
  const { criteria, constraints, risks, open_questions } = document;
  const long = [...criteria, ...constraints, ...risks, ...open_questions].find((item) => item.length > MAX_ITEM);
  if (long) {
    throw badInput(
      `The item "${startOf(long, 60)}" in ${path} has ${long.length} characters, and the limit is ${MAX_ITEM}. ` +
        'Split it into shorter items.',
    );
  }
  return { ...document, path };
}

/** In a folder, the statement comes from the document most like a PRD. */
function weightOf({ path, objective, objectiveRank, criteria }: Source): number {
  const isNamedSo = /(?:^|[^a-z])(?:prd|spec|requirements)(?:[^a-z]|$)/i.test(basename(path));
  return objective ? 10 + (isNamedSo ? 20 : 0) + (criteria.length ? 10 : 0) - objectiveRank : 0;
}

const sameness = (text: string) => text.toLowerCase().replace(/\.$/, '');

function criteriaOf(sources: Source[]): Imported['criteria'] {
  const inEarlierFiles = new Set<string>();
  return sources.flatMap(({ criteria }) => {
    const fresh = criteria.filter((description) => !inEarlierFiles.has(sameness(description)));
    for (const description of fresh) inEarlierFiles.add(sameness(description));
    return fresh.map((description) => {
      const command = commandOf(description);
      return command ? { description, verify_command: command } : { description };
    });
  });
}

function listOf(sources: Source[], list: 'constraints' | 'risks' | 'open_questions', path: string): string[] {
  const items = new Map<string, string>();
  for (const item of sources.flatMap((source) => source[list])) {
    if (!items.has(sameness(item))) items.set(sameness(item), item);
  }
  if (items.size > MAX_ITEMS) {
    throw badInput(
      `${path} has ${items.size} ${list.replace('_', ' ')}, and a goal holds at most ${MAX_ITEMS}. ` +
        'Shorten that list, or import a smaller part.',
    );
  }
  return [...items.values()];
}

/** As many whole sentences as fit on one line; failing that, whole words and an ellipsis. */
function startOf(text: string, limit: number): string {
  const line = text.replace(/\n+/g, ' ');
  if (line.length <= limit) return line;
  const head = line.slice(0, limit);
  const sentences = /^.{40,}(?:(?<!\b(?:e\.g|i\.e|vs|\d))[.!?](?= )|。)/.exec(head)?.[0];
  return sentences ?? `${head.slice(0, -1).replace(/ \S{0,40}$|[\uD800-\uDBFF]$/, '')}…`;
}
