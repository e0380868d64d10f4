// Kinds of node, across all the grammars.
import type { Node } from './parser.ts';

const COMMENT = /comment$|^(hash_bang_line|shebang\w*|line_continuation|groovy_doc)$/;
const STRING =
  /string|^(heredoc\w*|nowdoc|regex|char\w*|rune_literal|\w+_symbol|subshell|shell_command\w*|quoted_identifier)$/;
const INTERPOLATION =
  /^(interpolation|template_substitution|interpolated_expression|interpolated_identifier|variable_name)$/;
const NUMBER = /^(number|integer|float)$/;
const NAME =
  /^((simple_|type_|interpolated_)?identifier|constant|name|variable_name|(instance|global)_variable|implicit_parameter|self|this)$/;
const SHORTHAND = /^shorthand_property_identifier/;
const FUNCTION = /function|method|^(func_literal|lambda|lambda_expression|closure_expression)$/;
/** Nodes of JavaScript and Python whose brackets are optional. */
const BRACKETED = /^(parenthesized_(expression|type)|formal_parameters|tuple|tuple_pattern|with_clause)$/;
/** Nodes of JavaScript and Python that those brackets can regroup. */
const GROUPED =
  /^((binary|unary|ternary|conditional|await|(augmented_)?assignment|sequence|yield|update|new|named|function)_expression|\w+_operator|await|yield|lambda|arrow_function|(intersection|function|conditional)_type|tuple|tuple_pattern|expression_list|pattern_list)$/;
/** Nodes of the other languages that hold whole expressions, around which brackets mean nothing. */
const WHOLE_VALUE = /^(arguments?|argument_list|value_argument|let_declaration|variable_declarator|return_statement)$/;
/** Brackets, separators and keywords that stand between the statements of a block. */
const BETWEEN_STATEMENTS = /^([{}()[\],:]|\s*|then|do|end|else|array|%[wi].)$/;

const describe = ({ type, isNamed }: Node) => ({
  isNamed,
  isComment: COMMENT.test(type),
  isString: STRING.test(type),
  isInterpolation: INTERPOLATION.test(type),
  isNumber: NUMBER.test(type),
  isName: NAME.test(type),
  isShorthand: SHORTHAND.test(type),
  isFunction: FUNCTION.test(type),
  isBracketed: BRACKETED.test(type),
  isGrouped: GROUPED.test(type),
  isWholeValue: WHOLE_VALUE.test(type),
  isBetweenStatements: !isNamed && BETWEEN_STATEMENTS.test(type),
});

type Kind = ReturnType<typeof describe>;

const kinds = new Map<Node['tree']['language'], Kind[]>();

/** Worked out once for each kind of each grammar, since every node of a file is asked. */
export function kindOf(node: Node): Kind {
  const { language } = node.tree;
  const known = kinds.get(language) ?? [];
  const kind = known[node.typeId];
  if (kind) return kind;
  kinds.set(language, known);
  known[node.typeId] = describe(node);
  return kindOf(node);
}
