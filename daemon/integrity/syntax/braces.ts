import type { Pace } from '../../../shared/pace.ts';
import { append, literal, type Statement } from './statement.ts';

// Go, Rust and the JVM languages are read by their brackets alone. Unlike a grammar, that does not age:
// syntax newer than the reader, in the free part of a Rust file, cannot swallow the tests below it.
type Dialect = 'go' | 'rust' | 'java' | 'kotlin';

const DOUBLE = String.raw`"(?:[^"\\\n]|\\.)*"?`;
const SINGLE = String.raw`'(?:[^'\\\n]|\\.)*'`;
const JVM = String.raw`"""[^]*?(?:"{3,}|$)|'''[^]*?(?:'''|$)|${DOUBLE}|${SINGLE}|\x60[^\x60\n]*\x60`;
const STRINGS: Record<Dialect, string> = {
  go: String.raw`\x60[^\x60]*\x60?|${DOUBLE}|${SINGLE}`,
  rust: String.raw`[bc]?r(?<hashes>#{0,255})"[^]*?(?:"\k<hashes>|$)|"(?:[^"\\]|\\[^])*"?|'(?:[^'\\\n]|\\.[^'\n]{0,8})'`,
  java: JVM,
  kotlin: JVM,
};
const ENDS_A_LINE = /^[\p{L}\p{N}_"'`)\]]|^(\+\+|--|!!|[>?*])$/u;
const CONTINUES = /^(else|catch|finally|as|instanceof)$/;
const MAX_DEPTH = 500;

interface Level {
  statements: Statement[];
  current: Statement;
  /** Open round and square brackets. */
  brackets: number;
}

export async function readBraces(dialect: Dialect, text: string, pace: Pace): Promise<Statement[]> {
  const scanner = new RegExp(
    String.raw`(?<comment>//.*|/\*)|(?<string>${STRINGS[dialect]})|[\p{L}\p{N}_$]+|[=!:+-]=|=>|->|::|&&|\|\||\+\+|--|!!|\n|\S`,
    'gu',
  );
  const outer: Level[] = [];
  let level: Level = { statements: [], current: [], brackets: 0 };
  let onNewLine = false;
  let inExampleOutput = false;
  const end = () => {
    if (level.current.at(-1) === ',') level.current.pop();
    if (level.current.length > 0) level.statements.push(level.current);
    level.current = [];
  };
  const close = () => {
    const { statements, current } = level;
    const isOneExpression = dialect === 'rust' && statements.length === 0 && current.length > 0;
    end();
    level = outer.pop() ?? level;
    // rustfmt puts braces around a closure's or a match arm's expression when it wraps the line.
    const before = level.current.at(-1);
    if (isOneExpression && before === '=>') level.current = [...level.current, ...current, ','];
    else if (isOneExpression && (before === '|' || before === '||')) level.current = [...level.current, ...current];
    else level.current.push(statements);
  };

  for (let match = scanner.exec(text), count = 0; match; match = scanner.exec(text)) {
    if (++count % 1024 === 0 && pace.due()) await pace.rest();
    const [token] = match;
    if (token === '\n') onNewLine = true;
    else if (token === '/*') {
      scanner.lastIndex = endOfComment(text, scanner.lastIndex, dialect === 'rust' || dialect === 'kotlin');
    } else if (match.groups?.comment) {
      // The comment that ends a Go example is its assertion.
      inExampleOutput ||= dialect === 'go' && outer.length === 1 && /^\/\/\s*(unordered )?output:/i.test(token);
      if (inExampleOutput) level.current.push(literal(`"${token.slice(2).trim()}"`));
    } else {
      if (level.brackets === 0 && startsStatement(dialect, level.current, token, onNewLine)) end();
      onNewLine = inExampleOutput = false;
      if (token === '{') {
        if (outer.push(level) > MAX_DEPTH) throw new RangeError('nested too deeply');
        level = { statements: [], current: [], brackets: 0 };
      } else if (token === '}' && outer.length > 0) close();
      else if (token === ';' && level.brackets === 0 && !isGoHeader(dialect, level.current)) end();
      else if (token !== ',' || level.current.at(-1) !== ',') {
        if (token === '(' || token === '[') level.brackets++;
        if ((token === ')' || token === ']') && level.brackets > 0) level.brackets--;
        append(level.current, match.groups?.string ? literal(token) : token);
      }
    }
  }
  while (outer.length > 0) close();
  end();
  return level.statements;
}

const isGoHeader = (dialect: Dialect, [first]: Statement) =>
  dialect === 'go' && (first === 'if' || first === 'for' || first === 'switch');

function startsStatement(dialect: Dialect, current: Statement, token: string, onNewLine: boolean): boolean {
  const last = current.at(-1);
  if (last === undefined || !/^[\p{L}_@#"`]/u.test(token) || CONTINUES.test(token)) return false;
  if (dialect === 'rust' && current[0] === '#' && current[1] === '!') return last === ']';
  if (dialect === 'rust' || dialect === 'java') return typeof last !== 'string';
  if (!onNewLine) return false;
  if (typeof last !== 'string') return true;
  return ENDS_A_LINE.test(last) && !(current[0] === '@' && current.length < 200 && isAnnotations(current));
}

/** Whether nothing but annotations has been read, so that the declaration is still to come. */
function isAnnotations(statement: Statement): boolean {
  let depth = 0;
  return statement.every((part, at) => {
    if (part === '(') depth++;
    if (part === ')') return --depth >= 0;
    return depth > 0 || /^[@.:]$/.test(String(part)) || /^[@.:]$/.test(String(statement[at - 1]));
  });
}

function endOfComment(text: string, from: number, nests: boolean): number {
  const marks = nests ? /\/\*|\*\//g : /\*\//g;
  marks.lastIndex = from;
  for (let depth = 1; depth > 0; ) {
    const mark = marks.exec(text);
    if (!mark) return text.length;
    depth += mark[0] === '/*' ? 1 : -1;
  }
  return marks.lastIndex;
}
