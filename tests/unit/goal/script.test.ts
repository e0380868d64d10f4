import { expect, test } from 'vitest';
import { commandsInScript } from '../../../shared/shell/script.ts';

test.each([
  ['echo "a # b" && ./check.sh # ./old.sh', ['echo|a # b', './check.sh']],
  ['"$(dirname "$0")/lint.sh" --all > out 2>&1', ['dirname|$0', './lint.sh|--all']],
  ['RUN="npm run"\n$RUN lint', ['npm|run|lint']],
  ['RUN=(npm run lint)\nexec "${RUN[@]}"', ['npm|run|lint']],
  ['if true; then\r\n  sh < check.sh\r\nfi\r\n', ['true', 'sh|check.sh']],
  ['cat <<EOF\n./text.sh\nEOF\nbash <<EOF\n./check.sh\nEOF', ['cat', 'bash', './check.sh']],
  ['else ./a.sh\n./b.sh', ['./a.sh', './b.sh']],
])('%j runs %j', (script, commands) => {
  expect(commandsInScript(script).map((words) => words.join('|'))).toEqual(commands);
});
