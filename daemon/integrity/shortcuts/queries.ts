import type { Grammar } from '../syntax/languages.ts';

// The rules know these captures and no grammar:
//   @string @number @comment
//   @function with @name and @body    @type: the name of a class
//   @condition with @result           an `if` or a ternary
//   @arm with @pattern                a case of a switch or match, whose result follows the pattern
//   @row                              a key and its value, or a list that may hold them
//   @operation                        two operands and an operator
//   @call with @arguments             all before the arguments is the callee
//   @variable with @value
//   @handler with @attempt            a catch clause, and the code that it guards
//   @loop                             a Python `for`
//   @discard                          a Go statement that throws its last value away
//   @forgiveness with @success        a Go `if` that answers an error with `return nil`
//   @import, with @module if the statement names more than the module
//   @owner with @member               a method that Ruby adds to a class, which may be defined elsewhere
//   @replaced                         a name from outside the file, which is given a new value as the file is loaded
//   @annotation, @throw, and @cast for code that overrules a type checker

const FUNCTION = '[(arrow_function body: (_) @body) (function_expression body: (_) @body)] @function';

const JAVASCRIPT = `
[(string) (template_string) (regex)] @string
(number) @number
(comment) @comment
(function_declaration name: (_) @name body: (_) @body) @function
(method_definition name: (_) @name body: (_) @body) @function
(variable_declarator name: (_) @name value: ${FUNCTION})
(pair key: (_) @name value: ${FUNCTION})
(assignment_expression left: (member_expression property: (_) @name) right: ${FUNCTION})
(class_declaration name: (_) @type)
(if_statement condition: (_) @condition consequence: (_) @result)
(ternary_expression condition: (_) @condition consequence: (_) @result)
(switch_case value: (_) @pattern) @arm
[(pair) (array)] @row
(binary_expression) @operation
(call_expression arguments: (_) @arguments) @call
(variable_declarator name: (identifier) @variable value: (_) @value)
(try_statement body: (_) @attempt handler: (_) @handler)
((call_expression function: (member_expression object: (_) @attempt property: (_) @_name) arguments: (arguments (arrow_function) @handler))
  (#eq? @_name "catch"))
(import_statement source: (_) @module) @import
(export_statement source: (_) @module) @import
((variable_declarator value: (call_expression function: (_) @_name arguments: (arguments (string) @module))) @import (#eq? @_name "require"))
(throw_statement) @throw
`;

const TYPESCRIPT = `${JAVASCRIPT}
((as_expression (predefined_type) @_type) @cast (#match? @_type "^(any|never)$"))
((as_expression (as_expression (predefined_type) @_type)) @cast (#eq? @_type "unknown"))
((type_annotation) @cast (#match? @cast "^: *any(..)?$"))
(non_null_expression) @cast
((as_expression (generic_type name: (_) @_type)) @cast (#match? @_type "^(Required|NonNullable)$"))
`;

const PYTHON = `
(string) @string
[(integer) (float)] @number
(comment) @comment
(function_definition name: (_) @name body: (_) @body) @function
(assignment left: [(identifier) @name (attribute attribute: (_) @name)] right: (lambda body: (_) @body) @function)
(class_definition name: (_) @type)
(if_statement condition: (_) @condition consequence: (_) @result)
(elif_clause condition: (_) @condition consequence: (_) @result)
(conditional_expression . (_) @result . (_) @condition)
(case_clause . (case_pattern) @pattern) @arm
[(pair) (tuple) (list)] @row
((call function: (identifier) @_name arguments: (argument_list (keyword_argument) @row)) (#eq? @_name "dict"))
(comparison_operator) @operation
(call arguments: (_) @arguments) @call
(assignment left: (identifier) @variable right: (_) @value)
(try_statement body: (_) @attempt (except_clause) @handler)
((with_statement (with_clause) @handler body: (_) @attempt) (#match? @handler "^(contextlib[.])?suppress[(]"))
(import_from_statement module_name: (_) @module) @import
(import_statement name: [(dotted_name) @module (aliased_import name: (_) @module)]) @import
(module (expression_statement (assignment left: (attribute) @replaced)))
((module (expression_statement (call function: (attribute object: (call function: (_) @_name arguments: (argument_list . (string) @replaced))))))
  (#match? @_name "(^|[.])patch$"))
(for_statement) @loop
(raise_statement) @throw
(decorator) @annotation
((type) @cast (#match? @cast "^(typing[.]|t[.])?Any$"))
((call) @cast (#match? @cast "^(typing[.]|t[.])?cast[(]"))
`;

const GO = `
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @string
[(int_literal) (float_literal)] @number
(comment) @comment
(function_declaration name: (_) @name body: (_) @body) @function
(method_declaration name: (_) @name body: (_) @body) @function
(type_spec name: (_) @type)
(if_statement condition: (_) @condition consequence: (_) @result)
(expression_case value: (_) @pattern) @arm
[(keyed_element) (literal_value)] @row
(binary_expression) @operation
(call_expression arguments: (_) @arguments) @call
(const_spec name: (_) @variable value: (_) @value)
(var_spec name: (_) @variable value: (_) @value)
(short_var_declaration left: (_) @variable right: (_) @value)
((statement_list (defer_statement) @handler . (_) @attempt) (#match? @handler "recover[(][)]"))
((statement_list (_) @attempt . (if_statement condition: (_) @_test consequence: (_) @handler))
  (#eq? @_test "err != nil") (#match? @handler "^[{]\\\\s*(//.*\\\\s*)*return .*, nil\\\\s*(//.*\\\\s*)*[}]$"))
((if_statement condition: (_) @_test consequence: (_) @success) @forgiveness
  (#eq? @_test "err != nil") (#match? @success "^[{]\\\\s*(//.*\\\\s*)*return nil\\\\s*(//.*\\\\s*)*[}]$"))
([(short_var_declaration) (assignment_statement)] @discard (#match? @discard "^([^=]*, )?_ :?= "))
((function_declaration name: (_) @_name body: (_ (statement_list (assignment_statement left: (expression_list . (identifier) @replaced) "="))))
  (#eq? @_name "init"))
(import_spec path: (_) @module) @import
((call_expression function: (identifier) @_name) @throw (#eq? @_name "panic"))
`;

const RUST = `
[(string_literal) (raw_string_literal) (char_literal)] @string
[(integer_literal) (float_literal)] @number
[(line_comment) (block_comment)] @comment
(function_item name: (_) @name body: (_) @body) @function
[(struct_item name: (_) @type) (enum_item name: (_) @type)]
(if_expression condition: (_) @condition consequence: (_) @result)
(match_arm pattern: (_) @pattern) @arm
(tuple_expression) @row
(token_tree (token_tree) @row)
[(binary_expression) (let_condition)] @operation
(call_expression arguments: (_) @arguments) @call
(macro_invocation (token_tree) @arguments) @call
(token_tree (identifier) @call . (token_tree) @arguments)
(const_item name: (_) @variable value: (_) @value)
(static_item name: (_) @variable value: (_) @value)
(let_declaration pattern: (identifier) @variable value: (_) @value)
(use_declaration) @import
[(attribute_item) (inner_attribute_item)] @annotation
((macro_invocation macro: (_) @_name) @throw (#match? @_name "^(panic|todo|unimplemented)$"))
`;

const JAVA = `
[(string_literal) (character_literal)] @string
[(decimal_integer_literal) (hex_integer_literal) (decimal_floating_point_literal)] @number
[(line_comment) (block_comment)] @comment
(method_declaration name: (_) @name body: (_) @body) @function
(class_declaration name: (_) @type)
(if_statement condition: (_) @condition consequence: (_) @result)
(ternary_expression condition: (_) @condition consequence: (_) @result)
(switch_block (_ . (switch_label) @pattern) @arm)
(array_initializer) @row
(binary_expression) @operation
(method_invocation arguments: (_) @arguments) @call
(variable_declarator name: (_) @variable value: (_) @value)
(try_statement body: (_) @attempt (catch_clause) @handler)
(import_declaration) @import
[(annotation) (marker_annotation)] @annotation
(throw_statement) @throw
`;

const KOTLIN = `
[(string_literal) (character_literal)] @string
[(integer_literal) (real_literal)] @number
[(line_comment) (multiline_comment)] @comment
(function_declaration (simple_identifier) @name (function_body) @body) @function
(class_declaration (type_identifier) @type)
(if_expression . (_) @condition . (control_structure_body) @result)
(when_entry . (when_condition) @pattern) @arm
(infix_expression) @row
(equality_expression) @operation
(call_expression (call_suffix) @arguments) @call
(property_declaration (variable_declaration (simple_identifier) @variable) . (_) @value)
(try_expression (statements) @attempt (catch_block) @handler)
(import_header) @import
[(annotation) (file_annotation)] @annotation
((jump_expression) @throw (#match? @throw "^throw"))
((call_expression) @throw (#match? @throw "^TODO[(]"))
`;

const SCALA = `
[(string) (character_literal)] @string
[(integer_literal) (floating_point_literal)] @number
[(comment) (block_comment)] @comment
(function_definition name: (_) @name body: (_) @body) @function
[(class_definition name: (_) @type) (object_definition name: (_) @type)]
(if_expression condition: (_) @condition consequence: (_) @result)
(case_clause pattern: (_) @pattern) @arm
(tuple_expression) @row
((infix_expression operator: (_) @_name) @row (#eq? @_name "->"))
(infix_expression) @operation
(call_expression arguments: (_) @arguments) @call
(val_definition pattern: (identifier) @variable value: (_) @value)
(import_declaration) @import
(annotation) @annotation
(throw_expression) @throw
((operator_identifier) @throw (#eq? @throw "???"))
`;

const GROOVY = `
(string) @string
(number_literal) @number
(comment) @comment
(annotation) @annotation
`;

const RUBY = `
[(string) (regex) (simple_symbol) (bare_string)] @string
[(integer) (float)] @number
(comment) @comment
(method name: (_) @name body: (_) @body) @function
(singleton_method name: (_) @name body: (_) @body) @function
[(class name: (_) @type) (module name: (_) @type)]
((program (call receiver: (constant) @owner method: (_) @_name arguments: (argument_list . (simple_symbol) @member)))
  (#eq? @_name "define_singleton_method"))
(singleton_method object: (constant) @owner name: (_) @member)
([(class name: (_) @owner body: (_ (_ name: (_) @member))) (module name: (_) @owner body: (_ (_ name: (_) @member)))] (#match? @member "^[^A-Z]"))
(if condition: (_) @condition consequence: (_) @result)
(elsif condition: (_) @condition consequence: (_) @result)
(conditional condition: (_) @condition consequence: (_) @result)
(if_modifier body: (_) @result condition: (_) @condition)
(unless_modifier body: (_) @result condition: (_) @condition)
[(when . (pattern) @pattern) (in_clause pattern: (_) @pattern)] @arm
[(pair) (array)] @row
(binary) @operation
(call arguments: (_) @arguments) @call
(assignment left: [(identifier) (constant)] @variable right: (_) @value)
(_ (_) @attempt . (rescue) @handler)
(rescue_modifier body: (_) @attempt handler: (_) @handler)
((call method: (_) @_name arguments: (argument_list (string) @module)) @import (#match? @_name "^require(_relative)?$"))
((call method: (_) @_name) @throw (#match? @_name "^(raise|fail)$"))
`;

const PHP = `
[(string) (encapsed_string)] @string
[(integer) (float)] @number
(comment) @comment
(function_definition name: (_) @name body: (_) @body) @function
(method_declaration name: (_) @name body: (_) @body) @function
(class_declaration name: (_) @type)
(if_statement condition: (_) @condition body: (_) @result)
(else_if_clause condition: (_) @condition body: (_) @result)
(conditional_expression condition: (_) @condition body: (_) @result)
[(case_statement value: (_) @pattern) (match_conditional_expression conditional_expressions: (_) @pattern)] @arm
[(array_element_initializer) (array_creation_expression)] @row
(binary_expression) @operation
[(function_call_expression arguments: (_) @arguments) (member_call_expression arguments: (_) @arguments)
 (scoped_call_expression arguments: (_) @arguments)] @call
(assignment_expression left: (variable_name) @variable right: (_) @value)
(const_element . (name) @variable (_) @value)
(try_statement body: (_) @attempt (catch_clause) @handler)
[(namespace_use_declaration) (require_expression) (require_once_expression) (include_expression)] @import
(throw_expression) @throw
`;

const CSHARP = `
[(string_literal) (verbatim_string_literal) (character_literal)] @string
[(integer_literal) (real_literal)] @number
[(comment) (preproc_pragma)] @comment
(method_declaration name: (_) @name body: (_) @body) @function
(class_declaration name: (_) @type)
(if_statement condition: (_) @condition consequence: (_) @result)
(conditional_expression condition: (_) @condition consequence: (_) @result)
[(switch_section . (_) @pattern) (switch_expression_arm . (_) @pattern)] @arm
[(initializer_expression) (tuple_expression)] @row
(initializer_expression (assignment_expression) @row)
[(binary_expression) (is_pattern_expression)] @operation
(invocation_expression arguments: (_) @arguments) @call
(variable_declarator name: (_) @variable (_) @value)
(try_statement body: (_) @attempt (catch_clause) @handler)
(using_directive) @import
(attribute) @annotation
[(throw_statement) (throw_expression)] @throw
`;

export const QUERIES: Record<Grammar, string> = {
  javascript: JAVASCRIPT,
  typescript: TYPESCRIPT,
  tsx: TYPESCRIPT,
  python: PYTHON,
  go: GO,
  rust: RUST,
  java: JAVA,
  kotlin: KOTLIN,
  scala: SCALA,
  groovy: GROOVY,
  ruby: RUBY,
  php: PHP,
  csharp: CSHARP,
};
