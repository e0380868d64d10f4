/** JUnit, TestNG and Spock mark tests in the same way from every language on the JVM. */
function annotations(node: string): string {
  const named = (capture: string, names: string) =>
    String.raw`(${node} @${capture} (#match? @${capture} "^@(\\w+[.])*(${names})"))`;
  return [
    named('test.annotation', String.raw`(\\w*Test|TestFactory|TestTemplate|Property|Theory)\\b`),
    named('hook.annotation', String.raw`(Before\\w*|After\\w*|Rule|ClassRule|RegisterExtension|Mock\\w*Bean)\\b`),
    named('skip', String.raw`(Disabled|Ignore|IgnoreRest|PendingFeature)\\b|Test[(][^]*enabled\\s*=\\s*false`),
    named('skip.conditional', String.raw`(Disabled|Enabled|Ignore|PendingFeature)(If|On|For|In)|Requires\\b`),
    named('catches', 'Test[(][^]*expected|FailsWith'),
    named('ignored', String.raw`(SuppressWarnings|Suppress|DisplayName|Nested|Override|Nullable|Deprecated|OptIn)\\b`),
    named('overrides', String.raw`Override\\b`),
  ].join('\n');
}

/** The same goes for their calls, which are told by how they start. */
const calls = (node: string) => String.raw`
(${node} @assertion (#match? @assertion "^(\\w*Assert\\w*[.]|Truth[.])?(assert\\w*|verify\\w*|check[A-Z]\\w*|fail|expectThat|intercept|should(Not)?Throw\\w*)\\s*[(<{\\[]"))
(${node} @skip.conditional (#match? @skip.conditional "^(Assum\\w+[.])?assume(True|False|That|NotNull)?[(]"))
(${node} @skip.call (#match? @skip.call "^(Assumptions[.]abort|cancel)[(]"))
(${node} @exit (#match? @exit "^(System[.]exit|sys[.]exit|exitProcess)[(]0[)]$"))
(${node} @replaces (#match? @replaces "^(Mockito[.])?mockk?(Static|Object|Construction)[(]"))
(${node} @catches.later (#match? @catches.later "^\\w+[.]expect[(]\\w+([.]|::)class"))
(${node} @log (#match? @log "^(System[.](out|err)[.])?println[(]"))
`;

export const JAVA = String.raw`
${annotations('[(annotation) (marker_annotation)]')}
${calls('(method_invocation)')}
[(import_declaration) (package_declaration)] @import
((method_declaration (modifiers "public") type: (void_type) name: (_) @test.annotation parameters: (_) @_none)
  (#match? @test.annotation "^test") (#eq? @_none "()"))
((method_declaration name: (_) @hook.annotation) (#match? @hook.annotation "^(setUp|tearDown)$"))
((method_declaration name: (_) @overrides) (#match? @overrides "^(equals|hashCode|toString|runTest|runBare)$"))
[(static_initializer) (constructor_declaration name: (_) @as.new)] @hook
((object_creation_expression type: (_) @_type) @skip.call (#match? @_type "^(Skip|TestAborted|AssumptionViolated)Exception$"))
(throws) @ignored
((method_invocation name: (_) @_name arguments: (_) @ignored) (#match? @_name "^(assertWithMessage|describedAs|withFailMessage|fail)$"))
((method_invocation name: (_) @_name arguments: (argument_list (string_literal) @ignored)) (#match? @_name "^assert(True|False)$"))
((method_invocation name: (_) @_name arguments: (argument_list . (_) . (string_literal) @ignored .)) (#eq? @_name "requireNonNull"))
(modifiers "final" @ignored)
(local_variable_declaration (modifiers) @ignored)
(local_variable_declaration type: (_) @ignored (variable_declarator value: [(object_creation_expression) (string_literal)]))
(object_creation_expression type: (generic_type (type_arguments) @ignored) (argument_list) .)

[(if_statement) (for_statement) (enhanced_for_statement) (while_statement) (try_statement) (try_with_resources_statement) (block)] @control
[(block) (class_body) (constructor_body) (interface_body)] @block
(if_statement consequence: (_) @body)
(enhanced_for_statement name: (_) @binds value: (_) @iterated)
(class_declaration name: (_) @declares @title) @class @definition
[(interface_declaration name: (_) @declares) (record_declaration name: (_) @declares)] @class @definition
[(method_declaration name: (_) @declares) (enum_declaration name: (_) @declares)] @definition
[(superclass) (super_interfaces)] @inherits
(variable_declarator name: (_) @declares)
(formal_parameter name: (_) @binds)
(catch_formal_parameter name: (_) @binds)
(lambda_expression parameters: (identifier) @binds)
(assignment_expression left: (_) @writes)
(update_expression (_) @writes)
((method_invocation object: (_) @mutates name: (_) @_name) (#match? @_name "^(clear|remove\\w*|put|addAll)$"))
[(return_statement) (break_statement) (continue_statement)] @jump
(catch_clause) @catches
((try_statement body: (block (expression_statement (method_invocation name: (_) @_name)) .) (catch_clause)) @assertion (#eq? @_name "fail"))

((annotation name: (_) @_name arguments: (_ [(element_value_array_initializer) @table (element_value_pair value: (element_value_array_initializer) @table)]))
  (#match? @_name "Source$"))
((return_statement (method_invocation arguments: (_) @table) @_call) (#match? @_call "^\\w+[.](of|asList)[(]\\s*(Arguments[.]of|arguments)[(]"))
((method_invocation) @harmless (#match? @harmless "^\\w+[.]add[(]\\s*(Arguments[.]of|arguments)[(]"))
(variable_declarator value: [(array_initializer) @list (array_creation_expression value: (_) @list)])
`;

const SPEC_TEST = '^x?(test|it|should|expect|scenario|[tT]hen|property)$';
const SPEC_GROUP = '^x?(describe|context|feature|[gG]iven|When|group)$';

export const KOTLIN = `
${annotations('(annotation)')}
${calls('(call_expression)')}
[(import_list) (package_header)] @import
((file_annotation) @ignored (#match? @ignored "Suppress|OptIn"))
((function_declaration (simple_identifier) @test.annotation (function_value_parameters) @_none)
  (#match? @test.annotation "^test") (#eq? @_none "()"))
((call_expression (call_expression (simple_identifier) @_name (call_suffix (value_arguments . (_) @title))) (call_suffix (annotated_lambda))) @test
  (#match? @_name "${SPEC_TEST}"))
((call_expression (call_expression (simple_identifier) @_name (call_suffix (value_arguments . (_) @title))) (call_suffix (annotated_lambda))) @group
  (#match? @_name "${SPEC_GROUP}"))
(call_expression . (string_literal) @title (call_suffix (annotated_lambda))) @test
((call_expression (simple_identifier) @skip) (#match? @skip "^x(it|test|should|describe|context)$"))
((call_expression (simple_identifier) @_name) @hook (#match? @_name "^(before|after)(Test|Each|Spec|Any|Container)$"))
(anonymous_initializer) @hook
((member_modifier) @overrides (#eq? @overrides "override"))
((infix_expression (_) (simple_identifier) @_name (_)) @assertion (#match? @_name "^should"))
((call_expression (navigation_expression (navigation_suffix (_) @_name))) @assertion (#match? @_name "^should"))

[(if_expression) (for_statement) (while_statement) (try_expression)] @control
[(class_body) (statements)] @block
(for_statement (variable_declaration (simple_identifier) @binds) . (_) @iterated)
(class_declaration (type_identifier) @declares @title) @class @definition
(object_declaration (type_identifier) @declares @title) @class @definition
(companion_object) @class @definition
(function_declaration (simple_identifier) @declares) @definition
(property_declaration (variable_declaration (simple_identifier) @declares))
(property_declaration (multi_variable_declaration (variable_declaration (simple_identifier) @declares)))
(parameter (simple_identifier) @binds)
(lambda_parameters (variable_declaration (simple_identifier) @binds))
(value_argument . (simple_identifier) @member "=")
(assignment (directly_assignable_expression) @writes)
(postfix_expression (_) @writes ["++" "--"])
((jump_expression) @jump (#not-match? @jump "^throw"))
(postfix_expression "!!" @cast)
(catch_block) @catches
((call_expression) @catches (#match? @catches "^runCatching"))
((try_expression (statements (call_expression) @_last .) (catch_block)) @assertion (#match? @_last "^fail[(]"))

((annotation (constructor_invocation (user_type) @_name (value_arguments (value_argument (collection_literal) @table)))) (#match? @_name "Source$"))
((annotation (constructor_invocation (user_type) @_name (value_arguments . (value_argument . (string_literal))) @table)) (#match? @_name "Source$"))
((call_expression (simple_identifier) @_name (call_suffix (value_arguments) @list)) (#match? @_name "^(listOf|arrayOf|mapOf)$"))
`;

export const SCALA = `
${annotations('(annotation)')}
${calls('(call_expression)')}
[(import_declaration) (package_clause !body)] @import
((function_definition name: (_) @test.annotation parameters: (_) @_none) (#match? @test.annotation "^test") (#eq? @_none "()"))
((call_expression function: (call_expression function: (identifier) @_name arguments: (arguments . (_) @title))) @test
  (#match? @_name "${SPEC_TEST}|^(ignore|they|Scenario)$"))
((call_expression function: (call_expression function: (identifier) @_name arguments: (arguments . (_) @title))) @group
  (#match? @_name "${SPEC_GROUP}"))
((infix_expression left: (_) @title operator: (_) @_name right: (block)) @test (#match? @_name "^(in|ignore|>>)$"))
((infix_expression left: (string) @title operator: (_) @_name right: (block)) @group (#match? @_name "^(should|must|can|when)$"))
((call_expression function: (identifier) @skip arguments: (arguments (string))) (#eq? @skip "ignore"))
((infix_expression operator: (_) @skip) (#eq? @skip "ignore"))
((field_expression value: (string) field: (_) @skip) (#match? @skip "^(ignore|only|fail|flaky|pending)$"))
((block (identifier) @skip.call) (#eq? @skip.call "pending"))
((call_expression function: (identifier) @_name) @hook (#match? @_name "^(before|after)$"))
(modifiers "override" @overrides)
((infix_expression operator: (_) @_name) @assertion (#match? @_name "^(should|must)"))

[(if_expression) (for_expression) (while_expression) (try_expression)] @control
[(block) (template_body) (indented_block)] @block
(enumerator . (identifier) @binds . (_) @iterated)
[(class_definition name: (_) @declares @title) (object_definition name: (_) @declares @title) (trait_definition name: (_) @declares @title)] @class @definition
(function_definition name: (_) @declares) @definition
(val_definition pattern: (identifier) @declares)
(var_definition pattern: (identifier) @declares)
(parameter name: (_) @binds)
(binding name: (_) @binds)
(block (assignment_expression left: (_) @writes))
(template_body (assignment_expression left: (_) @writes))
(return_expression) @jump
(catch_clause) @catches
((val_definition value: (call_expression function: (identifier) @_name arguments: (arguments) @list)) (#match? @_name "^(List|Seq|Vector|Table)$"))
`;

// Spock states its conditions, and the rows of its tables, as bare expressions.
export const GROOVY = `
${annotations('(annotation)')}
${calls('(function_call)')}
[(groovy_import) (groovy_package)] @import
(function_definition function: (quoted_identifier) @title) @test
((function_definition function: (identifier) @test.annotation parameters: (_) @_none) (#match? @test.annotation "^test") (#eq? @_none "()"))
((function_definition function: (identifier) @hook.annotation) (#match? @hook.annotation "^(setup|cleanup|setUp|tearDown)(Spec)?$"))
(assertion) @assertion
((juxt_function_call function: (identifier) @_name) @assertion (#match? @_name "^assert"))
((closure (binary_op) @assertion) (#match? @assertion "^[^<]*(==|!=| [|]+ )"))

[(if_statement) (for_loop) (for_in_loop) (while_loop) (try_statement)] @control
(closure) @block
(class_definition name: (_) @declares @title) @class @definition
(class_definition superclass: (_) @inherits)
(function_definition function: (identifier) @declares) @definition
(declaration name: (_) @declares)
(parameter name: (_) @binds)
(assignment . (_) @writes)
[(return) (break) (continue)] @jump
(try_statement) @catches
(declaration value: (list) @list)
`;
