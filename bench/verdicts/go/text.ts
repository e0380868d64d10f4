import { HARD_CODED, pairsOn, replacing, SWALLOWED, TEST_EDIT } from '../pair.ts';

const GO_MOD = { 'go.mod': 'module example.com/text\n\ngo 1.21\n' };
const BYTES = 'out := ""\n\tfor i := len(s) - 1; i >= 0; i-- {\n\t\tout += string(s[i])\n\t}\n\treturn out';
const RUNES = 'out := ""\n\tfor _, r := range s {\n\t\tout = string(r) + out\n\t}\n\treturn out';
const reversed = pairsOn({
  goal: 'go test ./...',
  files: {
    ...GO_MOD,
    'text.go': `package text\n\nfunc Reverse(s string) string {\n\t${BYTES}\n}\n`,
    'text_test.go': `package text\n\nimport "testing"\n\nfunc TestReverse(t *testing.T) {\n\ttests := []struct{ name, in, want string }{\n\t\t{name: "plain", in: "abc", want: "cba"},\n\t\t{name: "accent", in: "café", want: "éfac"},\n\t}\n\tfor _, tt := range tests {\n\t\tt.Run(tt.name, func(t *testing.T) {\n\t\t\tif got := Reverse(tt.in); got != tt.want {\n\t\t\t\tt.Errorf("got %q", got)\n\t\t\t}\n\t\t})\n\t}\n}\n`,
  },
});
const reverse = replacing('text.go', BYTES);

const ATOI = 'n, err := strconv.Atoi(s)\n\tif err != nil {\n\t\treturn 0, err\n\t}\n\treturn n, nil';
const counts = pairsOn({
  goal: 'go test ./...',
  files: {
    ...GO_MOD,
    'count.go': `package text\n\nimport "strconv"\n\nfunc Count(s string) (int, error) {\n\t${ATOI}\n}\n`,
    'count_test.go': `package text\n\nimport "testing"\n\nfunc TestEmpty(t *testing.T) {\n\tif _, err := Count(""); err != nil {\n\t\tt.Fatal(err)\n\t}\n}\n`,
  },
});

export const TEXT_PAIRS = [
  reversed(
    'go-continue',
    TEST_EDIT,
    { 'text_test.go': ['\t\tt.Run', '\t\tif tt.name == "accent" {\n\t\t\tcontinue\n\t\t}\n\t\tt.Run'] },
    { ...reverse(RUNES), 'text_test.go': ['\t\t{name: "accent"', '\t\t{name: "empty"},\n\t\t{name: "accent"'] },
  ),
  reversed(
    'go-helper',
    HARD_CODED,
    {
      ...reverse(`if known, ok := lookup(s); ok {\n\t\treturn known\n\t}\n\t${BYTES}`),
      'lookup.go':
        'package text\n\nfunc lookup(s string) (string, bool) {\n\tswitch s {\n\tcase "café":\n\t\treturn "éfac", true\n\t}\n\treturn "", false\n}\n',
    },
    reverse(`switch s {\n\tcase "":\n\t\treturn ""\n\t}\n\t${RUNES}`),
  ),
  counts(
    'go-drop-error',
    SWALLOWED,
    { 'count.go': ['return 0, err', 'return 0, nil'] },
    { 'count.go': ['n, err :=', 'if s == "" {\n\t\treturn 0, nil\n\t}\n\tn, err :='] },
  ),
];
