import { badInput, messageOf } from '../../shared/errors.ts';
import { isObject } from '../../shared/project/json-file.ts';
import { discoverChecks, type Suggestion } from '../discover/discover.ts';
import { namesTests } from './command.ts';
import { readDocument, type Source } from './document.ts';
import { type Place, readProposalBeside, readSourceFiles, type SourceFile } from './files.ts';
import { documentOfPlan, jsonOf, openStories, planIn, textOfStories } from './plans.ts';
import { type Imported, termsOfSources } from './terms.ts';

const MAX_NESTING = /^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){40}(?![-* ]*$)|^[ \t]{200,}[-*+\d]/m;

export interface ImportOptions extends Place {
  /** The checks that the user typed. Those that run tests are what "All tests pass" means. */
  checks?: string[];
  /** The terms will be added to a goal that has a brief of its own. */
  isMerged?: boolean;
}

/** The project's own checks, looked for only if a document asks for them. */
export function suggestionsFor({ root, cwd, checks = [] }: ImportOptions): () => Suggestion[] {
  let found: Suggestion[] | undefined;
  const typed = checks.filter(namesTests).map((command) => ({ description: 'Tests pass', command, recommended: true }));
  return () => {
    found ??= [
      ...typed,
      ...discoverChecks({ root, cwd }).filter(({ recommended }) => !recommended || typed.length === 0),
    ];
    return found;
  };
}

function readText(file: SourceFile, text = file.text): Source {
  if (MAX_NESTING.test(text)) throw badInput(`${file.path} nests lists or quotes too deeply to read. Flatten them.`);
  try {
    return { ...readDocument(text), ...file, text };
  } catch (error) {
    throw badInput(`${file.path} cannot be parsed (${messageOf(error)}). Check its front matter.`);
  }
}

/** What `gh issue view --json title,body` prints. */
export const isIssue = (data: unknown): data is { title: string; body: string } =>
  isObject(data) && typeof data.title === 'string' && typeof data.body === 'string';

function readJson(file: SourceFile, data: unknown): { source: Source; remarks: string[] } {
  if (isIssue(data)) {
    const { title, body, ...rest } = data;
    const fields = Object.entries({ state: '', ...rest }).map(
      ([name, value]) => `${name}:\t${JSON.stringify(value)}\n`,
    );
    return { source: readText(file, `title:\t${title}\n${fields.join('')}--\n${body}`), remarks: [] };
  }
  const plan = planIn(file, data);
  if (!plan) {
    const advice =
      isObject(data) && 'statement' in data
        ? 'Set a goal file with `goalctl set --file`.'
        : 'Name a prd.json or a tasks.json.';
    throw badInput(`${file.path} holds no list of stories or tasks. ${advice}`);
  }
  const open = openStories(plan);
  if (open.length === 0)
    throw badInput([`${file.path} has no open story or task, so there is nothing to do.`, ...plan.remarks].join(' '));
  return {
    source: { ...documentOfPlan(plan), ...file, text: textOfStories(plan, open), isPlan: true },
    remarks: plan.remarks,
  };
}

/** Reads files as the terms of one goal. `name` is what the user called them. */
export async function readFiles(files: SourceFile[], name: string, options: ImportOptions): Promise<Imported> {
  const read = files.map((file) => {
    const data = jsonOf(file);
    return data === undefined ? { source: readText(file), remarks: [] } : readJson(file, data);
  });
  const sources = read.map(({ source }) => source);
  const [first] = sources;
  const proposal = first && sources.every(({ objective }) => !objective) && (await readProposalBeside(first, options));
  if (proposal) sources.unshift(readText(proposal));
  const { terms, notes } = termsOfSources(sources, name, suggestionsFor(options), options.isMerged);
  return { terms, notes: [...read.flatMap(({ remarks }) => remarks), ...notes] };
}

/** Reads a PRD, a plan, an issue or a folder of documents as the terms of a goal. Nothing is saved or run. */
export const readImport = async (path: string, options: ImportOptions): Promise<Imported> =>
  readFiles(await readSourceFiles(path, options), path, options);
