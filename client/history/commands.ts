import { badInput } from '../../shared/errors.ts';
import type { GoalSummary } from '../../shared/project/history-summary.ts';
import { clip, oneLine, plural } from '../../shared/text.ts';
import type { Context, Outcome, Run } from '../commands/command.ts';
import { type Found, withProjects } from './projects.ts';
import { statisticsOf } from './statistics.ts';
import { showTimelines } from './timeline.ts';
import { goalsText, placeOf, projectsText, statisticsText } from './views.ts';

/** A host shows one answer, whole. */
const HOST_GOALS = 20;

/** An active goal's time has run on since its last entry. */
function upToNow(goal: GoalSummary): GoalSummary {
  const since = goal.status === 'active' && !goal.how ? Date.now() - Date.parse(goal.as_of) : 0;
  return since > 0 ? { ...goal, active_ms: goal.active_ms + since, as_of: new Date().toISOString() } : goal;
}

function lookBack(context: Context, goalId: string | undefined, show: (found: Found) => Outcome | Promise<Outcome>) {
  const { connection, flags, paint } = context;
  return withProjects(connection, { all: !!flags.all, goalId }, async (found) => {
    for (const project of found.projects) project.goals = project.goals.map(upToNow);
    const { text, json } = await show(found);
    const remark = found.remark && !flags.json && paint('dim', oneLine(found.remark));
    return { json, text: [text, remark].filter(Boolean).join('\n\n') };
  });
}

function nothingYet({ source }: Found, { program }: Context): string {
  const elsewhere = ` in this project yet. \`${program} history --all\` looks in every project.`;
  return `No goal has been set${source === 'project' ? elsewhere : ' yet.'}`;
}

function listGoals(found: Found, context: Context): Outcome {
  const { projects, source, remark } = found;
  const { io, paint } = context;
  const sections = projects.map((project) => {
    const shown = io ? project.goals : project.goals.slice(-HOST_GOALS);
    const earlier = project.goals.length - shown.length;
    return [
      ...(source === 'project' ? [] : [paint('bold', placeOf(project, source === 'neo4j'))]),
      ...(earlier > 0 ? [`\`goalctl history\` in a terminal has ${plural(earlier, 'earlier goal')}.`] : []),
      goalsText(shown, paint),
    ].join('\n');
  });
  const goals = projects.flatMap(({ goals, root, machine }) => goals.map((goal) => ({ ...goal, root, machine })));
  return { text: sections.join('\n\n') || nothingYet(found, context), json: { source, remark, goals } };
}

export const history: Run = (context) => {
  const [goalId] = context.args;
  return lookBack(context, goalId, (found) => {
    if (!goalId) return listGoals(found, context);
    if (found.projects.length > 0) return showTimelines(found, context);
    const list = `\`${context.program} history${context.flags.all ? ' --all' : ''}\` lists them.`;
    throw badInput([`There is no goal "${clip(oneLine(goalId), 80)}".`, list, found.remark].join(' ').trim());
  });
};

export const stats: Run = (context) =>
  lookBack(context, undefined, (found) => {
    const { source, remark } = found;
    const overall = statisticsOf(found.projects.flatMap(({ goals }) => goals));
    const projects = found.projects.map(({ root, machine, goals }) => ({ root, machine, ...statisticsOf(goals) }));
    const each = source === 'project' ? '' : `\n\n${projectsText(projects, source === 'neo4j', context.paint)}`;
    return {
      text: overall.goals > 0 ? statisticsText(overall, context.paint) + each : nothingYet(found, context),
      json: { source, remark, ...overall, ...(source !== 'project' && { projects }) },
    };
  });
