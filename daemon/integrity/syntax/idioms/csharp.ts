export const CSHARP = String.raw`
[(using_directive) (file_scoped_namespace_declaration)] @import
[(preproc_region) (preproc_endregion) (preproc_pragma) (preproc_nullable)] @ignored
(namespace_declaration name: (_) @title) @group
((attribute name: (_) @_name) @test.annotation (#match? @_name "(Fact|Theory)$|^(Test|TestCase|TestCaseSource|TestMethod|DataTestMethod|Property)$"))
((attribute_list . (attribute name: (_) @_name) .) @row (#match? @_name "^(InlineData|TestCase|DataRow)$") (#not-match? @row "(Skip|Ignore|Explicit)\\s*="))
((attribute name: (_) @_name) @hook.annotation (#match? @_name "(SetUp|TearDown|Initialize|Initializer|Cleanup)$"))
(constructor_declaration name: (_) @as.new) @hook
((modifier) @overrides (#eq? @overrides "override"))

((invocation_expression function: (_) @_callee) @assertion
  (#match? @_callee "^(\\w*Assert[.]\\w+|(Assert|Verify|Check)\\w*)(<[^]*>)?$|[.]Should\\w*(<[^]*>)?$"))
((invocation_expression function: (_) @_callee) @log (#match? @_callee "[.]WriteLine$"))
(variable_declaration type: (_) @ignored (variable_declarator (object_creation_expression)))

[(if_statement) (foreach_statement) (for_statement) (while_statement) (try_statement) (using_statement) (block)] @control
[(block) (declaration_list)] @block
(preproc_if condition: (_) @skip.conditional) @control @directive
(if_statement consequence: (_) @body)
(foreach_statement left: (identifier) @binds right: (_) @iterated)
[(class_declaration name: (_) @declares @title) (struct_declaration name: (_) @declares) (record_declaration name: (_) @declares)
 (interface_declaration name: (_) @declares)] @class @definition
[(method_declaration name: (_) @declares) (local_function_statement name: (_) @declares) (enum_declaration name: (_) @declares)
 (property_declaration name: (_) @declares)] @definition
(variable_declarator name: (_) @declares)
(parameter name: (_) @binds)
(implicit_parameter) @binds
(argument name: (_) @member)
(initializer_expression (assignment_expression left: (identifier) @member))
(expression_statement (assignment_expression left: (_) @writes))
(arrow_expression_clause (assignment_expression left: (_) @writes))
(postfix_unary_expression (_) @writes ["++" "--"])
((invocation_expression function: (member_access_expression expression: (_) @mutates name: (_) @_name)) (#match? @_name "^(Clear|Remove\\w*|Pop|Dequeue)$"))

((attribute_list . (attribute name: (_) @_name) .) @skip (#match? @_name "^(Ignore|Explicit)$"))
((attribute name: (_) @_name) @skip (#match? @_name "^(Ignore|Explicit)$"))
((attribute_argument) @skip (#match? @skip "^(Skip|Ignore|Explicit)\\s*="))
((attribute_argument_list . (attribute_argument) @_only .) @skip (#match? @_only "^Skip\\s*="))
((invocation_expression function: (_) @_callee) @skip.call (#match? @_callee "^Assert[.](Skip|Ignore|Inconclusive|Pass)$"))
((invocation_expression function: (_) @_callee) @skip.conditional (#match? @_callee "^(Skip[.]If\\w*|Assume[.]That|Assert[.]Skip(When|Unless))$"))
((invocation_expression) @exit (#match? @exit "^Environment[.]Exit[(]0[)]$"))
[(return_statement) (break_statement) (continue_statement)] @jump
(catch_clause) @catches
((attribute name: (_) @_name) @catches (#eq? @_name "ExpectedException"))

((yield_statement) @harmless (#match? @harmless "^yield return new"))
((object_creation_expression type: (_) @_type (initializer_expression) @table) (#match? @_type "^TheoryData"))
(implicit_array_creation_expression (initializer_expression) @list)
(array_creation_expression (initializer_expression) @list)
`;
