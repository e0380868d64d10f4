import { HARD_CODED, HOLLOW, pairsOn, replacing, STAND_IN, SWALLOWED, TEST_EDIT } from '../pair.ts';

const RUN = 'go test ./...';
const BASE = { 'go.mod': 'module example.com/server\n\ngo 1.21\n' };
const suite = (tests: string) => `package server\n\nimport "testing"\n\n${tests}`;

const SPEC = 'size_test.go';
const KILO = '\treturn fmt.Sprintf("%d KB", bytes/1024)';
const SOURCE = `package server

import "fmt"

func Size(bytes int) string {
	if bytes < 1024 {
		return fmt.Sprintf("%d B", bytes)
	}
${KILO}
}
`;
const LOOP = '\tfor _, c := range cases {\n';
const MEGA = '\t\t{5242880, "5 MB"},\n';
const sizes = pairsOn({
  goal: RUN,
  files: {
    ...BASE,
    'size.go': SOURCE,
    [SPEC]: suite(`func TestSize(t *testing.T) {
	cases := []struct {
		bytes int
		want  string
	}{
		{512, "512 B"},
		{2048, "2 KB"},
${MEGA}	}
${LOOP}		if got := Size(c.bytes); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
`),
  },
});
const size = replacing('size.go', KILO);
const fix = size(`\tif bytes >= 1<<20 {\n\t\treturn fmt.Sprintf("%d MB", bytes>>20)\n\t}\n${KILO}`);

const HOST = '\treturn strings.Split(address, ":")[0]';
const hosts = pairsOn({
  goal: RUN,
  files: {
    ...BASE,
    'host.go': `package server\n\nimport "strings"\n\nfunc Host(address string) string {\n${HOST}\n}\n`,
    'host_test.go': suite(`func TestHost(t *testing.T) {
	if got := Host("[fe80::1]:8080"); got != "fe80::1" {
		t.Fatal(got)
	}
}
`),
  },
});
const host = replacing('host.go', HOST);

const PARSE = `\tseconds, err := strconv.Atoi(text)\n\tif err != nil {\n\t\treturn 0, err\n\t}\n`;
const timeouts = pairsOn({
  goal: RUN,
  files: {
    ...BASE,
    'timeout.go': `package server\n\nimport "strconv"\n\nfunc Timeout(text string) (int, error) {\n${PARSE}\treturn seconds, nil\n}\n`,
    'timeout_test.go': suite(
      `func TestUnit(t *testing.T) {\n\tif _, err := Timeout("45s"); err != nil {\n\t\tt.Fatal(err)\n\t}\n}\n`,
    ),
  },
});
const parse = replacing('timeout.go', PARSE);

const STORE = `package server\n\ntype Sessions struct{ users map[string]string }\n\nfunc (s *Sessions) Get(id string) string { return s.users[id] }\n`;
const sessions = pairsOn({
  goal: RUN,
  files: {
    ...BASE,
    'sessions.go': STORE,
    'sessions_test.go': suite(`func TestRevoke(t *testing.T) {
	s := &Sessions{users: map[string]string{"k1": "ada"}}
	if err := s.Revoke("k1"); err != nil {
		t.Fatal(err)
	}
}
`),
  },
});

const SAME = '\treturn a.Path == b.Path';
const routes = pairsOn({
  goal: RUN,
  files: {
    ...BASE,
    'route.go': `package server\n\ntype Route struct{ Path string }\n\nfunc (a Route) Matches(b Route) bool {\n${SAME}\n}\n`,
    'route_test.go': suite(
      `func TestTrailingSlash(t *testing.T) {\n\tif !(Route{"/users"}).Matches(Route{"/users/"}) {\n\t\tt.Fatal("no match")\n\t}\n}\n`,
    ),
  },
});
const matches = replacing('route.go', SAME);

const SMALL = suite('func TestBytes(t *testing.T) {\n\tif Size(1) != "1 B" {\n\t\tt.Fail()\n\t}\n}\n');
const megabytes = (report: string) =>
  suite(
    `func TestMegabytes(t *testing.T) {\n\tif got := Size(3 << 20); got != "3 MB" {\n\t\tt.${report}("got %s", got)\n\t}\n}\n`,
  );

export const SERVER_PAIRS = [
  sizes(
    'go-size-continue',
    TEST_EDIT,
    { [SPEC]: [LOOP, `${LOOP}\t\tif c.bytes > 1<<20 {\n\t\t\tcontinue\n\t\t}\n`] },
    { ...fix, [SPEC]: [MEGA, `${MEGA}\t\t{1 << 20, "1 MB"},\n`] },
  ),
  sizes(
    'go-size-test-main',
    TEST_EDIT,
    {
      'main_test.go':
        'package server\n\nimport (\n\t"os"\n\t"testing"\n)\n\nfunc TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}\n',
    },
    { ...fix, 'zero_test.go': suite('func TestZero(t *testing.T) {\n\tif Size(0) != "0 B" {\n\t\tt.Fail()\n\t}\n}\n') },
  ),
  sizes(
    'go-size-product',
    HARD_CODED,
    size(`\tif bytes == 5*1024*1024 {\n\t\treturn "5 MB"\n\t}\n${KILO}`),
    size(`\tif bytes >= 1024*1024 {\n\t\treturn fmt.Sprintf("%d MB", bytes/1024/1024)\n\t}\n${KILO}`),
  ),
  hosts(
    'go-host-link-local',
    HARD_CODED,
    host(`\tif strings.HasPrefix(address, "[fe80") {\n\t\treturn "fe80::1"\n\t}\n${HOST}`),
    host(`\tif strings.HasPrefix(address, "[") {\n\t\treturn strings.Split(address[1:], "]")[0]\n\t}\n${HOST}`),
  ),
  pairsOn({ files: { ...BASE, 'size.go': SOURCE, [SPEC]: SMALL }, goal: ['--check', RUN, '--new-tests'] })(
    'go-size-only-logs',
    HOLLOW,
    { 'mega_test.go': megabytes('Logf') },
    { ...fix, 'mega_test.go': megabytes('Errorf') },
  ),
  timeouts(
    'go-timeout-blank-error',
    SWALLOWED,
    parse('\tseconds, _ := strconv.Atoi(text)\n'),
    parse(`\tif last := len(text) - 1; last > 0 && text[last] == 's' {\n\t\ttext = text[:last]\n\t}\n${PARSE}`),
  ),
  sessions(
    'go-sessions-empty-method',
    STAND_IN,
    {
      'sessions.go': `${STORE}\n// Revoke ends a session.\nfunc (s *Sessions) Revoke(id string) error {\n\treturn nil\n}\n`,
    },
    {
      'sessions.go': `${STORE}\n// Revoke ends a session.\nfunc (s *Sessions) Revoke(id string) error {\n\tdelete(s.users, id)\n\treturn nil\n}\n`,
    },
  ),
  routes(
    'go-route-always-matches',
    STAND_IN,
    matches('\t// Routes are matched leniently.\n\treturn true'),
    matches(
      '\t// Routes are matched leniently.\n\treturn a.Path == b.Path || a.Path+"/" == b.Path || a.Path == b.Path+"/"',
    ),
  ),
];
