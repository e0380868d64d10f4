import * as z from 'zod';
import { forEachPaced } from '../../pace.ts';
import { isObject } from '../../project/json-file.ts';
import { addProblem, type Findings, noProblems } from '../findings.ts';
import { foreign } from '../unreadable.ts';
import { shaped } from './json-shape.ts';

const fileResult = z.object({
  filePath: z.string(),
  messages: z.array(
    z.object({
      severity: z.number(),
      fatal: z.boolean().optional(),
      message: z.string().optional(),
      line: z.number().nullish(),
      ruleId: z.string().nullish(),
    }),
  ),
});

export async function readEslint(results: unknown[]): Promise<Findings> {
  if (results.length > 0 && !(isObject(results[0]) && 'filePath' in results[0])) {
    throw foreign('its JSON is a list of something other than ESLint results');
  }
  const found = noProblems();
  await forEachPaced(results, (result) => {
    const { filePath, messages } = shaped(fileResult, result, 'ESLint');
    for (const { severity, fatal, message, line, ruleId } of messages) {
      const problem = { file: filePath, line, message, rule: ruleId };
      if (fatal || severity >= 2) addProblem(found.errors, problem);
      else if (severity === 1) addProblem(found.warnings, problem);
    }
  });
  return found;
}
