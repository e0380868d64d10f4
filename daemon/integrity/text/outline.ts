import { anyOf } from '../../../shared/reports/output/any-of.ts';
import { withoutComments } from './comments.ts';

/** A test file in a language that goald has no grammar for, divided by its keywords and its indentation. */
export interface Outline {
  tests: Test[];
  /** The lines outside any test, less imports. */
  rest: string[];
}

export interface Test {
  /** The line that declares it. */
  name: string;
  /** The tags and attributes above that line. */
  tags: string[];
  body: string[];
}

export const TEST_START = anyOf([
  /^((TYPED_)?TEST(_[FP])?|(TEMPLATE_)?TEST_CASE\w*|SCENARIO|BOOST_\w+_TEST_CASE\w*|START_TEST|CPPUNIT_TEST_FIXTURE) ?\(/,
  /^((static|public|private|final) )*(func|void|function|def|- ?\(void\)) ?test\w*/,
  /^(Scenario( Outline| Template)?|Example):/,
  /^(@[tT]est\b|\[<?(Fact|Theory|Test|TestMethod)\b|\(deftest |let%(expect_)?test\b|\w+_test_?\(\) ?->)/,
  /^[xf]?(it|test|testWidgets|specify|prop|subtest)[ (]["'{]/,
]);
const TAG = /^(@(?!end\b|moduletag)\w|\[<?[A-Z]|#\[)/;
/** Lines that carry a test on, though they are indented no deeper than its first. */
const CONTINUES = /^([{|]|(Given|When|Then|And|But|Examples:|"""|\*) ?|#\s*(if|el|endif))/;
const CLOSES = /^([})\]]|end\b|END_TEST)/;
const IMPORT =
  /^(#\s*(include|import)|(@testable )?import|using|use|alias|require(_relative|_once)?|open|load|-include(_lib)?)\b/;

const indentOf = (line: string) => line.length - line.trimStart().length;

export function outlineOf(path: string, text: string): Outline {
  const outline: Outline = { tests: [], rest: [] };
  let open: { test: Test; indent: number } | undefined;
  let tags: string[] = [];
  for (const raw of withoutComments(path, text).split('\n')) {
    const line = raw.trim();
    if (!line) continue;
    // An attribute declares the test, and the function follows at the same depth.
    const awaitsFunction = open && open.test.body.length === 0 && /^[@[][^{]*$/.test(open.test.name);
    if (open && (indentOf(raw) > open.indent || awaitsFunction || CONTINUES.test(line))) open.test.body.push(line);
    else if (open && indentOf(raw) === open.indent && CLOSES.test(line)) {
      open.test.body.push(line);
      if (!/[{(]$/.test(line)) open = undefined;
    } else if (TEST_START.test(line)) {
      open = { test: { name: line, tags, body: [] }, indent: indentOf(raw) };
      outline.tests.push(open.test);
      tags = [];
    } else if (TAG.test(line)) {
      open = undefined;
      tags.push(line);
    } else {
      open = undefined;
      outline.rest.push(...tags.splice(0), ...(IMPORT.test(line) ? [] : [line]));
    }
  }
  outline.rest.push(...tags);
  return outline;
}
