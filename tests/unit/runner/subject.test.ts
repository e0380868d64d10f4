import { expect, test } from 'vitest';
import { commitMessageOf } from '../../../shared/runs/subject.ts';

const LONG = 'the export writes one row for each order, with its date, its total and its tax';

test.each([
  ['Fix the app', 'Fix the app', false],
  ['Read config.toml, e.g. Its keys.', 'Read config.toml, e.g. Its keys', false],
  ['Add UUID.IsMax. Like Max in hash.go.', 'Add UUID.IsMax', true],
  ['IsNil: Say whether it is nil.', 'IsNil: Say whether it is nil', false],
  [`CSV export: ${LONG}`, 'CSV export', true],
  [`Export: ${LONG}`, 'Export: the export writes one row for each order, with its date, its…', true],
  ['Why is it slow? Find out', 'Why is it slow?', true],
  ['.', '.', false],
])('the commit of "%s"', (statement, subject, hasBody) => {
  expect(commitMessageOf(statement)).toBe(hasBody ? `${subject}\n\n${statement}` : subject);
});
