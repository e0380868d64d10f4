import * as z from 'zod';
import { forEachPaced } from '../../pace.ts';
import type { Findings } from '../findings.ts';
import { nameOf } from '../names/reading.ts';
import type { Cause } from '../report.ts';
import { addRunFailure, addTest, noTestCases, WHOLE_RUN } from '../test-cases.ts';
import { longList, shaped, shown } from './json-shape.ts';

const reportSchema = z.object({
  examples: longList,
  messages: shown(z.array(z.string())),
  summary: z.object({ errors_outside_of_examples_count: z.number().default(0) }),
});
const exampleSchema = z.object({
  full_description: z.string(),
  status: z.enum(['passed', 'failed', 'pending']),
  file_path: shown(z.string()),
  exception: shown(z.object({ class: z.string(), message: z.string() })),
});

const ERROR_OUTSIDE = /^\s*An error occurred (?:while loading (?:\.\/)?(.+)\.$|in (.+)\.$)/m;

function causeOfException(type = ''): Cause {
  if (type.startsWith('RSpec::')) return 'assertion';
  return type === 'LoadError' ? 'load' : 'error';
}

/** `rspec --format json` */
export async function readRspec(document: unknown): Promise<Findings> {
  const { examples, messages = [], summary } = shaped(reportSchema, document, 'RSpec');
  const found = noTestCases();
  await forEachPaced(examples, (entry) => {
    const { full_description, status, file_path, exception } = shaped(exampleSchema, entry, 'RSpec');
    addTest(found, status === 'pending' ? 'skipped' : status, () => ({
      name: nameOf(file_path?.replace(/^\.\//, ''), full_description.trim()),
      message: exception?.message,
      cause: causeOfException(exception?.class),
    }));
  });
  if (summary.errors_outside_of_examples_count === 0) return found;
  const errors = messages.filter((message) => ERROR_OUTSIDE.test(message));
  for (const message of errors.length > 0 ? errors : [messages.join('\n')]) {
    const [heading = '', file, hook = WHOLE_RUN] = ERROR_OUTSIDE.exec(message) ?? [];
    addRunFailure(found, { name: file ?? hook, message: message.replace(heading, ''), cause: file ? 'load' : 'error' });
  }
  return found;
}
