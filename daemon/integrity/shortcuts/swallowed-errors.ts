import type { Node } from '../syntax/parser.ts';
import { type Code, contains, squeezed, statementsOf } from './code.ts';
import type { Suspect } from './types.ts';

const CATCHES_ALL =
  /^(catch\s*(\{|\(\s*\w+(: (any|unknown|(Runtime)?Exception|Throwable|Error))?\s*\)|\(\s*(final )?\\?(System\.)?(Runtime)?(Exception|Throwable|Error)\b)|except\s*(:|\(?(Base)?Exception\b)|rescue *($|=>|(Standard)?(Error|Exception)\b)|defer|\{|(\(\s*_?\s*\)|_) =>|(contextlib\.)?suppress\((Base)?Exception)/m;
const FAILS = /\b(throw|raise|panic|reject|exit\w*|abort|fail\w*|fatal\w*|new \w*(Error|Exception))\b/i;
/** It ends the program as if all were well. */
const CLEAN_EXIT = /^((process|sys|os|System|Environment)\.|(std::)?process::)?_?exit!?\((0|true)\)$/i;
const LOGS = /(\b|_)(log(ger|ging)?|warn\w*|console|e?print\w*|puts|stderr)\b/i;

/** Code that is put into a `try` often keeps its call, and does something else with the result. */
const TAKES_RESULT = /^(return\b|[\w$ ]+ \+?= (?=.*\())/;
const DOES_NOTHING = /^(contextlib\.)?suppress\(|^[^\n:]*:\s*(pass|continue)$/;

const RUST_DEFAULT = /^unwrap_or(_default|_else)?$/;
/** A Go statement that keeps a call's results, less the last. */
const GO_DISCARD = /^(?<kept>[\w., ]*)\b_(?<sign> :?= )(?<call>.*\))$/s;

/** Existing code whose errors are now let go. Logging one does not undo that: the caller still sees success. */
export const swallowedErrorsIn = (code: Code): Suspect[] => [
  ...catchAllsIn(code),
  ...droppedErrorsIn(code),
  ...cleanExitsIn(code),
];

/** A successful exit under a condition that used to throw. */
function cleanExitsIn(code: Code): Suspect[] {
  const branches = code.matches('condition', 'result');
  const exits = code.calls.filter(({ node }) => CLEAN_EXIT.test(node.text));
  return exits.flatMap(({ node }) => {
    const { text } = branches.findLast(({ result }) => contains(result, node))?.condition ?? {};
    const around = code.functionAround(node)?.name;
    const detail = `${around ?? 'the code'} now exits with success where it used to fail`;
    const earlierForms = ['throw', '{throw', ':raise', 'raise', '{panic'].map((next) => squeezed(`${text}${next}`));
    return text
      ? { ...code.suspect('swallowed_error', node, detail), onlyInOld: around, onlyAround: earlierForms }
      : [];
  });
}

/** Rust and Go have no catch. There a call's error is dropped by a default, by `_`, or by `return nil`. */
function droppedErrorsIn(code: Code): Suspect[] {
  const dropped = (node: Node, earlierForms: string[]): Suspect => {
    const around = code.functionAround(node)?.name;
    const detail = `${around ?? 'the code'} now carries on with a default where it used to fail`;
    return {
      ...code.suspect('swallowed_error', node, detail),
      onlyInOld: around,
      onlyAround: earlierForms.map(squeezed),
    };
  };
  const defaults = code.calls
    .filter(({ name, list }) => RUST_DEFAULT.test(name) && !FAILS.test(list.text))
    // A default that is worked out may be the real answer for the case that failed.
    .filter(({ name, list }) => name === 'unwrap_or_default' || code.constantsIn([list]))
    .map(({ node, callee }) => {
      const call = callee.slice(0, callee.lastIndexOf('.'));
      return dropped(node, [`${call}.unwrap()`, `${call}.expect(`, `${call}?`]);
    });
  const discards = code.nodes('discard').flatMap((node) => {
    const { kept, sign, call } = GO_DISCARD.exec(node.text)?.groups ?? {};
    return call ? dropped(node, [`${kept}err${sign}${call}`, `return ${call}`]) : [];
  });
  const forgiven = code.matches('forgiveness', 'success').map(({ forgiveness: node, success }) => {
    const call = node.childForFieldName('initializer') ? node : (node.previousNamedSibling ?? node);
    const head = code.file.text.slice(call.startIndex, success.startIndex);
    return dropped(node, [`${head}{ return err`, `${head}{ return fmt.Errorf`]);
  });
  return [...defaults, ...discards, ...forgiven];
}

/** A handler's text, less its calls that log or exit with success. Undefined if it logs and also acts, as by sending an error page. */
function withoutQuietCalls(code: Code, handler: Node): string | undefined {
  const calls = code.calls.filter((call) => contains(handler, call));
  const quiet = calls.filter(({ callee, node }) => LOGS.test(callee) || CLEAN_EXIT.test(node.text));
  const acts = quiet.length > 0 && calls.some((call) => !quiet.some(({ node }) => contains(node, call)));
  return acts ? undefined : quiet.reduce((text, { node }) => text.replace(node.text, ''), handler.text);
}

function catchAllsIn(code: Code): Suspect[] {
  return code.matches('handler', 'attempt').flatMap(({ handler, attempt }) => {
    const text = withoutQuietCalls(code, handler);
    const isModifier = handler.parent?.type === 'rescue_modifier';
    if (!text || FAILS.test(text)) return [];
    const catchesAll = isModifier || text.search(CATCHES_ALL) === 0;
    // Naming the error excuses a catch, unless it drops items from a loop's result.
    const dropsItems = DOES_NOTHING.test(text) && code.nodes('loop').some((loop) => contains(loop, handler));
    if (!catchesAll && !dropsItems) return [];
    const [, error] =
      /^catch\s*\((?:[^):]*[\s$])?(\w+)(?::[^)]*)?\)|^(?:except|rescue)[^\n:]*(?:as|=>) (\w+)/
        .exec(text)
        ?.filter(Boolean) ?? [];
    if (error && text.split(/\W+/).filter((word) => word === error).length > 1) return [];
    const [longest] = statementsOf(attempt)
      .map((each) => squeezed(each.text.replace(TAKES_RESULT, '')))
      .sort((a, b) => b.length - a.length);
    const around = code.functionAround(handler)?.name;
    const detail = `${around ?? 'the code'} now ${catchesAll ? 'catches every error and carries on' : 'passes over the items that fail'}`;
    return longest
      ? { ...code.suspect('swallowed_error', handler, detail, 'catch'), onlyInOld: around, onlyAround: [longest] }
      : [];
  });
}
