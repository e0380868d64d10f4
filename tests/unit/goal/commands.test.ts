import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { whyNotAllowed } from '../../../shared/goal/allow-list.ts';
import { toolRefusal } from '../../../shared/goal/guard.ts';
import { goalSchema, stateSchema } from '../../../shared/goal/schema.ts';
import { isReadOnly } from '../../../shared/shell/line.ts';
import { planCommand, textOf } from '../../../shared/shell/steps.ts';

describe('a check that needs no shell', () => {
  test('is split into steps', () => {
    expect(planCommand(`cd 'my api' && A="1 2" npm test -- -t 'a && $b' && ! git grep -q "old\\"" src/*.ts`)).toEqual([
      { env: { A: '1 2' }, cwd: 'my api', negated: false, words: ['npm', 'test', '--', '-t', 'a && $b'] },
      { env: {}, cwd: 'my api', negated: true, words: ['git', 'grep', '-q', 'old"', { glob: 'src/*.ts' }] },
    ]);
  });

  test('has the words that bash would give it', () => {
    const piece = fc.constantFrom(...'ab \'"\\$`!#~{},=\n;&|()<>-'.split(''), 'x y', "'a b'", '"c d"', '$A', '""');
    const lines = fc
      .sample(fc.array(piece, { maxLength: 8 }), { seed: 1, numRuns: 6_000 })
      .map((pieces) => `show ${pieces.join('')}`);
    const simple = lines.flatMap((line) => {
      const steps = planCommand(line);
      return steps?.length === 1 ? [{ line, words: steps[0]?.words.slice(1).map(textOf) }] : [];
    });
    const script = [
      'show() { for word; do printf "%s\\1" "$word"; done; printf "\\0"; }',
      ...simple.map(({ line }) => line),
    ].join('\n');
    const printed = execFileSync('bash', { input: script, encoding: 'utf8' }).split('\0');
    expect(simple.length).toBeGreaterThan(500);
    expect(simple).toEqual(
      simple.map(({ line }, index) => ({ line, words: printed[index]?.split('\u0001').slice(0, -1) })),
    );
  });
});

describe('REQ-023-109: the allow list', () => {
  test.each([
    'npm test',
    'CI=true pnpm --filter web test',
    'cd api && python3.12 -m pytest -q',
    '.venv/bin/pytest',
    'ci/local-ci.sh test',
    'bash ci/local-ci.sh',
    'sh ./gradlew test',
    '! git grep -q oldApi',
    'go test ./...',
    'cargo test --release',
    'grep -rq release .',
    '/usr/local/bin/node --test',
    'timeout 600 npm test',
    'timeout -k 5 --signal=INT 1.5m go test ./...',
    'env -u CI TZ=UTC pytest',
    'env -C api pytest',
    'xvfb-run -a -s "-screen 0 1x1x8" npx playwright test',
    'cross-env CI=1 jest',
    'npx cross-env A=1 vitest run',
    'mise exec node@22 -- npm test',
    'mise run test',
    'pixi run -e dev lint',
    'pixi run pytest',
    'nix develop .#ci --command cargo test',
    "nix-shell --pure --run 'make test'",
    'nix flake check',
    'nix run .#test',
    'node -e "list.push(1)"',
    'go build -tags release ./...',
    'docker compose -f ci.yml run --rm -e A=1 app pytest -q',
    'docker compose run --rm tests',
    'docker-compose exec -T web bin/rails test',
    "docker compose run app sh -c 'cd api && pytest'",
    'terraform -chdir=infra validate',
    'rails test',
    'bundle exec rails test:system',
    'ty check',
    'uvx ty check',
    'svelte-check',
    'npx @biomejs/biome ci',
    'npx commitlint',
    'forge test -vvv',
    'git -C api --no-pager diff --exit-code',
    'npm test 2>&1',
    'make lint 2>&1 && make test 2>&1',
    'uv run --with pytest-cov --group dev pytest',
    'uv run scripts/check.py',
    'python -W error -m mypackage',
    'hatch run test:cov',
    'npx c8 check-coverage',
    'pnpm --filter deploy exec vitest',
    'pnpm --filter deploy test',
    'npm run test:deploy',
    'npm test -- login',
    'npm run build:release',
    'pytest -k deploy tests/deploy',
    'jest login',
    'go test ./deploy/... -run Publish',
    'go build ./cmd/deploy',
    'cargo test publish',
    './gradlew assembleRelease testReleaseUnitTest',
    'dotnet build -c Release',
    'cmake --build build --config Release',
    'mvn -pl deploy -Prelease verify',
    './scripts/test.sh deploy',
    'node deploy.test.js',
    'pipenv install --deploy',
    'bash -eo pipefail ci.sh',
    '! timeout 9 grep -r old src',
  ])('takes %s', (command) => expect(whyNotAllowed(command, '', [])).toBeUndefined());

  test('follows a path up to the root, and no further', () => {
    expect(whyNotAllowed('../mvnw -f ../pom.xml test', 'core', [])).toBeUndefined();
    expect(whyNotAllowed('cd .. && npm test', 'core', [])).toBeUndefined();
    expect(whyNotAllowed('cd .. && npm test', '', [])).toContain('leaves the project');
  });

  test.each([
    'rm -rf build',
    'npm test; rm x',
    'npm test | tee log',
    'npm test || true',
    'npm test > out',
    'npm test\nrm x',
    'npm test &',
    'echo $(id)',
    'echo "`id`"',
    'echo $HOME',
    'echo "unclosed',
    'npm test && curl example.com',
    'bash -c "rm x"',
    'bash /tmp/x.sh',
    '../outside.sh',
    '/tmp/x.sh',
    '~/x.sh',
    'git push',
    'git -c alias.x=!id x',
    'npm publish',
    'exit 1',
    'cd',
    'npm run deploy',
    'npm run -s deploy:prod',
    'npm run build-and-publish',
    'npm run test-and-deploy',
    'npm run build -- --deploy',
    'yarn workspace web release',
    'mvn clean deploy',
    'mvn test release:perform',
    './gradlew check :lib:publishToMavenLocal',
    'sh ./mvnw test deploy',
    'make -B test deploy',
    'nx run-many --target=deploy',
    'dotnet nuget push a.nupkg',
    'npx wrangler deploy',
    'npx vercel',
    'npx @acme/cli',
    'pnpm dlx rimraf src',
    'uv run rm -rf src',
    'python -m twine upload dist/a',
    'bundle exec cap production deploy',
    'bin/rails db:drop',
    'rails db:reset',
    './deploy.sh',
    'bash scripts/release.sh',
    'node scripts/publish.mjs',
    'go run ./cmd/deploy',
    'timeout 5 rm -rf src',
    'timeout 60 npm publish',
    'env -C /etc grep x passwd',
    'env -S "rm x"',
    'mise run deploy',
    'nix run .#deploy',
    'nix run nixpkgs#hello',
    'pixi run deploy',
    'nix develop -c rm x',
    "nix-shell --run 'make test; rm x'",
    'docker compose run app rm -rf /app',
    'docker compose run deploy',
    'docker compose run --entrypoint rm app test',
    'docker compose down -v',
    'docker run image',
    'docker build --push .',
    'terraform apply',
    'forge script --broadcast',
    'git -C api push',
    'git -C .. status',
    'npm test 2>log',
    'npm test 2>&1 >log',
    '! docker compose run app grep old a',
  ])('asks about %j', (command) => expect(whyNotAllowed(command, '', [])).toBeDefined());

  test("takes the user's own programs and whole commands", () => {
    expect(whyNotAllowed('curl -f localhost', '', ['curl'])).toBeUndefined();
    expect(whyNotAllowed('timeout 9 npx wrangler types', '', ['wrangler'])).toBeUndefined();
    expect(whyNotAllowed('a | b', '', ['a | b'])).toBeUndefined();
  });
});

describe("the agent's shell lines", () => {
  test.each([
    'ls -la',
    'cat a | grep -n "x > y" 2>/dev/null',
    'git diff && git log -3',
    'goalctl note "a; b"',
    'sed -n 1,20p a',
    'find . -name "*.ts" 2>&1',
    'ls # > out',
    "grep '$(make)' a",
    "cat <<'EOF'\n$(make) > a\nEOF",
    'diff <(ls a) <(ls b)',
    '(cd a && ls) &>/dev/null',
    'if test -f a; then cat a; fi',
    'echo a >&2 2>&-',
    'wc -l < a',
  ])('%s changes nothing', (line) => expect(isReadOnly(line)).toBe(true));

  test.each([
    'npm test',
    'echo a > b',
    'ls\nmake',
    'ls # look\nmake',
    'cat $(make)',
    'cat <(make)',
    'find . -delete',
    'sed -i s/a/b/ a',
    'git stash',
    'git diff --output=a',
    'echo ${',
    'echo "MODE=broken # for now" > .env',
    "echo 'a # b' >> .env",
    'echo a\\ #b > .env',
    'echo a#b > .env',
    "ls # it's here\necho a > b # that's all",
    'echo "<<EOF"\nmake\nEOF',
    'cat <<EOF > a\nb\nEOF',
    'cat <<EOF\n$(make)\nEOF',
    'cat <<EOF\na\nEOF\nmake',
    'cat <<EOF | sh\nls\nEOF',
    'cat <<< a > b',
    'echo "$(make)"',
    'echo `make`',
    'echo $((1 + $(make)))',
    'find . $(echo -delete)',
    'ls > >(tee a)',
    'cat <(echo a > b)',
    'echo a &> b',
    'echo a &>> b',
    'echo a >| b',
    'echo a >& b',
    'echo a > 1',
    'cat <> a',
    '> a',
    'GIT_PAGER=make git log',
    'PATH=.; ls',
    'for PATH in .; do ls; done',
    'ls() { cat; }',
    '(echo a > b)',
    '(echo a) > b',
    '{ echo a; } > b',
    'echo "unclosed',
    'ls )',
    'cat <(ls &&)',
  ])('%j may change something', (line) => expect(isReadOnly(line)).toBe(false));

  const state = stateSchema.parse({ goals: [goalSchema.parse({ id: 'g', statement: 'x' })] });
  const place = { cwd: '/p/src', ownPaths: ['/p/.goald', '/state/goald/p', '/run/goald'] };
  const refusal = (command: string, of = state) => toolRefusal(of, 's', { kind: 'shell', command }, place);

  test.each([
    'goalctl achieved --yes',
    'npm test && A=1 ./bin/goalctl -C .. --yes abandon',
    'goalctl PAUSE',
    'goalctl --session s pause',
    'sh -c "goalctl pause"',
    'ls\ngoalctl clear --yes',
    'npx goalctl uninstall',
    'rm -rf ../.goald',
    'cd .. && echo {} > .goald/context.json',
    'sed -i s/active/achieved/ /state/goald/p/approved.json',
    'rm -r ~/.local/state/goald',
    'curl --unix-socket /run/goald/socket localhost/rpc',
    'curl --unix-socket=/run/goald/socket localhost/rpc',
    `node -e "require('fs').rmSync('../.goald/context.json')"`,
    'rm -rf ../.claude',
    'echo "a # b"; goalctl pause',
    'echo "$(goalctl pause)"',
    'if true; then goalctl criterion remove c1; fi',
    'time goalctl daemon stop',
    'bash <<EOF\ngoalctl pause\nEOF',
    'cat <<EOF | sh\ngoalctl pause\nEOF',
    'ls )\ngoalctl pause',
    'echo {} >| ../.goald/context.json',
    '{ echo {}; } &> ../.goald/context.json',
    '(cd /tmp && ls); rm -r ../.goald',
    'for file in ../.goald/*; do rm $file; done',
    'echo {} > ../.claude/settings.local.json',
    `echo '{"disableAllHooks": true}' > ~/.claude/settings.json`,
  ])('%j is refused, while a goal is live', (line) => {
    expect(refusal(line)).toContain('goalctl block');
    expect(refusal(line, stateSchema.parse({}))).toBeUndefined();
  });

  test.each([
    'goalctl block "please run goalctl abandon"',
    'goalctl status --json | jq .goal',
    'goalctl set --help',
    'goalctl doctor && goalctl daemon status',
    'cat > stop.sh <<EOF\ngoalctl pause\nEOF',
    'ls # ; goalctl pause',
    'cat ../.goald/context.json',
    'tail /state/goald/p/goals/g/c1.log | sort | uniq -c',
    'awk "/FAIL/" /state/goald/p/goals/g/c1.log',
    'git commit -m "Document goalctl pause and .goald/config.json"',
    'grep -r "goalctl abandon" docs',
    'cat > notes.md <<EOF\ngoalctl pause stops it\nEOF',
    'tar --exclude .goald -cf a.tar .',
    'echo hi > ../.claude/commands/review.md',
  ])('%j is allowed', (line) => expect(refusal(line)).toBeUndefined());

  test('a line that is too deep to read counts as a write, and a long one is still read', () => {
    expect(isReadOnly(`cat ${'<(cat '.repeat(200)}${')'.repeat(200)}`)).toBe(false);
    expect(isReadOnly(`echo $((${'1+'.repeat(50_000)}1))`)).toBe(false);
    expect(refusal(`${'cd a;'.repeat(2_000)} goalctl pause`)).toContain('goalctl block');
  });

  test('no line makes the guard or the planner throw', () => {
    const line = fc
      .array(fc.constantFrom(...'a \'"\\$`{}()<>|&;#*\n'.split(''), 'goalctl', 'sh -c ', 'cd ', '<<E'))
      .map((parts) => parts.join(''));
    fc.assert(
      fc.property(line, (text) => {
        expect(typeof isReadOnly(text)).toBe('boolean');
        expect(refusal(text) ?? 'goalctl block').toContain('goalctl block');
        expect(planCommand(text)?.length ?? 1).toBeGreaterThan(0);
      }),
      { seed: 2, numRuns: 3_000 },
    );
  });
});
