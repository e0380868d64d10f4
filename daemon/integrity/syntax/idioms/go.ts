const FAILS = '^(t|tt|b|f|tb)[.](Error|Fatal)f?$';

export const GO = String.raw`
[(package_clause) (import_declaration)] @import
((function_declaration name: (_) @_name) @test (#match? @_name "^(Test|Example|Fuzz|Benchmark)([^a-z]|$)") (#not-eq? @_name "TestMain"))
((method_declaration name: (_) @_name) @test (#match? @_name "^Test"))
((call_expression function: (_) @_callee arguments: (argument_list . (_) @title (func_literal) .)) @test (#match? @_callee "^(t|tt|b|s|suite)[.]Run$"))
((function_declaration name: (_) @_name) @hook (#match? @_name "^(init|TestMain)$"))
((method_declaration name: (_) @_name) @hook (#match? @_name "^(Setup|TearDown)(Test|Suite|SubTest)$|^(Before|After)Test$"))
((function_declaration name: (_) @_name body: (_) @kept) (#match? @_name "^Example"))

((call_expression function: (_) @_callee) @assertion
  (#match? @_callee "^((assert|require|is|qt)[.]\\w+|(assert|check|verify|expect)\\w*|(g[.])?Expect|(s|suite)[.](Require|Assert|Error|Len|Contains)|(s|suite|r|req)[.](Equal|NoError|Error(Is|Contains)|True|False|(Not)?(Nil|Empty)))$"))
((call_expression function: (identifier) @_callee arguments: (argument_list . (identifier) @_first . (_))) @assertion
  (#eq? @_first "t") (#match? @_callee "^([eE]q(uals?)?|ok|True|False|(Not)?Nil|(No)?Error|Contains|Len|(must|require|test)[A-Z]\\w*)$"))
((if_statement consequence: (block (statement_list . (expression_statement (call_expression function: (_) @_callee)))) !alternative) @assertion
  (#match? @_callee "${FAILS}"))
((call_expression function: (_) @_callee) @assertion @as.fail (#match? @_callee "${FAILS}"))
((call_expression function: (_) @_callee arguments: (argument_list . (_) . (_) . (interpreted_string_literal) @ignored .))
  (#match? @_callee "^(assert|require)[.]((No)?Error|(Not)?(Nil|Empty|Zero|Panics)|True|False)$"))
((call_expression function: (_) @_callee arguments: (argument_list . (_) . (_) . (_) . (interpreted_string_literal) @ignored .))
  (#match? @_callee "^(assert|require)[.]((Not)?(Equal|Contains|Same)|Len|Error(Is|Contains)|EqualError)$"))
((selector_expression operand: (identifier) @as.assert) (#match? @as.assert "^(assert|require)$"))
((expression_statement (call_expression function: (_) @_callee)) @ignored (#match? @_callee "^(t|tt|b|tb)[.](Helper|Logf?|ReportAllocs)$"))
((call_expression function: (_) @_callee) @harmless (#match? @_callee "^(t|tt)[.]Parallel$"))
((selector_expression operand: (_) @as.io @alias field: (_) @_name) (#eq? @alias "ioutil") (#match? @_name "^(ReadAll|Discard|NopCloser)$"))
((selector_expression operand: (_) @as.os @alias field: (_) @_name) (#eq? @alias "ioutil") (#match? @_name "^(Read|Write)File$"))
(defer_statement) @cleanup
((call_expression function: (_) @_callee) @cleanup (#match? @_callee "^(t|tt|b)[.]Cleanup$"))
((interface_type) @as.any (#eq? @as.any "interface{}"))

[(if_statement) (for_statement) (block) (expression_switch_statement)] @control
[(block) (field_declaration_list)] @block
(range_clause right: (_) @iterated)
(range_clause left: (expression_list (identifier) @binds) ":=")
(function_declaration name: (_) @declares) @definition
(method_declaration name: (_) @declares) @definition
(method_declaration receiver: (parameter_list (parameter_declaration type: [(type_identifier) @receiver (pointer_type (_) @receiver)])))
(type_declaration (_ name: (_) @declares)) @definition @class
(field_declaration name: (_) @declares)
(var_spec name: (identifier) @declares)
(const_spec name: (identifier) @declares)
(short_var_declaration left: (expression_list (identifier) @declares))
(parameter_declaration name: (identifier) @binds)
(assignment_statement left: (expression_list (_) @writes))
(unary_expression "&" operand: (identifier) @mutates)
(inc_statement (_) @writes)
(dec_statement (_) @writes)
(keyed_element key: (literal_element (identifier) @member))

((call_expression function: (_) @_callee arguments: (_) @ignored) @skip.call (#match? @_callee "^(t|tt|b|f|tb|\\w+[.]T[(][)])[.]Skip(f|Now)?$"))
((call_expression) @exit (#match? @exit "^(os[.]Exit[(]0[)]|runtime[.]Goexit[(][)])$"))
[(return_statement) (break_statement) (continue_statement) (goto_statement)] @jump
((defer_statement) @catches.later (#match? @catches.later "recover[(][)]"))

(expression_list (composite_literal type: [(slice_type) (array_type) (implicit_length_array_type) (map_type)] body: (_) @list))
(range_clause right: (composite_literal body: (_) @list))
`;
