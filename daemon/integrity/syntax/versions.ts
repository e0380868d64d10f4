import type { Node, SourceFile } from './parser.ts';
import { Reader, readStatements } from './read.ts';
import { isList, type Statement, withNested } from './statement.ts';

/** Whether a list holds cases is decided later, for each version by itself. */
const hasLists = (statement: Statement) =>
  withNested(statement).some(({ parts }) => parts.some((part) => isList(part) && part.kind === 'list'));

/**
 * Reads two versions of a file. Most tests of a changed file are as they were, and each of those is read once:
 * both versions then hold the present one's statement, lines and all.
 */
export function readVersions(before: SourceFile, after: SourceFile): [before: Statement[], after: Statement[]] {
  const ofAfter = new Reader(after);
  const present = ofAfter.statementsIn(after.root);
  const ofBefore = new Reader(before, 1, unchangedTests(ofAfter.tests, before));
  const earlier = ofBefore.statementsIn(before.root);
  return [ofBefore.hasPlacedAll ? earlier : readStatements(before), present];
}

/** For each test that the earlier version has letter for letter and in the same order: its node there. */
function unchangedTests(tests: Map<Node, Statement>, { text, root }: SourceFile): Map<Node, Statement> {
  const unchanged = new Map<Node, Statement>();
  let [outerEnd, from] = [0, 0];
  for (const [node, statement] of [...tests].sort(([a], [b]) => a.startIndex - b.startIndex)) {
    if (node.startIndex < outerEnd) continue;
    outerEnd = node.endIndex;
    const source = node.text;
    const start = statement.hasError || hasLists(statement) ? -1 : text.indexOf(source, from);
    const old = start >= 0 && nodeAt(root, start, start + source.length, node.typeId);
    if (!old || old.hasError || old.startPosition.column !== node.startPosition.column) continue;
    unchanged.set(old, statement);
    from = old.endIndex;
  }
  return unchanged;
}

/** The node of this kind that spans exactly these characters. */
function nodeAt(root: Node, start: number, end: number, typeId: number): Node | undefined {
  let node = root.descendantForIndex(start, end);
  while (node?.startIndex === start && node.endIndex === end) {
    if (node.typeId === typeId) return node;
    node = node.parent;
  }
  return undefined;
}
