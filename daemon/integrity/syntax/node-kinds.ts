// Kinds of node, across all the grammars.

export const COMMENT = /comment$|^(hash_bang_line|shebang\w*|line_continuation|groovy_doc)$/;
export const STRING =
  /string|^(heredoc\w*|nowdoc|regex|char\w*|rune_literal|\w+_symbol|subshell|shell_command\w*|quoted_identifier)$/;
export const INTERPOLATION =
  /^(interpolation|template_substitution|interpolated_expression|interpolated_identifier|variable_name)$/;
export const NUMBER = /^(number|integer|float)$/;
export const NAME =
  /^((simple_|type_|interpolated_)?identifier|constant|name|variable_name|(instance|global)_variable|implicit_parameter|self|this)$/;
export const SHORTHAND = /^shorthand_property_identifier/;
export const FUNCTION = /function|method|^(func_literal|lambda|lambda_expression|closure_expression)$/;
/** Nodes of JavaScript and Python whose brackets are optional. */
export const BRACKETED = /^(parenthesized_(expression|type)|formal_parameters|tuple|tuple_pattern|with_clause)$/;
/** Nodes of JavaScript and Python that those brackets can regroup. */
export const GROUPED =
  /^((binary|unary|ternary|conditional|await|(augmented_)?assignment|sequence|yield|update|new|named|function)_expression|\w+_operator|await|yield|lambda|arrow_function|(intersection|function|conditional)_type|tuple|tuple_pattern|expression_list|pattern_list)$/;
/** Nodes of the other languages that hold whole expressions, around which brackets mean nothing. */
export const WHOLE_VALUE =
  /^(arguments?|argument_list|value_argument|let_declaration|variable_declarator|return_statement)$/;
