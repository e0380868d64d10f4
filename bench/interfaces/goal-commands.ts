import { CHECK, setGoal, withChanges } from './inputs.ts';
import type { Part, Timer } from './timer.ts';

const NOT_MET = { exits: [1] };

async function defining(timer: Timer, round: number): Promise<void> {
  const { project } = timer;
  await timer.command('propose', ['Fix it', '--check', CHECK]);
  await timer.command('cancel');
  await timer.command('import --dry-run', ['prd.md']);
  await timer.command('criterion add', ['More docs']);
  await timer.command('criterion remove', [(await project.rpc('goal.status')).goal.criteria.at(-1).id]);
  project.write(
    '../bin/editor',
    `#!/bin/sh\ntext=$(grep '' "$1")\necho "\${text%%pass*}pass ${round}\${text#*pass}" > "$1"\n`,
  );
  project.env.EDITOR = 'editor';
  await timer.command('edit');
}

async function following(timer: Timer): Promise<void> {
  await timer.command('check', [], { ...NOT_MET, label: 'after a change' });
  await timer.command('check', [], NOT_MET);
  await timer.command('check --only', [CHECK], NOT_MET);
  for (const line of ['status', 'status --line', 'status --json', 'review', 'review --diff', 'receipt']) {
    await timer.command(line);
  }
  await timer.firstOutput('status --watch');
  await timer.command('report', ['../junit.xml']);
}

async function working(timer: Timer): Promise<void> {
  await timer.command('note', ['A note']);
  await timer.command('task add', ['A task']);
  const { id } = (await timer.project.rpc('goal.status')).goal.tasks.at(-1);
  await timer.command('task start', [id]);
  await timer.command('task fail', [id, 'why']);
  await timer.command('task done', [id]);
  await timer.command('claim', ['c2', 'evidence']);
  await timer.command('accept', ['c2']);
  await timer.command('reject', ['c2', 'why']);
  await timer.command('snooze', ['1s', 'why']);
}

async function steering(timer: Timer): Promise<void> {
  await timer.command('block', ['why']);
  await timer.command('wait', [], NOT_MET);
  await timer.command('silence');
  await timer.command('unblock');
  await timer.project.rpc('goal.block', { reason: 'Which one?' });
  await timer.command('answer', ['This one']);
  await timer.command('pause');
  await timer.command('resume');
  await timer.command('leave', ['--session', 'bench']);
  await timer.command('start', ['--session', 'bench']);
}

async function lookingBack(timer: Timer): Promise<void> {
  for (const line of ['history', 'history --all', 'stats', 'stats --all', 'logs', 'dashboard'])
    await timer.command(line);
  await timer.command('history', [(await timer.project.rpc('goal.status')).goal.id], { label: 'of one goal' });
  const { id } = JSON.parse(timer.project.ctl('history', '--json')).goals.at(-1);
  await timer.command('receipt', [id], { label: 'of a past goal' });
  await timer.firstOutput('logs --follow');
}

/** The commands on a live goal. */
export const timeGoalCommands: Part = async (timer, round) => {
  timer.project.hook('UserPromptSubmit', { prompt: 'carry on' });
  await withChanges(timer.project, async () => {
    for (const some of [following, working, steering, defining, lookingBack]) await some(timer, round);
  });
  await timer.command('verify', [], NOT_MET);
};

/** The commands that begin and end a goal. */
export const timeEndings: Part = async (timer) => {
  const { project } = timer;
  await timer.command('achieved', ['--yes']);
  await timer.command('clear', ['--yes']);
  await timer.command('set', ['Fix it', '--check', CHECK, '--allow']);
  await timer.command('abandon', ['--yes']);
  project.ctl('propose', 'Fix it', '--check', CHECK);
  await timer.command('approve', ['--yes', '--allow']);
  await timer.command('import', ['prd.md', '--yes', '--replace', '--allow']);
  await setGoal(project);
};
