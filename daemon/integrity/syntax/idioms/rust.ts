const TEST_ONLY = String.raw`^#!?\\[cfg[(]((all|any)[(](?:(?!not[(]test).)*)?\\btest\\b`;
const NEVER = String.raw`^#!?\\[cfg[(](any[(][)]|false|not[(]test[)])`;
/** A value in a failure message that runs no code. */
const PLAIN_VALUE = '^[&*]?[A-Za-z0-9_.]+$';
const ATTRIBUTE = '[(attribute_item) (inner_attribute_item)]';

export const RUST = String.raw`
[(use_declaration) (extern_crate_declaration)] @import
(attribute_item) @prefix
(inner_attribute_item) @filewide
(${ATTRIBUTE} @ignored (#match? @ignored "^#!?\\[(allow|warn|deny|forbid|expect|doc|feature|inline|track_caller|must_use|rustfmt)\\b"))
(${ATTRIBUTE} @ignored (#match? @ignored "^#!?\\[cfg_attr[(][\\w()]+, (track_caller|allow[(][\\w:, ]+[)])[)]\\]$"))
(${ATTRIBUTE} @test.only (#match? @test.only "${TEST_ONLY}"))
(${ATTRIBUTE} @ignored (#match? @ignored "^#!?\\[cfg[(]test[)]\\]$"))
((attribute_item) @test.annotation (#match? @test.annotation "^#\\[(\\w+::)*(\\w*test|test_case|quickcheck)[\\](]"))
((attribute_item) @row (#match? @row "^#\\[(case|test_case)\\b"))
((attribute_item) @hook.annotation (#match? @hook.annotation "^#\\[ctor"))
((attribute_item) @catches (#match? @catches "^#\\[should_panic"))
((attribute (identifier) @_name "=" @ignored value: (_) @ignored) (#eq? @_name "ignore"))
((token_tree (identifier) @_name . "=" @ignored . (string_literal) @ignored) (#eq? @_name "ignore"))
((attribute (identifier) @_name arguments: (_) @table) (#eq? @_name "derive"))
(mod_item name: (_) @title body: (_)) @group
(visibility_modifier) @ignored
((field_initializer field: (_) @ignored @_field ":" @ignored value: (_) @_value) (#eq? @_field @_value))

((macro_invocation macro: (_) @_name) @assertion (#match? @_name "(^|::)(debug_|prop_)?assert\\w*$"))
((call_expression function: [(identifier) (scoped_identifier)] @_name) @assertion (#match? @_name "(^|::)(assert|check|verify|expect)\\w*$"))
((expression_statement (macro_invocation macro: (_) @_name) ";" @ignored) (#match? @_name "assert"))
((macro_invocation macro: (_) @_name) @log (#match? @_name "^(e?print(ln)?|dbg)$"))
(macro_invocation (token_tree) @macro)
(source_file (macro_invocation (token_tree "{") @table))
(declaration_list (macro_invocation (token_tree "{") @table))
((call_expression function: (_) @_name arguments: (arguments . (_) . (string_literal) @ignored)) (#eq? @_name "assert_macro"))
((call_expression function: (_) @_name arguments: (arguments . (_) . (string_literal) (_) @ignored))
  (#eq? @_name "assert_macro") (#match? @ignored "${PLAIN_VALUE}"))
((call_expression function: (_) @_name arguments: (arguments . (_) . (_) . (string_literal) @ignored)) (#match? @_name "^assert_(eq|ne)_macro$"))
((call_expression function: (_) @_name arguments: (arguments . (_) . (_) . (string_literal) (_) @ignored))
  (#match? @_name "^assert_(eq|ne)_macro$") (#match? @ignored "${PLAIN_VALUE}"))
((macro_invocation macro: (_) @_name) @harmless (#eq? @_name "panic"))

[(if_expression) (match_expression) (for_expression) (while_expression) (block) (unsafe_block)] @control
[(block) (declaration_list)] @block
(closure_expression body: (_) @body)
(match_arm value: (_) @body)
(match_arm "," @ignored)
(for_expression value: (_) @iterated)
(for_expression pattern: (identifier) @binds)
[(function_item name: (_) @declares) (struct_item name: (_) @declares) (enum_item name: (_) @declares)
 (type_item name: (_) @declares) (const_item name: (_) @declares) (static_item name: (_) @declares)
 (macro_definition name: (_) @declares) (trait_item name: (_) @declares)] @definition
[(impl_item) (trait_item)] @class @definition
(impl_item trait: (_) @inherits)
(let_declaration pattern: (identifier) @declares)
(let_declaration pattern: (tuple_pattern (identifier) @declares))
(let_declaration (mutable_specifier) @ignored)
(parameter pattern: (identifier) @binds)
(closure_parameters (identifier) @binds)
(assignment_expression left: (_) @writes)
(reference_expression (mutable_specifier) value: (identifier) @mutates)
(compound_assignment_expr left: (_) @writes)

((attribute_item) @skip (#match? @skip "^#\\[ignore\\b"))
(${ATTRIBUTE} @skip (#match? @skip "${NEVER}"))
(${ATTRIBUTE} @skip.conditional (#match? @skip.conditional "^#!?\\[(cfg[(](?!test[)])|cfg_attr[(][^]*\\bignore)") (#not-match? @skip.conditional "${NEVER}"))
((call_expression) @exit (#match? @exit "^((std::)?process::)?exit[(]0[)]$"))
[(return_expression) (break_expression) (continue_expression)] @jump

(let_declaration value: [(array_expression) @list (reference_expression (array_expression) @list) (macro_invocation (token_tree) @list)])
(const_item value: [(array_expression) @list (reference_expression (array_expression) @list)])
(static_item value: [(array_expression) @list (reference_expression (array_expression) @list)])
(for_expression value: [(array_expression) @list (reference_expression (array_expression) @list)])
`;
