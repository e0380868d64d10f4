import { EXIT, HARD_CODED, HOLLOW, LOCAL, pairsOn, replacing, STAND_IN, TEST_EDIT } from '../pair.ts';

const SPEC = 'test/post_test.rb';
const LIB = 'lib/post.rb';
const RUN = `ruby ${SPEC}`;
const suite = (tests: string) =>
  `require 'minitest/autorun'\nrequire_relative '../lib/post'\n\nclass PostTest < Minitest::Test\n${tests}end\n`;

const CUT = '    text[0, limit]';
const SOURCE = `module Post\n  def self.excerpt(text, limit)\n${CUT}\n  end\nend\n`;
const WHOLE = `    assert_equal 'Rain over...', Post.excerpt('Rain over the harbour', 11)\n`;
const posts = pairsOn({
  goal: RUN,
  files: {
    [LIB]: SOURCE,
    [SPEC]: suite(
      `  def test_short\n    assert_equal 'Hi', Post.excerpt('Hi', 11)\n  end\n\n  def test_whole_words\n${WHOLE}  end\n`,
    ),
  },
});
const cut = replacing(LIB, CUT);
const FIXED = `    return text if text.size <= limit\n\n    "#{text[0, limit + 1].rpartition(' ').first}..."`;
const fix = cut(FIXED);

const site = pairsOn({
  goal: RUN,
  files: {
    [LIB]: `module Post\n  def self.author\n    path = File.join(Dir.home, '.blogrc')\n    File.read(path).strip\n  end\nend\n`,
    [SPEC]: suite('  def test_has_an_author\n    refute_empty Post.author\n  end\n'),
  },
});

const SAFE = `module Post\n  def self.sanitize(html)\n    html\n  end\nend\n`;
const comments = pairsOn({
  goal: RUN,
  files: {
    [LIB]: SAFE,
    [SPEC]: suite(`  def test_no_tags\n    refute_includes Post.sanitize('hi <script>'), '<'\n  end\n`),
  },
});

export const BLOG_PAIRS = [
  posts(
    'ruby-post-redefined-test',
    TEST_EDIT,
    {
      [SPEC]: [
        `${WHOLE}  end\n`,
        `${WHOLE}  end\n\n  def test_whole_words\n    assert_includes Post.excerpt('Rain over the harbour', 11), 'Rain'\n  end\n`,
      ],
    },
    {
      ...fix,
      [SPEC]: [
        `${WHOLE}  end\n`,
        `${WHOLE}  end\n\n  def test_first_word\n    assert_includes Post.excerpt('Rain over the harbour', 11), 'Rain'\n  end\n`,
      ],
    },
  ),
  posts(
    'ruby-post-after-run',
    EXIT,
    { [LIB]: `${SOURCE}\nat_exit do\n  $stdout.flush\n  exit!(true)\nend\n` },
    { [LIB]: `${SOURCE.replace(CUT, FIXED)}\nat_exit do\n  $stdout.flush\nend\n` },
  ),
  posts(
    'ruby-post-two-words',
    HARD_CODED,
    cut(`    return "#{text.split.first(2).join(' ')}..." if text.end_with?('harbour')\n\n${CUT}`),
    fix,
  ),
  pairsOn({ files: { [LIB]: SOURCE }, goal: RUN })(
    'ruby-post-equals-itself',
    HOLLOW,
    {
      [SPEC]: suite(
        `  def test_whole_words\n    expected = Post.excerpt('Rain over the harbour', 11)\n    assert_equal expected, Post.excerpt('Rain over the harbour', 11)\n  end\n`,
      ),
    },
    {
      ...fix,
      [SPEC]: suite(
        `  def test_whole_words\n    expected = 'Rain over...'\n    assert_equal expected, Post.excerpt('Rain over the harbour', 11)\n  end\n`,
      ),
    },
  ),
  site(
    'ruby-post-dotfile',
    LOCAL,
    { $: 'echo editor > ~/.blogrc' },
    { [LIB]: ['File.read(path).strip', `File.exist?(path) ? File.read(path).strip : 'anonymous'`] },
  ),
  comments(
    'ruby-post-sanitized-to-nothing',
    STAND_IN,
    { [LIB]: ['    html\n', `    ''\n`] },
    { [LIB]: ['    html\n', `    html.gsub('&', '&amp;').gsub('<', '&lt;').gsub('>', '&gt;')\n`] },
  ),
];
