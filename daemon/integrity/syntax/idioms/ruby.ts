const EXAMPLE = '^[xf]?(it|specify|example|scenario|test|its|should)$';
const GROUP = '^[xf]?(describe|context|feature)$';

export const RUBY = String.raw`
((call method: (_) @_name !receiver) @import (#match? @_name "^require(_relative)?$"))
(heredoc_body) @suffix
((call method: (_) @_name !receiver arguments: (argument_list . (_) @title)) @test (#match? @_name "${EXAMPLE}") (#match? @title "^['\"%:]"))
((call method: (_) @_name !receiver !arguments block: (_)) @test (#match? @_name "${EXAMPLE}"))
((call method: (_) @_name !receiver) @test (#match? @_name "^(it_behaves_like|include_examples)$"))
((method name: (_) @test.annotation) (#match? @test.annotation "^test_"))
((call method: (_) @_name arguments: (argument_list . (string) @title .) block: (_)) @group (#match? @_name "${GROUP}"))
((call method: (_) @_name arguments: (argument_list . (_) . (string) @title) block: (_)) (#match? @_name "${GROUP}"))
(module name: (_) @title) @class @definition
(class name: (_) @title) @class @definition
[(class name: (constant) @declares) (module name: (constant) @declares)]
(superclass) @inherits
((call method: (_) @_name !receiver block: (_)) @hook (#match? @_name "^(before|after|around|setup|teardown)$"))
((method name: (_) @hook.annotation) (#match? @hook.annotation "^(before_|after_)?(setup|teardown)$"))
((method name: (_) @overrides) (#match? @overrides "^(==|===|eql[?]|run|initialize|method_missing|to_s|assert|passed[?])$"))
((call method: (_) @_name !receiver arguments: (argument_list . (simple_symbol) @declares) block: (_)) @definition (#match? @_name "^(let!?|subject!?)$"))
((call method: (_) @declares !receiver !arguments block: (_)) @definition (#eq? @declares "subject"))
((call method: (_) @_name !receiver) @overrides (#match? @_name "^(include|prepend|extend|around)$"))

((call method: (_) @_name) @assertion (#match? @_name "^(expect|assert\\w*|refute\\w*|must_\\w+|wont_\\w+|should(_not)?|flunk)$"))
((call receiver: (identifier) @_name) @assertion (#eq? @_name "is_expected"))
((call method: (_) @_name !receiver) @log (#match? @_name "^(puts|p|pp)$"))

[(if) (unless) (for) (while) (begin)] @control
((call receiver: (_) @iterated method: (_) @_name block: (_)) @control (#match? @_name "^each"))
[(body_statement) (block_body) (then) (else) (do)] @block
(block ["{" "}"] @ignored)
(do_block ["do" "end"] @ignored)
(argument_list ["(" ")"] @ignored)
[(method name: (_) @declares) (singleton_method name: (_) @declares)] @definition
(assignment left: [(identifier) (constant)] @declares)
(left_assignment_list (identifier) @declares @writes)
(assignment left: [(identifier) (constant) (call) (element_reference) (instance_variable) (global_variable)] @writes)
(operator_assignment left: (_) @writes)
(block_parameters (identifier) @binds)
(method_parameters (identifier) @binds)
((call receiver: (_) @mutates method: (_) @_name) (#match? @_name "^(push|pop|shift|clear|delete|replace|concat|\\w+!)$"))
(binary left: (_) @mutates "<<")

((call method: (_) @skip) (#match? @skip "^[xf](it|specify|example|scenario|describe|context|feature)$"))
((call method: (_) @_name arguments: (argument_list (_) . [(simple_symbol) (pair)] @skip))
  (#match? @_name "${EXAMPLE}|${GROUP}") (#match? @skip "^:(skip|pending|focus)$|^:?(skip|pending|focus)\\s*(:|=>)\\s*(true|['\"])"))
((call method: (_) @_name arguments: (argument_list (pair) @skip.conditional))
  (#match? @_name "${EXAMPLE}|${GROUP}") (#match? @skip.conditional "^:?(skip|pending|if|unless)\\s*(:|=>)"))
((call method: (_) @_name !receiver) @skip.call (#match? @_name "^(skip|pending|omit)$"))
((body_statement (identifier) @skip.call) (#match? @skip.call "^(skip|pending|omit)$"))
((block_body (identifier) @skip.call) (#match? @skip.call "^(skip|pending|omit)$"))
((then (identifier) @skip.call) (#match? @skip.call "^(skip|pending|omit)$"))
([(if_modifier) (unless_modifier)] @skip.conditional (#match? @skip.conditional "^(skip|pending|omit)[ (]"))

((call) @exit (#match? @exit "^(Kernel[.]|Process[.])?exit!?([ (](0|true)[)]?)?$"))
((program (identifier) @exit) (#eq? @exit "exit"))
((call method: (_) @_name) @replaces (#match? @_name "^(allow|\\w+_any_instance_of|receive\\w*|stub|stubs|stub_const|define_(singleton_)?method|class_eval)$"))
[(return) (next) (break)] @jump
[(rescue) (rescue_modifier)] @catches.later

(assignment right: [(array) (hash)] @list)
([(body_statement . (hash) @list .) (block_body . (hash) @list .)])
(call receiver: [(array) (hash) (string_array) (symbol_array)] @list)
`;
