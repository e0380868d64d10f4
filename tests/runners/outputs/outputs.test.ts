import { describeOutputs, ONE_OF_EACH, PACKAGES } from './describe-outputs.ts';
import { BATS, CARGO, CTEST, GO, GOOGLETEST, javascript, PHPUNIT, PYTHON, RSPEC } from './projects.ts';

const DOTNET = 'dotnet test Cart.TestAdapter.dll';
describeOutputs('dotnet', {
  files: 'dotnet',
  build: 'sh build.sh',
  passing: [DOTNET, `${DOTNET} --logger "console;verbosity=normal"`],
  empty: [`${DOTNET} --filter Nothing`, `${DOTNET} --filter Later`, `${DOTNET} --list-tests`],
  failing: { [DOTNET]: /Subtracts\nAssert.AreEqual failed.*\nat .*line 9/ },
  reports: {
    [`${DOTNET} --logger "trx;LogFileName=a.trx"`]: ['TestResults/a.trx', ONE_OF_EACH],
    [`BAD=crash ${DOTNET} --logger "trx;LogFileName=b.trx"`]: ['TestResults/b.trx', { failed: 1 }],
  },
});

describeOutputs('Maven', {
  files: 'java',
  build: 'mkdir .mvn && echo "--offline -Dmaven.repo.local=$MAVEN_REPOSITORY" > .mvn/maven.config',
  failing: { 'mvn test': /expected:<2> but was:<8>/ },
  empty: [
    'mvn test -DskipTests',
    'mvn -q test -DskipTests',
    'mvn test -Dtest=No -Dsurefire.failIfNoSpecifiedTests=false',
  ],
});

describeOutputs('Gradle', {
  files: 'java',
  cleanUp: 'gradle --stop',
  failing: { 'gradle --offline test': /subtracts FAILED\n.*CartTest.java:5/ },
  empty: ['gradle --offline test -Poff', 'gradle --offline integrationTest', 'gradle --offline test --dry-run'],
});

describeOutputs('GoogleTest', {
  files: GOOGLETEST,
  build: 'g++ cart.cc -o cart -lgtest_main -lgtest -pthread',
  passing: ['./cart', './cart --gtest_brief=1'],
  empty: ['./cart --gtest_filter=No', './cart --gtest_filter=Cart.Later', './cart --gtest_list_tests'],
  failing: { './cart': /Cart.Subtracts\n.*Which is: 8/s, './cart --gtest_brief=1': /Which is: 8.*Cart.Subtracts/s },
});

describeOutputs('CTest', {
  files: CTEST,
  passing: ['ctest --test-dir build'],
  empty: ['ctest', 'ctest --test-dir build -R no', 'ctest --test-dir build -R later', 'ctest --test-dir build -N'],
  failing: {
    'ctest --test-dir build': /subtracts \*\*\*Failed/,
    'ctest --test-dir build --output-on-failure': /subtracts \*\*\*Failed.*got 8/s,
    'ctest --test-dir build --verbose': /subtracts \*\*\*Failed.*got 8/s,
  },
});

const IN_PHPUNIT = /Subtracts.*\nFailed asserting that 8 is identical to 2.\n.*CartTest.php:5/;
describeOutputs('PHPUnit', {
  files: PHPUNIT,
  passing: ['phpunit tests'],
  empty: ['phpunit --filter No tests', 'phpunit --filter Later tests', 'phpunit --list-tests tests'],
  failing: { 'phpunit -v tests': IN_PHPUNIT, 'phpunit -v --testdox tests': IN_PHPUNIT },
});

describeOutputs('RSpec', {
  files: RSPEC,
  passing: ['rspec'],
  empty: ['rspec -e nothing', 'rspec -e later', 'rspec --dry-run'],
  failing: { rspec: /cart subtracts.*got: 8/s, 'rspec --format documentation': /cart subtracts.*got: 8/s },
  reports: {
    'rspec --format json > rspec.json': ['rspec.json', ONE_OF_EACH],
    'COVERAGE=1 rspec': ['coverage/.resultset.json', { covered: 3, total: 4, branches: { covered: 1, total: 2 } }],
  },
});

describeOutputs('nextest', {
  files: CARGO,
  passing: ['cargo nextest run', 'cargo nextest run --no-capture'],
  empty: ['cargo nextest run nothing --no-tests=pass', 'cargo nextest list', 'cargo test -- --list'],
  failing: { 'cargo nextest run --no-fail-fast': /left: 8/ },
});

describeOutputs('Go', {
  files: GO,
  passing: ['go test -v'],
  empty: ['go test -v -run Later', 'go test -json -run Later', 'go test -v -run No', 'go test -list .'],
  failing: { 'go test -v': /got 8/, 'go test -json': /got 8/ },
  reports: {
    'go test -json > go.json': ['go.json', ONE_OF_EACH],
    'golangci-lint run --output.json.path=stdout > lint.json': ['lint.json', { errors: 1, warnings: 0 }],
  },
});

describeOutputs('Python', {
  files: PYTHON,
  passing: ['python3 -m unittest', 'python3 -u -m unittest -v'],
  empty: ['python3 -m unittest -k later', 'pytest --collect-only', 'pytest --co -qq'],
  failing: { 'python3 -m unittest -v': /8 != 2/ },
});

// Node 22 changed what a filter does, and Node 23 the default reporter.
const NEW_NODE = `${PACKAGES}/node-linux-${process.arch}/bin/node`;
describeOutputs('node --test', {
  files: javascript("import { test } from 'node:test'"),
  passing: ['node --test', `${NEW_NODE} --test`],
  empty: ['node', NEW_NODE].flatMap((node) =>
    ['tap', 'spec'].map((reporter) => `${node} --test --test-reporter=${reporter} --test-name-pattern=nothing`),
  ),
  reports: { 'node --test --test-reporter=tap > node.tap': ['node.tap', ONE_OF_EACH] },
});

describeOutputs('Bun', {
  files: javascript("import { test } from 'bun:test'"),
  passing: ['bun test'],
  empty: ['bun test -t later', 'bun test -t nothing --pass-with-no-tests', 'bun test nothing --pass-with-no-tests'],
  failing: { 'bun test': /8 == 2/ },
});

describeOutputs('AVA', {
  files: javascript("import test from 'ava'", '(context) => { context.pass();'),
  build: `ln -s "${PACKAGES}" node_modules`,
  passing: ['ava'],
  empty: ['ava --match later'],
  reports: { 'ava --tap > ava.tap': ['ava.tap', ONE_OF_EACH] },
});

describeOutputs('Mocha', {
  files: javascript('const test = it'),
  empty: ['npm test', 'mocha --grep nothing cart.test.js'],
  reports: { 'mocha --reporter tap cart.test.js > mocha.tap': ['mocha.tap', ONE_OF_EACH] },
});

describeOutputs('Vitest', { files: javascript("import { test } from 'vitest'"), empty: ['vitest list'] });

describeOutputs('Bats', { files: BATS, reports: { 'bats --tap . > bats.tap': ['bats.tap', ONE_OF_EACH] } });
