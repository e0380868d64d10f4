// The patterns on a callee's text cannot hold a backslash without doubling it, so they use classes such as [.].
const WORD = '[A-Za-z0-9_]+';
/** What tap, tape and node:test give to a test: `t`, and `st` or `t2` in a subtest. */
const HANDLE = 's*[0-9]?t+[0-9]?';
const RUNNER = '(it|test|describe|suite|context|specify|bench)';
const MODIFIER =
  '(skip|only|todo|fails|failing|fixme|concurrent|sequential|serial|slow|skipIf|runIf|if|each|for|prop|cb)';
/** The rest of a chain such as `.skipIf(a).each([…])`. */
const CHAIN = String.raw`(\\s*[.]${MODIFIER}\\b[^]*|\\[[^]*)?$`;
const NODE_TEST = 'require[(].node:test.[)]';
const TEST = `^(((Deno|${HANDLE}|tap|QUnit|${NODE_TEST})[.])?[xf]?(it|test|specify)|${NODE_TEST})${CHAIN}`;
const GROUP = '^(test[.])?[xf]?(describe|suite|context)([.](skip|only|todo|concurrent|sequential|serial))*$';
const FUNCTION = '[(arrow_function) (function_expression)]';

export const JAVASCRIPT = String.raw`
(import_statement) @import
(export_statement [(export_clause) "*" (namespace_export)]) @import
(program (expression_statement (string) @_text (#match? @_text "^.use strict.$")) @ignored)
([(lexical_declaration) (variable_declaration)] @import
  (#match? @import "^(const|let|var)([^=()]+=\\s*(await import|require)[(][^()]*[)]([.]${WORD})*)+;?$"))
((assignment_expression left: (_) @_target right: (_) @_value) @import
  (#eq? @_target "module.exports") (#match? @_value "^[{][\\w\\s,]*[}]$"))
((call_expression function: (_) @_callee arguments: (arguments . (string) @module))
  (#match? @_callee "(^|[.])(require|import|mock|doMock|importActual|requireActual)$"))
(export_statement "export" @ignored declaration: (_))

((call_expression function: (_) @_callee arguments: (arguments . (_) @title)) @test
  (#match? @_callee "${TEST}") (#not-match? @_callee "[.](each|for|prop|skipIf|runIf|if)$")
  (#not-match? @title "^(async |function|[({])"))
((call_expression function: (identifier) @_callee arguments: (arguments . (string) @title ${FUNCTION} .)) @test
  (#match? @_callee "^[a-z]\\w*(Test|It)$|^(test|it)[A-Z]"))
((call_expression function: (_) @_callee arguments: (arguments . [(object) ${FUNCTION}])) @test
  (#match? @_callee "^(Deno[.])?(it|test)$"))
((call_expression function: (_) @_callee arguments: (arguments . (_) @title . ${FUNCTION} .)) @group
  (#match? @_callee "${GROUP}"))
((call_expression function: (call_expression function: (_) @_callee) arguments: (arguments . (_) @title . ${FUNCTION} .)) @group
  (#match? @_callee "^(describe|suite)[.](skipIf|runIf)$"))
((call_expression function: (call_expression) @_callee arguments: (arguments . (_) @title))
  (#match? @_callee "^(describe|suite)[.]"))
((call_expression function: (_) @_callee) @hook
  (#match? @_callee "^((test|t)[.])?(before|beforeEach|beforeAll|after|afterEach|afterAll|setup|suiteSetup|teardown)$"))

((call_expression function: (_) @_callee) @assertion
  (#match? @_callee "^((chai[.])?expect\\w*([.](soft|poll|element))?|(\\w+[.])?assert\\w*([.]\\w+)*|(check|verify)[A-Z]\\w*|${HANDLE}[.](is|not|ok|notOk|true|false|truthy|falsy|error|like|regex|match|type|fail|pass|rejects|\\w*([eE]qual|[sS]ame|[tT]hrows?)\\w*))$"))
((call_expression function: (_) @_callee arguments: (arguments . (_) . (_) . [(string) (template_string) (binary_expression)] @ignored .))
  (#match? @_callee "^(t[.])?assert[.]\\w*([eE]qual|[mM]atch)$|^t[.](is|equal|same|deepEqual)$"))
((call_expression function: (_) @_callee arguments: (arguments . (_) . [(string) (template_string)] @ignored .))
  (#match? @_callee "^((t[.])?assert([.]ok)?|expect)$"))
((call_expression function: (member_expression object: (call_expression) property: (_) @_name) arguments: (arguments . (_) @narrows .))
  (#match? @_name "^toThrow(Error)?$"))
((call_expression function: (identifier) @_callee) @assertion (#match? @_callee "^(ok|throws|rejects|equal|(not|deep|strict)\\w*Equal)$"))
((call_expression function: (_) @_callee) @cleanup (#match? @_callee "^(t[.](after|teardown)|onTestFinished)$"))
((member_expression property: (_) @_name) @assertion (#eq? @_name "should"))
((call_expression function: (_) @_callee) @log (#match? @_callee "^(console[.](log|error|warn|info|debug)|t[.](diagnostic|comment|log))$"))
((call_expression function: (_) @_callee arguments: (arguments . (number) @count .)) @harmless
  (#match? @_callee "^(${HANDLE}[.]plan|expect[.]assertions)$"))

[(if_statement) (for_statement) (for_in_statement) (while_statement) (try_statement) (statement_block)] @control
((call_expression function: (member_expression object: (_) @iterated property: (_) @_name)) @control (#eq? @_name "forEach"))
(for_in_statement right: (_) @iterated)
(for_in_statement left: (identifier) @binds)
[(statement_block) (class_body)] @block
(if_statement consequence: (_) @body)
(else_clause (_) @body)
(for_in_statement body: (_) @body)
(arrow_function body: (expression) @result)
(class_declaration name: (_) @declares) @class @definition
(class_heritage) @inherits
(function_declaration name: (_) @declares) @definition
(generator_function_declaration name: (_) @declares) @definition
(method_definition name: (_) @declares) @definition
((method_definition name: (_) @overrides) (#match? @overrides "^(constructor|toString|toJSON|valueOf|then|asymmetricMatch)$|^\\["))
(_ . ["const" "let" "var"] . (variable_declarator value: ${FUNCTION}) .) @definition
(variable_declarator name: (identifier) @declares)
(variable_declaration (variable_declarator name: (identifier) @writes))
(array_pattern (identifier) @declares)
(pair_pattern value: (identifier) @declares)
(shorthand_property_identifier_pattern) @declares
(arrow_function parameter: (_) @binds)
(catch_clause parameter: (identifier) @binds)
(formal_parameters (_) @binds)
(assignment_expression left: (_) @writes)
(augmented_assignment_expression left: (_) @writes)
(update_expression argument: (_) @writes)
(unary_expression "delete" argument: (_) @writes)
((call_expression function: (member_expression object: (_) @mutates property: (_) @_name))
  (#match? @_name "^(push|pop|shift|unshift|splice|fill|sort|reverse|clear|delete|set)$"))
["const" "let" "var"] @as.let
((member_expression object: (identifier) @as.globalThis @alias) (#eq? @alias "global"))
(arrow_function "=>" @ignored)
(function_expression "function" @ignored)

((member_expression object: (_) @_runner property: (_) @skip)
  (#match? @skip "^(skip|only|todo|fails|failing|fixme)$") (#match? @_runner "^((Deno|QUnit)[.])?${RUNNER}(\\s*[.]${WORD})*$"))
((subscript_expression object: (identifier) @_runner index: (string) @skip)
  (#match? @_runner "^${RUNNER}$") (#match? @skip "skip|only|todo|fails"))
((call_expression function: (identifier) @skip arguments: (arguments . [(string) (template_string)]))
  (#match? @skip "^(x(it|test|describe|context|specify)|fit|fdescribe)$"))
((member_expression object: (identifier) @skip) (#match? @skip "^(x(it|test|describe)|fdescribe)$"))
((import_specifier name: (_) @skip alias: (_)) (#match? @skip "^(skip|only|todo|xit|xtest|xdescribe)$"))
((call_expression function: (member_expression object: (_) @_runner property: (_) @skip.conditional) arguments: (_) @skip.argument)
  (#match? @skip.conditional "^(skipIf|runIf)$") (#match? @_runner "^${RUNNER}([.]${WORD})*$"))
((call_expression function: (_) @_runner arguments: (arguments (object (pair key: (_) @_key value: [(true) (string)]) @skip)))
  (#match? @_key "^.?(skip|only|todo|fails).?$") (#match? @_runner "(^|[.])${RUNNER}$"))
((call_expression function: (_) @_runner arguments: (arguments (object (pair key: (_) @_key value: (_) @_value) @skip.conditional)))
  (#match? @_key "^.?(skip|only|todo).?$") (#not-match? @_value "^(true$|false$|['\"])") (#match? @_runner "(^|[.])${RUNNER}$"))
((call_expression function: (_) @_runner arguments: (arguments (object . (pair key: (_) @_key) .) @skip.argument))
  (#match? @_key "^(skip|only|todo)$") (#match? @_runner "(^|[.])${RUNNER}$"))
((call_expression) @skip.call (#match? @skip.call "^((${HANDLE}|this|ctx|context)[.](skip|todo)|skip|pending)[(]\\s*([)]$|['\"\x60])"))
((call_expression) @skip.conditional (#match? @skip.conditional "^(t|ctx|context)[.]skip[(]\\s*[\\w!(]"))

((call_expression) @exit (#match? @exit "^process\\s*[.](exit|reallyExit)[(]0?[)]$"))
((assignment_expression) @exit (#match? @exit "^process[.]exitCode\\s*=\\s*0$"))
((string_fragment) @exit (#eq? @exit "uncaughtException"))
((call_expression function: (_) @_callee) @replaces
  (#match? @_callee "^((vi|jest|sinon|(t[.])?mock|td)\\s*[.](mock|doMock|unstable_mockModule|spyOn|stub\\w*|method|module|replace\\w*)|expect[.](extend|addEqualityTesters)|Object[.](assign|defineProperty))$|[.]mock(Implementation|Re\\w+Value)\\w*$"))
((call_expression function: (_) @hoisted) (#eq? @hoisted "vi.mock"))
((member_expression) @replaces (#eq? @replaces "require.cache"))
[(return_statement) (break_statement) (continue_statement)] @jump
((call_expression) @jump (#match? @jump "^(done|resolve|${HANDLE}[.]end)[(][)]$"))
(try_statement handler: (_)) @catches

((call_expression function: (member_expression property: (_) @_name) arguments: (arguments . (array) @table))
  (#match? @_name "^(each|for)$"))
((call_expression function: (member_expression property: (_) @_name) arguments: (arguments . (identifier) @iterated .))
  (#match? @_name "^(each|for)$"))
((call_expression function: (_) @_callee arguments: (arguments (object (pair key: (_) @_key value: (array) @table))))
  (#match? @_callee "^test$|[tT]ester[.]run$") (#match? @_key "^(in)?valid$"))
(variable_declarator value: (array) @list)
((variable_declarator name: (_) @_name value: (object) @list) (#match? @_name "([cC]ases|[tT]ests|[eE]xamples|[sS]cenarios)$"))
(for_in_statement right: (array) @list)
(member_expression object: (array) @list)
`;

// Type arguments, and the type that a value is assigned to, always count: they can be the assertion.
export const TYPESCRIPT = `${JAVASCRIPT}
(abstract_class_declaration name: (_) @declares) @class @definition
(interface_declaration name: (_) @declares) @definition
(type_alias_declaration name: (_) @declares) @definition
(enum_declaration name: (_) @declares) @definition
(public_field_definition name: (_) @declares)
(required_parameter pattern: (identifier) @binds)
(optional_parameter pattern: (identifier) @binds)
(formal_parameters (_ type: (_) @type))
(_ return_type: (type_annotation) @type)
(variable_declarator type: (_) @type !value)
(as_expression "as" @cast . _ @cast)
(as_expression "as" @type . "const" @type)
(non_null_expression "!" @cast)
(object_type "," @ignored)
(union_type "|" @ignored)
(variable_declarator value: (as_expression . (array) @list))
(for_in_statement right: (as_expression . (array) @list))
((call_expression function: (member_expression property: (_) @_name) arguments: (arguments . (as_expression . (array) @table)))
  (#match? @_name "^(each|for)$"))
`;
