const CALL =
  '[(member_call_expression name: (_) @_name) (scoped_call_expression name: (_) @_name) (function_call_expression function: (_) @_name)]';

export const PHP = String.raw`
[(php_tag) (namespace_use_declaration) (declare_statement) (namespace_definition !body)] @import
(expression_statement [(require_expression) (require_once_expression)]) @import
(namespace_definition body: (_)) @group
((method_declaration name: (_) @test.annotation) (#match? @test.annotation "^test"))
((attribute . (_) @_name) @test.annotation (#match? @_name "(^|\\\\)Test$"))
((comment) @prefix @kept (#match? @kept "^/[*][*][^]*@(test|testWith|dataProvider|depends|requires|group|before|doesNotPerformAssertions|expectedException)\\b"))
((comment) @test.annotation (#match? @test.annotation "^/[*][*][^]*@test\\b"))
((comment) @skip.conditional (#match? @skip.conditional "^/[*][*][^]*@requires\\b"))
((function_call_expression function: (_) @_name arguments: (arguments . (_) @title)) @test (#match? @_name "^(it|test)$"))
((function_call_expression function: (_) @_name arguments: (arguments . (_) @title)) @group (#eq? @_name "describe"))
((function_call_expression function: (_) @_name) @hook (#match? @_name "^(before|after)(Each|All)$"))
((method_declaration name: (_) @hook.annotation) (#match? @hook.annotation "^(setUp|tearDown)"))
((method_declaration name: (_) @overrides) (#match? @overrides "^(__\\w+|run|runTest|runBare|onNotSuccessfulTest)$"))
(use_declaration) @overrides

(${CALL} @assertion (#match? @_name "^(assert\\w*|expect|fail)$"))
((member_call_expression name: (_) @_name) @catches.later (#match? @_name "^(expect|setExpected)Exception$"))
((member_call_expression name: (_) @_name) @assertion (#match? @_name "^expectException(Message|Code)"))
((member_call_expression object: (_) @as.self "->" @as.of name: (_) @_name) (#eq? @as.self "$this") (#match? @_name "^assert"))
((scoped_call_expression scope: (relative_scope) @as.self "::" @as.of name: (_) @_name) (#match? @_name "^assert"))
(method_declaration ":" @ignored return_type: (_) @ignored)

[(if_statement) (foreach_statement) (for_statement) (while_statement) (try_statement)] @control
[(compound_statement) (declaration_list)] @block
(foreach_statement . (_) @iterated)
(foreach_statement "as" . [(variable_name) @binds @writes (pair (variable_name) @binds @writes)])
[(class_declaration name: (_) @declares @title) (trait_declaration name: (_) @declares @title)] @class @definition
(base_clause) @inherits
[(method_declaration name: (_) @declares) (function_definition name: (_) @declares)] @definition
(property_element name: (_) @declares)
(const_element . (name) @declares)
(simple_parameter name: (_) @binds)
(simple_parameter type: [(primitive_type) (optional_type (primitive_type))] @type)
(anonymous_function (static_modifier) @ignored)
(method_declaration (static_modifier) @ignored)
((qualified_name "\\" @ignored) @_name (#match? @_name "^\\\\[a-z_0-9]+$"))
(assignment_expression left: (variable_name) @declares)
(assignment_expression left: (_) @writes)
(augmented_assignment_expression left: (_) @writes)
(update_expression (_) @writes)
(unset_statement (_) @writes)

(${CALL} @skip.call (#match? @_name "^markTest(Skipped|Incomplete)$"))
((member_call_expression object: (_) @_test name: (_) @skip arguments: (_) @skip.argument)
  (#match? @skip "^(skip|todo|only)$") (#match? @_test "^(it|test|describe)[(]") (#match? @skip.argument "^[(]\\s*([)]|['\"]|true)"))
((member_call_expression object: (_) @_test name: (_) @skip.conditional arguments: (_) @skip.argument)
  (#match? @skip.conditional "^(skip|onlyOn)") (#match? @_test "^(it|test|describe)[(]"))
((attribute) @skip.conditional (#match? @skip.conditional "^Requires"))
((exit_statement) @exit (#match? @exit "^exit([(]0?[)])?;$"))
[(return_statement) (break_statement) (continue_statement)] @jump
(catch_clause) @catches

((method_declaration name: (_) @_name body: (compound_statement (return_statement (array_creation_expression) @table)))
  (#match? @_name "[pP]rovide|Cases$|^data"))
((method_declaration name: (_) @_name body: (compound_statement (expression_statement (yield_expression)) @harmless))
  (#match? @_name "[pP]rovide|Cases$|^data"))
(return_statement (array_creation_expression) @list)
((member_call_expression object: (_) @_test name: (_) @_name arguments: (arguments (argument (array_creation_expression) @table)))
  (#eq? @_name "with") (#match? @_test "^(it|test)[(]"))
(assignment_expression right: (array_creation_expression) @list)
(foreach_statement . (array_creation_expression) @list)
`;
