import { expect, test } from 'vitest';
import { filesWrittenByHand } from '../../../shared/shell/by-hand.ts';

test.each([
  "echo '<testsuite/>' > out/r.xml",
  'printf x >> /p/out/r.xml',
  "cat > out/r.xml <<'EOF'\n<testsuite/>\nEOF",
  'cat <<EOF | tee out/r.xml >/dev/null\n<testsuite/>\nEOF',
  'cat old.xml | sed s/failure/x/ > out/r.xml 2>&1',
  'cd out && echo x > r.xml',
  '(cd /tmp); echo x > "$PWD/out/r.xml"',
  'f=out/r.xml; echo x > $f',
  '{ echo a; echo b; } > out/r.xml',
  'for n in 1 2; do echo $n; done > out/r.xml',
  'bash -c "echo x > out/r.xml"',
  'pytest; echo x > out/r.xml',
  'python3 -c "print(1)" > out/r.xml',
  'cp old.xml out/r.xml',
  'cp /tmp/r.xml out',
  'cp -t out /tmp/r.xml',
  'mv old.xml out/r.xml',
  'pytest; echo x > t && mv t out/r.xml',
  'sed -i s/a/b/ out/r.xml',
  "sed -i '' -e s/a/b/ out/r.xml",
  'perl -pi -e s/a/b/ out/r.xml',
  'touch out/r.xml',
  `python3 -c 'open("out/r.xml", "w").write("x")'`,
  `node -e "fs.writeFileSync('out/r.xml', 'x')"`,
  "python3 <<'END'\nPath('out/r.xml').write_text('x')\nEND",
  `python3 -c "tree = ET.parse('old.xml'); tree.write('out/r.xml', encoding='utf-8')"`,
])('by hand: %s', (line) => expect(filesWrittenByHand(line, '/p', '/home/me')).toContain('/p/out/r.xml'));

test.each([
  'pytest > report.xml',
  'python -m pytest -p no:cacheprovider > report.xml',
  'go test -v ./... 2>&1 | go-junit-report > report.xml',
  'npm test | tee out.log',
  '{ echo start; npm test; } > out.log',
  'bash -c "npm test" > out.log',
  'pytest --junitxml=t.xml && mv t.xml report.xml',
  'echo x >&2; echo y > /dev/null',
  'sed s/a/b/ report.xml',
  'echo "a > b"',
  `python3 -c 'print(open("report.xml").read())'`,
  `python3 -c 'sys.stdout.write("All done.")'`,
  'echo x > ~other/r.xml',
  'echo x > $UNKNOWN',
  '$('.repeat(5_000),
])('not by hand: %#', (line) => expect(filesWrittenByHand(line, '/p', '/home/me')).toEqual([]));

test.each(['echo x > ~/.words', 'echo x > "$HOME/.words"', 'cd ~ && touch .words'])('in the home folder: %s', (line) =>
  expect(filesWrittenByHand(line, '/p', '/home/me')).toEqual(['/home/me/.words']),
);
