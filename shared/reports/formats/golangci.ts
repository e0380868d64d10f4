import * as z from 'zod';
import { forEachPaced } from '../../pace.ts';
import { addBySeverity, type Findings, noProblems, shortLine } from '../findings.ts';
import { Unreadable } from '../unreadable.ts';
import { longList, shaped, shown } from './json-shape.ts';

const reportSchema = z.object({
  Issues: longList.nullable(),
  Report: z.object({ Error: z.string().optional() }).nullish(),
});
const issueSchema = z.object({
  FromLinter: z.string(),
  Text: z.string().optional(),
  Severity: z.string().optional(),
  Pos: shown(z.object({ Filename: z.string(), Line: z.number() })),
});

/** An issue has no severity unless the settings or its linter give it one, and then it is an error. */
export async function readGolangci(document: unknown): Promise<Findings> {
  const { Issues, Report } = shaped(reportSchema, document, 'golangci-lint');
  if (Report?.Error) throw new Unreadable(`says its tool failed (${shortLine(Report.Error)})`);
  const found = noProblems();
  await forEachPaced(Issues ?? [], (entry) => {
    const { FromLinter, Text, Severity, Pos } = shaped(issueSchema, entry, 'golangci-lint');
    addBySeverity(found, Severity, { file: Pos?.Filename, line: Pos?.Line, message: Text, rule: FromLinter });
  });
  return found;
}
