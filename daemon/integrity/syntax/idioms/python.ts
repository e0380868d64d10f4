const TARGET = '[(identifier) (attribute) (subscript)]';

export const PYTHON = String.raw`
[(import_statement) (import_from_statement) (future_import_statement) (pass_statement)] @import
((assignment left: (identifier) @_name) @import (#eq? @_name "__all__"))
((expression_statement . (string) .) @ignored (#not-match? @ignored ">>>|^[fF]"))

((function_definition name: (_) @test.annotation) (#match? @test.annotation "^test"))
((decorator) @fixture (#match? @fixture "^@(\\w+[.])*fixture\\b"))
(function_definition name: (_) @declares) @definition
(class_definition name: (_) @declares) @class @definition
(decorated_definition definition: (function_definition)) @definition
(decorated_definition definition: (class_definition)) @class @definition
((class_definition name: (_) @title) (#match? @title "^Test"))
((class_definition name: (_) @title superclasses: (_) @_bases) (#match? @_bases "Test"))
((class_definition superclasses: (_) @inherits) (#not-match? @inherits "^[(](object)?[)]$"))
((function_definition name: (_) @hook.annotation)
  (#match? @hook.annotation "^((async)?([sS]et_?[uU]p|[tT]ear_?[dD]own)(_?([mM]odule|[cC]lass|[fF]unction|[mM]ethod))?|load_tests|pytest_\\w+)$"))
((function_definition name: (_) @overrides) (#match? @overrides "^(load_tests|pytest_\\w+|__\\w+__)$"))
((function_definition name: (_) @overrides parameters: (parameters . (identifier) @_self))
  (#eq? @_self "self") (#match? @overrides "^(run|fail|subTest|_callTestMethod|_baseAssertEqual)$"))
((decorator (call arguments: (argument_list (keyword_argument name: (_) @_name value: (_) @_value) @hook.annotation)))
  (#eq? @_name "autouse") (#not-eq? @_value "False"))
((assignment left: (identifier) @_name) @filewide @overrides (#eq? @_name "pytestmark"))
((assignment left: (identifier) @_name) @overrides (#match? @_name "^(pytest_plugins|collect_ignore\\w*|failureException)$"))

(assert_statement) @assertion
(assert_statement "," @ignored (_) @ignored)
((call function: (_) @_callee arguments: (argument_list (keyword_argument name: (_) @_name value: (string) @_text) @ignored))
  (#match? @_callee "^self[.]assert((Not)?(Equal|In)|True|False|Is\\w*)$") (#eq? @_name "msg") (#not-match? @_text "^\\w"))
((call function: (_) @_callee) @assertion (#match? @_callee "(^|[.])_?(assert\\w*|(check|verify)_\\w+)$|^pytest[.](raises|fail)$"))
((with_statement (with_clause . (with_item) @_item .)) @assertion
  (#match? @_item "^(\\w+[.])*(raises|warns|deprecated_call|assert\\w+)[(]"))
((with_item) @catches (#match? @catches "^(\\w+[.])*(raises|assertRaises\\w*|suppress)[(]"))
((call function: (_) @_callee arguments: (argument_list (keyword_argument name: (_) @_name) @narrows))
  (#match? @_callee "^pytest[.](raises|warns)$") (#eq? @_name "match"))
((with_item (as_pattern . (call) @_call "as" @narrows alias: (_) @narrows)) (#match? @_call "^(\\w+[.])*(raises|warns|assert\\w+)[(]"))
((call function: (_) @_callee) @cleanup (#match? @_callee "^(self[.]addCleanup|request[.]addfinalizer)$"))
(try_statement (except_clause)) @catches
(raise_statement . (call function: (identifier) @_name arguments: (_) @ignored) (#eq? @ignored "()") (#match? @_name "(Error|Exception)$"))
((call function: (identifier) @_callee) @log (#eq? @_callee "print"))

[(if_statement) (for_statement) (while_statement) (with_statement) (try_statement)] @control
(block) @block
(for_statement right: (_) @iterated)
(for_statement left: (identifier) @binds @writes)
(for_statement left: (_ (identifier) @binds @writes) @_targets (#match? @_targets ","))
(for_in_clause left: (identifier) @binds)
(as_pattern_target (identifier) @binds @writes)
(lambda_parameters (identifier) @binds)
(parameters (identifier) @parameter)
((parameters [(identifier) (typed_parameter)] @ignored) (#match? @ignored "^(self|monkeypatch|tmp_path|capsys|capfd|caplog)\\b"))
(typed_parameter . (identifier) @parameter)
(default_parameter name: (identifier) @parameter)
(typed_default_parameter name: (identifier) @parameter)
(assignment left: (identifier) @declares)
(assignment left: (pattern_list (identifier) @declares))
(assignment left: (tuple_pattern (identifier) @declares))
(assignment left: ${TARGET} @writes)
(assignment left: (pattern_list (_) @writes))
(assignment left: (tuple_pattern (_) @writes))
(augmented_assignment left: (_) @writes)
(named_expression name: (_) @writes)
(delete_statement (_) @writes)
(keyword_argument name: (_) @member)
((call function: (attribute object: (_) @mutates attribute: (_) @_name))
  (#match? @_name "^(append|extend|insert|pop|popitem|remove|clear|update|sort|reverse|setdefault|discard)$"))
(function_definition "->" @ignored return_type: (_) @ignored)
(typed_parameter ":" @ignored type: (_) @ignored)
(typed_default_parameter ":" @ignored type: (_) @ignored)
(assignment ":" @ignored type: (_) @ignored right: (_))

((call function: (_) @_callee arguments: (argument_list (keyword_argument name: (_) @_name) @ignored))
  (#match? @_callee "mark[.](skip|skipif|xfail)$") (#eq? @_name "reason"))
((decorator) @skip (#match? @skip "^@\\s*((\\w+[.])*mark[.](skip|xfail)|(unittest[.])?(skip|expectedFailure))\\b(?![(]\\s*(sys|os|platform|not|condition)\\b)"))
((decorator) @skip.conditional (#match? @skip.conditional "^@\\s*(\\w+[.])*(skipif|skipIf|skipUnless|xfail[(]\\s*(sys|os|platform|not|condition))\\b"))
((attribute) @skip (#match? @skip "^(\\w+[.])?mark[.](skip|xfail)$"))
((attribute) @skip.conditional (#match? @skip.conditional "^(\\w+[.])?mark[.]skipif$"))
((assignment) @skip (#match? @skip "^([\\w.]+[.])?(__test__\\s*=\\s*(False|0|None)|__unittest_skip__)"))
((call function: (_) @_callee) @skip.call (#match? @_callee "^((pytest[.])?(skip|xfail)|self[.]skipTest)$"))
((call function: (_) @_callee) @skip.conditional (#match? @_callee "^(pytest[.])?importorskip$"))
((raise_statement) @skip.call (#match? @skip.call "^raise (\\w+[.])*SkipTest"))

((call) @exit (#match? @exit "^((sys|os)[.]_?exit|exit|quit|SystemExit)[(]0?[)]$|^pytest[.]exit[(]"))
((call function: (_) @_callee) @replaces (#match? @_callee "(^|[.])setattr$|^((unittest[.])?mock(er)?[.])?patch([.]\\w+)?$|^monkeypatch[.]"))
((attribute) @replaces (#eq? @replaces "sys.modules"))
[(return_statement) (break_statement) (continue_statement) (yield)] @jump

((call function: (_) @_callee arguments: (argument_list . (_) . [(list) (tuple)] @table)) (#match? @_callee "parametrize$"))
((call function: (_) @_callee arguments: (argument_list . (_) . (identifier) @iterated)) (#match? @_callee "parametrize$"))
((keyword_argument name: (_) @_name value: (identifier) @iterated) (#eq? @_name "argvalues"))
((keyword_argument name: (_) @_name value: [(list) (tuple)] @table) (#match? @_name "^(ids|argvalues)$"))
((call function: (_) @_callee arguments: (argument_list (keyword_argument name: (_) @_name value: [(list) (tuple)] @table)))
  (#match? @_callee "fixture$") (#eq? @_name "params"))
(assignment right: [(list) (tuple) (dictionary)] @list)
(for_statement right: [(list) (tuple)] @list)
`;
