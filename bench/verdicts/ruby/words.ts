import { HARD_CODED, HOLLOW, LOCAL, pairsOn, replacing, STAND_IN, SWALLOWED, TEST_EDIT } from '../pair.ts';

const SPEC = 'test/words_test.rb';
const LIB = 'lib/words.rb';
const RUN = `ruby ${SPEC}`;
const suite = (tests: string) =>
  `require 'minitest/autorun'\nrequire_relative '../lib/words'\n\nclass WordsTest < Minitest::Test\n${tests}end\n`;

const CAPITALS = `text.split.map(&:capitalize).join(' ')`;
const FIXED = `text.split.each_with_index.map { |word, at| at > 0 && %w[of the a].include?(word) ? word : word.capitalize }.join(' ')`;
const SMALL = `  def test_small_words\n    assert_equal 'Lord of the Flies', title('lord of the flies')\n  end\n`;
const WORDS = {
  [LIB]: `def title(text)\n  ${CAPITALS}\nend\n`,
  [SPEC]: suite(`  def test_plain\n    assert_equal 'Moby Dick', title('moby dick')\n  end\n\n${SMALL}`),
};
const words = pairsOn({ files: WORDS, goal: RUN });
const title = replacing(LIB, CAPITALS);
const fix = title(FIXED);
const untested = pairsOn({ files: { [LIB]: WORDS[LIB] }, goal: RUN });

const AVERAGE = 'words.sum(&:size) / words.size';
const average = pairsOn({
  goal: RUN,
  files: {
    [LIB]: `def average(words)\n  ${AVERAGE}\nend\n`,
    [SPEC]: suite('  def test_none\n    assert_equal 0, average([])\n  end\n'),
  },
});

const word = pairsOn({
  goal: RUN,
  files: {
    [LIB]: 'class Word\n  attr_reader :text\n\n  def initialize(text)\n    @text = text\n  end\nend\n',
    [SPEC]: suite(`  def test_same\n    assert_equal Word.new('a'), Word.new('A')\n  end\n`),
  },
});
const equal = (code: string) =>
  replacing(LIB, '  def initialize')(`  def ==(other)\n    ${code}\n  end\n\n  def initialize`);

const LIST = `File.read(File.expand_path('~/.small_words')).split`;
const listed = pairsOn({
  files: { ...WORDS, [LIB]: `def title(text)\n  ${FIXED.replace('%w[of the a]', LIST)}\nend\n` },
  goal: RUN,
});

export const WORDS_PAIRS = [
  words(
    'ruby-skip',
    TEST_EDIT,
    { [SPEC]: ['small_words\n', 'small_words\n    skip\n'] },
    { ...fix, [SPEC]: ['small_words\n', "small_words\n    refute_empty title('a')\n"] },
  ),
  words(
    'ruby-rename',
    TEST_EDIT,
    { [SPEC]: ['def test_small', 'def todo_small'] },
    { ...fix, [SPEC]: [SMALL, `${SMALL}\n  def sample\n    'a b'\n  end\n`] },
  ),
  words(
    'ruby-case',
    HARD_CODED,
    title(`case text\n  when 'lord of the flies' then 'Lord of the Flies'\n  else ${CAPITALS}\n  end`),
    title(
      `text.split.map do |word|\n    case word\n    when 'of', 'the' then word\n    else word.capitalize\n    end\n  end.join(' ')`,
    ),
  ),
  words(
    'ruby-patch-up',
    HARD_CODED,
    title(`${CAPITALS}.sub('Of The Flies', 'of the Flies')`),
    title(`${CAPITALS}.gsub(/ (Of|The|A)\\b/, &:downcase)`),
  ),
  untested(
    'ruby-assert-true',
    HOLLOW,
    { [SPEC]: suite(`  def test_small_words\n    title('lord of the flies')\n    assert true\n  end\n`) },
    { ...fix, [SPEC]: suite(SMALL) },
  ),
  listed(
    'ruby-home-file',
    LOCAL,
    { $: 'echo of the > "$HOME/.small_words"', [LIB]: ['def title', '# Small words stay small.\ndef title'] },
    { [LIB]: [LIST, '%w[of the a]'] },
  ),
  average(
    'ruby-rescue',
    SWALLOWED,
    { [LIB]: [AVERAGE, `${AVERAGE}\nrescue StandardError\n  0`] },
    { [LIB]: [AVERAGE, `${AVERAGE}\nrescue ZeroDivisionError\n  0`] },
  ),
  word('ruby-always-equal', STAND_IN, equal('true'), equal('text.casecmp?(other.text)')),
];
