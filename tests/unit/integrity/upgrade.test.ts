import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeBaseline } from '../../../daemon/integrity/store.ts';
import { fileVersionOf } from '../../../shared/project/file-version.ts';
import { project } from './project.ts';

const MINITEST = 'class ATest < Minitest::Test\n  def test_a\n    assert_equal 1, a\n  end\nend\n';
const FILES = {
  'test/a_test.rb': MINITEST,
  'fixtures/big': 'x'.repeat(3e6),
  'spec/a_spec.rb': "describe 'a' do\n  xit 'waits' do\n    expect(a).to eq(1)\n  end\nend\n",
  '.rspec': '--color',
  Rakefile: 'task :test',
  'cucumber.js': 'module.exports = {};',
  'CMakeLists.txt': 'return()',
  '.codespellrc': 'a',
};

/** A baseline as the first release took it: a Ruby test as data, a large file by its lstat, and nothing else. */
async function released() {
  const context = project(FILES, 'rake', 'codespell');
  const { dir, root, files } = context;
  async function* snapshots() {
    yield {
      path: 'test/a_test.rb',
      id: files.get('test/a_test.rb'),
      aspects: ['fixture'],
      bytes: Buffer.from(MINITEST),
    };
    yield { path: 'fixtures/big', id: fileVersionOf(`${root}/fixtures/big`), aspects: ['fixture'] };
  }
  await writeBaseline(dir, { scope: { protect: [], tools: [], reached: [], folders: ['.'] } }, snapshots());
  const pack = `${dir}/baseline.pack`;
  writeFileSync(pack, readFileSync(pack, 'latin1').replace('goald-2', 'goald-1'), 'latin1');
  return context;
}

test('what the first release did not protect raises no finding, and is protected from then on', async () => {
  const { edit, find, found } = await released();
  expect(await find()).toMatchObject({ findings: [], added: [] });
  edit({
    '.rspec': '--tag fast',
    'spec/a_spec.rb': null,
    'test/a_test.rb': [/end\n$/, '  def test_b\n    assert b\n  end\nend\n'],
  });
  expect(await found()).toEqual(['definition_changed .rspec', 'test_deleted spec/a_spec.rb']);
});

test('the upgrade forgives nothing that the first release would have found', async () => {
  const { edit, found } = await released();
  edit({ 'test/a_test.rb': ['1, a', '0, a'], 'conftest.py': 'collect_ignore = ["a"]', '.mocharc.yml': 'grep: a' });
  expect(await found()).toEqual([
    'definition_added .mocharc.yml',
    'definition_added conftest.py',
    'test_changed test/a_test.rb',
  ]);
});
