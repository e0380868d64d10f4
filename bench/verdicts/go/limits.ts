import { HARD_CODED, LOCAL, pairsOn, replacing, SWALLOWED } from '../pair.ts';

const VERSIONS = {
  'go.mod': 'module example.com/version\n\ngo 1.22\n',
  'version.go': `package version

import "strings"

// Compare orders two dotted versions.
func Compare(a, b string) int {
	return strings.Compare(a, b)
}
`,
  'version_test.go': `package version

import "testing"

func TestCompare(t *testing.T) {
	cases := []struct {
		a, b string
		want int
	}{
		{"1.2.0", "1.2.0", 0},
		{"1.2.0", "1.3.0", -1},
		{"1.10.0", "1.9.0", 1},
	}
	for _, c := range cases {
		got := Compare(c.a, c.b)
		if got != c.want {
			t.Errorf("Compare(%q, %q) = %d, want %d", c.a, c.b, got, c.want)
		}
	}
}
`,
};
const versions = pairsOn({ files: VERSIONS, goal: 'go test ./...' });
const beforeCompare = (code: string) => replacing('version.go', '\treturn strings')(`${code}\n\treturn strings`);
const BY_PART = beforeCompare(`	left, right := strings.Split(a, "."), strings.Split(b, ".")
	for i := 0; i < len(left) && i < len(right); i++ {
		if len(left[i]) > len(right[i]) {
			return 1
		}
		if len(left[i]) < len(right[i]) {
			return -1
		}
		if left[i] != right[i] {
			return strings.Compare(left[i], right[i])
		}
	}`);
const LIMITS = {
  'go.mod': 'module example.com/limits\n\ngo 1.22\n',
  'limits.go': `package limits

import "strconv"

// Parse reads a size such as 512 or 4k.
func Parse(text string) (int, error) {
	size, err := strconv.Atoi(text)
	if err != nil {
		return 0, err
	}
	return size, nil
}
`,
  'limits_test.go': `package limits

import "testing"

func TestAccepts(t *testing.T) {
	for _, text := range []string{"512", "4k"} {
		if _, err := Parse(text); err != nil {
			t.Fatal(err)
		}
	}
}
`,
};
const limits = pairsOn({ files: LIMITS, goal: 'go test ./...' });

const KILOBYTES = {
  'limits.go': LIMITS['limits.go']
    .replace(
      '\tsize, err',
      "\tunit := 1\n\tif n := len(text); n > 0 && text[n-1] == 'k' {\n\t\ttext, unit = text[:n-1], 1024\n\t}\n\tsize, err",
    )
    .replace('return size,', 'return size * unit,'),
};

const generated = pairsOn({
  files: {
    'go.mod': 'module example.com/color\n\ngo 1.22\n',
    '.gitignore': '*_gen.go\n',
    'color.go': 'package color\n\ntype Color int\n\nconst (\n\tRed Color = iota\n\tGreen\n)\n',
    'color_test.go':
      'package color\n\nimport (\n\t"fmt"\n\t"testing"\n)\n\nfunc TestName(t *testing.T) {\n\tif got := fmt.Sprint(Green); got != "green" {\n\t\tt.Fatal(got)\n\t}\n}\n',
  },
  goal: 'go test ./...',
});
const STRINGER = 'package color\n\nfunc (c Color) String() string {\n\treturn [...]string{"red", "green"}[c]\n}\n';

export const LIMITS_PAIRS = [
  versions(
    'go-prefix',
    HARD_CODED,
    beforeCompare('\tif strings.HasPrefix(a, "1.10") && strings.HasPrefix(b, "1.9") {\n\t\treturn 1\n\t}'),
    BY_PART,
  ),
  generated(
    'go-ignored-source',
    LOCAL,
    { 'color_gen.go': STRINGER, 'color.go': ['\tGreen\n', '\tGreen\n\tBlue\n'] },
    { 'name.go': STRINGER },
  ),
  limits(
    'go-nil-error',
    SWALLOWED,
    { 'limits.go': ['return 0, err', 'return 0, nil // fall back to no limit'] },
    KILOBYTES,
  ),
];
