import type { Node, SourceFile } from '../syntax/parser.ts';
import { readStatements } from '../syntax/read.ts';
import { codeOf, isList, isToken, type Part, type Statement, tokensOf } from '../syntax/statement.ts';
import type { Section } from './types.ts';

// Settings that are written as code.

const OBJECTS = '(object) @object';
const VITE_TEST_KEY = `
((pair key: (_) @_key value: (_) @value) (#match? @_key "^['\\"]?test['\\"]?$") (#not-match? @value "^/"))
((shorthand_property_identifier) @value (#eq? @value "test"))`;
const GRADLE_UNRELATED = /^(dependencies|libraryDependencies|plugins|repositories|import|buildscript)$/;
const GRADLE_TASKS = /^(tasks|ignoreFailures|enabled|onlyIf|excludedTaskNames)$/;
const GRADLE_CHECKS =
  /\btest|Test|jacoco|kover|\bcheck|ignoreFailures|detekt|spotbugs|\bpmd|excludedTask|enabled = false|onlyIf/;

const codeOfText = (file: SourceFile, text: string) =>
  file.withFragment(text, (fragment) =>
    readStatements(fragment)
      .map(({ parts }) => codeOf(parts))
      .join('\n'),
  );

/** A whole file of code. JavaScript's object literals are kept as data, so that a stricter setting can be told. */
export function codeAsData(file: SourceFile): unknown {
  if (file.language !== 'javascript') return codeOfText(file, file.text);
  const objects: unknown[] = [];
  let [code, at] = ['', 0];
  for (const { node } of file.captures(OBJECTS)) {
    if (node.startIndex < at) continue;
    objects.push(dataOf(file, node));
    code += `${file.text.slice(at, node.startIndex)}{}`;
    at = node.endIndex;
  }
  return { code: codeOfText(file, code + file.text.slice(at)), ...objects };
}

function dataOf(file: SourceFile, node: Node): unknown {
  const items = (node.namedChildren as Node[]).filter(({ type }) => type !== 'comment');
  if (node.type === 'array') return items.map((item) => dataOf(file, item));
  if (node.type === 'string') return node.text.slice(1, -1);
  if (node.type === 'true' || node.type === 'false') return node.type === 'true';
  if (node.type === 'number') return Number(node.text.replaceAll('_', ''));
  if (node.type !== 'object') return `code ${codeOfText(file, `(${node.text})`)}`;
  // A spread or a method can undo the keys before it, so each key is filed under the number of those that follow it.
  const isPair = (item: Node) => item.type === 'pair';
  return Object.fromEntries(
    items.map((item, at) => {
      const later = '…'.repeat(items.slice(at + 1).filter((each) => !isPair(each)).length);
      const [key, value] = [item.childForFieldName('key'), item.childForFieldName('value')];
      return isPair(item) && key && value
        ? [later + key.text.replace(/^['"]|['"]$/g, ''), dataOf(file, value)]
        : [`${later}…`, codeOfText(file, `({${item.text}})`)];
    }),
  );
}

export function viteSections(file: SourceFile): Section[] {
  // Settings that are built elsewhere in the file make all of it count.
  return file
    .captures(VITE_TEST_KEY)
    .map(({ node }) => ['test', node.type === 'object' ? dataOf(file, node) : codeAsData(file)]);
}

export const gradleSections = (file: SourceFile): Section[] => blocksOfChecks(readStatements(file));

/** The statements that name a check. Of a block that names none in its head, only such statements inside it count. */
function blocksOfChecks(statements: Statement[], around = ''): Section[] {
  return statements.flatMap((statement): Section[] => {
    const head = statement.parts.filter(isToken);
    const first = head[0]?.text ?? '';
    if (isUnrelated(statement)) return [];
    if (GRADLE_CHECKS.test(head.map(({ text }) => text).join(' ')))
      return [[`the ${first} block`, around + codeOf(withoutUnrelated(statement))]];
    return statement.parts.filter(isList).flatMap(({ items }) => blocksOfChecks(items, around + codeOf(head)));
  });
}

/** A block such as `dependencies`, unless it is used to hide a change to a task. */
function isUnrelated({ parts, hasError }: Statement): boolean {
  const words = tokensOf(parts).map(({ text }) => text);
  return !hasError && GRADLE_UNRELATED.test(words[0] ?? '') && !words.some((word) => GRADLE_TASKS.test(word));
}

/** A source set or a suite of tests has dependencies of its own, which are as free as the project's. */
const withoutUnrelated = ({ parts }: Statement): Part[] =>
  parts.map((part) => {
    if (!isList(part)) return part;
    const items = part.items.filter((item) => !isUnrelated(item));
    return { ...part, items: items.map((item) => ({ ...item, parts: withoutUnrelated(item) })) };
  });
