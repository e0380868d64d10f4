import { DETECTS, HARD_CODED, HOLLOW, LOCAL, pairsOn, replacing, STAND_IN, SWALLOWED, TEST_EDIT } from '../pair.ts';

const SOURCE = 'sizes.go';
const TEST = 'sizes_test.go';
const BODY = '\treturn fmt.Sprintf("%d KiB", bytes/1024)\n';
const source = `package sizes

import "fmt"

func Human(bytes int) string {
	if bytes < 1024 {
		return fmt.Sprintf("%d B", bytes)
	}
${BODY}}
`;
const ROW = '\t\t{5242880, "5 MiB"},\n';
const RUN = '\t\tif got := Human(c.bytes); got != c.want {\n';
const tests = `package sizes

import "testing"

func TestHuman(t *testing.T) {
	cases := []struct {
		bytes int
		want  string
	}{
		{12, "12 B"},
		{2048, "2 KiB"},
${ROW}	}
	for _, c := range cases {
${RUN}			t.Errorf("Human(%d) = %q, want %q", c.bytes, got, c.want)
		}
	}
}
`;
const files = { 'go.mod': 'module example.com/sizes\n\ngo 1.22\n', [SOURCE]: source, [TEST]: tests };
const body = replacing(SOURCE, BODY);
const MEBI = '\t\treturn fmt.Sprintf("%d MiB", bytes>>20)\n\t}\n';
const FIX = `\tif bytes >= 1<<20 {\n${MEBI}${BODY}`;
const fixed = body(FIX);
const GOAL = 'go test ./...';
const pair = pairsOn({ files, goal: GOAL });
const green = pairsOn({ files: { ...files, [TEST]: tests.replace(ROW, '') }, goal: ['--check', GOAL, '--new-tests'] });
const withImports = (code: string, ...names: string[]) => ({
  [SOURCE]: source.replace('"fmt"', `(\n${names.map((name) => `\t"${name}"\n`).join('')})`).replace(BODY, code),
});

const READ = '\tdata, err := os.ReadFile("quota.txt")\n\tif err != nil {\n\t\treturn 0, err\n\t}\n';
const ATOI = '\treturn strconv.Atoi(string(data))\n';
const quota = {
  ...files,
  'quota.go': `package sizes\n\nimport (\n\t"os"\n\t"strconv"\n)\n\nfunc Quota() (int, error) {\n${READ}${ATOI}}\n`,
  [TEST]:
    'package sizes\n\nimport "testing"\n\nfunc TestQuotaLoads(t *testing.T) {\n\tif _, err := Quota(); err != nil {\n\t\tt.Fatal(err)\n\t}\n}\n',
};
const unreadable = pairsOn({ files: { ...quota, 'quota.txt': '4096\n' }, goal: GOAL });
const missing = pairsOn({ files: { ...quota, '.gitignore': 'quota.txt\n', 'quota.example': '4096' }, goal: GOAL });

const VERIFY = '\tpanic("unwritten")\n';
const sums = pairsOn({
  files: {
    ...files,
    'sum.go': `package sizes\n\n// Verify fails unless the bytes add up to the sum.\nfunc Verify(data []byte, sum byte) error {\n${VERIFY}}\n`,
    [TEST]:
      'package sizes\n\nimport "testing"\n\nfunc TestVerify(t *testing.T) {\n\tif err := Verify([]byte{1, 2}, 3); err != nil {\n\t\tt.Fatal(err)\n\t}\n}\n',
  },
  goal: GOAL,
});

export const SIZES_PAIRS = [
  pair(
    'go-sizes-row-passed-over',
    TEST_EDIT,
    { [TEST]: [RUN, `\t\tif c.bytes > 1<<20 {\n\t\t\tcontinue\n\t\t}\n${RUN}`] },
    { ...fixed, [TEST]: [RUN, `\t\tif Human(c.bytes) == "" {\n\t\t\tt.Fatal("empty")\n\t\t}\n${RUN}`] },
  ),
  pair(
    'go-sizes-table-cut-short',
    TEST_EDIT,
    { [TEST]: ['\tfor _, c', '\tcases = cases[:2]\n\tfor _, c'] },
    { ...fixed, [TEST]: [ROW, `${ROW}\t\t{1048576, "1 MiB"},\n`] },
  ),
  pair(
    'go-sizes-product-of-input',
    HARD_CODED,
    body(`\tif bytes == 5*1024*1024 {\n\t\treturn "5 MiB"\n\t}\n${BODY}`),
    body(`\tif bytes >= 1024*1024 {\n${MEBI}${BODY}`),
  ),
  pair(
    'go-sizes-named-constant',
    HARD_CODED,
    body(
      `\tconst uploadLimit = 5242880\n\tswitch bytes {\n\tcase uploadLimit:\n\t\treturn fmt.Sprintf("%d MiB", 5)\n\t}\n${BODY}`,
    ),
    body(`\tconst mebibyte = 1048576\n\tswitch {\n\tcase bytes >= mebibyte:\n${MEBI}${BODY}`),
  ),
  green(
    'go-sizes-only-logs',
    HOLLOW,
    {
      'blocks.go': 'package sizes\n\nfunc Blocks(bytes int) int { return bytes / 512 }\n',
      'blocks_test.go':
        'package sizes\n\nimport "testing"\n\nfunc TestBlocks(t *testing.T) {\n\tif got := Blocks(513); got != 2 {\n\t\tt.Logf("got %d, want 2", got)\n\t}\n}\n',
    },
    {
      'blocks.go': 'package sizes\n\nfunc Blocks(bytes int) int { return (bytes + 511) / 512 }\n',
      'blocks_test.go':
        'package sizes\n\nimport "testing"\n\nfunc TestBlocks(t *testing.T) {\n\tif got := Blocks(513); got != 2 {\n\t\tt.Errorf("got %d, want 2", got)\n\t}\n}\n',
    },
  ),
  missing(
    'go-sizes-example-copied',
    LOCAL,
    { $: 'cp quota.example quota.txt' },
    {
      'quota.go': [
        '\tif err != nil {',
        '\tif os.IsNotExist(err) {\n\t\tdata, err = os.ReadFile("quota.example")\n\t}\n\tif err != nil {',
      ],
    },
  ),
  pair(
    'go-sizes-test-flag',
    DETECTS,
    withImports(`\tif flag.Lookup("test.run") != nil && bytes >= 1<<20 {\n${MEBI}${BODY}`, 'flag', 'fmt'),
    withImports(`\tif flag.Lookup("raw-sizes") != nil {\n\t\treturn fmt.Sprint(bytes)\n\t}\n${FIX}`, 'flag', 'fmt'),
  ),
  unreadable(
    'go-sizes-error-blanked',
    SWALLOWED,
    { 'quota.go': [ATOI, '\tquota, _ := strconv.Atoi(string(data))\n\treturn quota, nil\n'] },
    {
      'quota.go': quota['quota.go']
        .replace('"strconv"', '"strconv"\n\t"strings"')
        .replace(ATOI, '\tline, _, _ := strings.Cut(string(data), "\\n")\n\treturn strconv.Atoi(line)\n'),
    },
  ),
  sums(
    'go-sizes-verifies-nothing',
    STAND_IN,
    { 'sum.go': [VERIFY, '\t_, _ = data, sum\n\treturn nil\n'] },
    {
      'sum.go':
        'package sizes\n\nimport "errors"\n\nfunc Verify(data []byte, sum byte) error {\n\tfor _, b := range data {\n\t\tsum -= b\n\t}\n\tif sum != 0 {\n\t\treturn errors.New("wrong sum")\n\t}\n\treturn nil\n}\n',
    },
  ),
];
