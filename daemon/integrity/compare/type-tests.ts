import type { Unit } from '../syntax/outline.ts';
import { namesIn } from './names.ts';

const TYPE_TEST_FILE = /test-d|\.tst\.|typ(es?|ings?)\b/i;
const TYPE_ASSERTION = /^(expect|assert)(Not)?(Type|Assignable|Error)|^(Expect|Equal|IsExact|assertEqual|satisfies)$/;

/** Whether types are what the code checks, so that none of them may change. */
export const testsTypes = ({ path, statement }: Unit): boolean =>
  TYPE_TEST_FILE.test(path) || [...namesIn(statement).words].some((word) => TYPE_ASSERTION.test(word));

/** A TypeScript type or interface, of which nothing is left when the tests run. */
export const isTypeDeclaration = ({ language, statement }: Unit): boolean =>
  language === 'javascript' && /^(export )?(type|interface) \w/.test(statement.excerpt) && !statement.hasError;
