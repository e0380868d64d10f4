import { describe, expect, test } from 'vitest';
import { openProject } from '../support/project.ts';

describe('US-005 FR-005: the Stop hook', () => {
  test('holds a worker with the failing output, and lets it go once the check passes', async () => {
    const project = await openProject();
    await project.set();
    const agent = await project.worker();

    const { hold } = await agent.stop({ last_assistant_message: 'All tests pass.' });
    expect(hold).toMatch(/^Goal not achieved\. Remaining: \[\.\/check\.sh\]\. Continue working\./);
    expect(hold).toContain('FAIL: app.txt says broken');
    expect(hold).toContain('goalctl block');

    await agent.edit({ 'app.txt': 'fixed' });
    const answer = await agent.stop({ stop_hook_active: true });
    expect(answer.hold).toBeUndefined();
    expect(answer.notice).toContain('Goal achieved: Fix the app');
    expect(await project.goal()).toMatchObject({ status: 'achieved', ending: { how: 'proven' } });
    expect(project.sounds).toContain('achieved');
  });
});
