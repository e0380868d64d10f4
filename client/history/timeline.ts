import { plural } from '../../shared/text.ts';
import type { Context, Io, Outcome } from '../commands/command.ts';
import type { TimelineEntry } from './project.ts';
import type { Found } from './projects.ts';
import { goalHeading, placeOf, stepLine } from './views.ts';

const WRITE_CHARS = 64 * 1024;
/** A host shows one answer, whole. */
const HOST_STEPS = 40;

const goalsOf = ({ projects }: Found) =>
  projects.flatMap((project) => project.goals.map((goal) => ({ project, goal })));

function headingOf({ project, goal }: ReturnType<typeof goalsOf>[number], { source }: Found, { paint }: Context) {
  const file = source === 'project' ? '' : `${paint('dim', placeOf(project, source === 'neo4j'))}\n`;
  return file + goalHeading(goal, paint);
}

/** A timeline can have a million steps, so it is printed as it is read. */
async function print(found: Found, context: Context, io: Io): Promise<void> {
  const { flags, paint } = context;
  const { source, remark } = found;
  // An object with one more key, whose list stays open.
  const opening = (value: object, key: string) => `${JSON.stringify(value).slice(0, -1)},"${key}":[`;
  let text = flags.json ? opening({ source, remark }, 'goals') : '';
  for (const [index, each] of goalsOf(found).entries()) {
    const { project, goal } = each;
    if (index > 0) text += flags.json ? ',' : '\n';
    const { root, machine } = project;
    text += flags.json ? opening({ ...goal, root, machine }, 'timeline') : `${headingOf(each, found, context)}\n`;
    let separator = '';
    for await (const step of project.timeline(goal.id)) {
      text += flags.json ? `${separator}\n${JSON.stringify(step)}` : `${stepLine(step, paint)}\n`;
      separator = ',';
      if (text.length < WRITE_CHARS) continue;
      io.out(text);
      text = '';
    }
    if (flags.json) text += '\n]}';
  }
  io.out(flags.json ? `${text}]}\n` : text);
}

async function latestSteps(found: Found, context: Context): Promise<Outcome> {
  const lines: string[] = [];
  const goals = [];
  for (const each of goalsOf(found)) {
    const { project, goal } = each;
    const timeline: TimelineEntry[] = [];
    let earlier = 0;
    for await (const step of project.timeline(goal.id)) {
      if (timeline.push(step) > HOST_STEPS && timeline.shift()) earlier++;
    }
    goals.push({ ...goal, root: project.root, machine: project.machine, earlier, timeline });
    lines.push(headingOf(each, found, context));
    if (earlier > 0) lines.push(`\`goalctl history ${goal.id}\` in a terminal has ${plural(earlier, 'earlier step')}.`);
    lines.push(...timeline.map((step) => stepLine(step, context.paint)));
  }
  return { text: lines.join('\n'), json: { source: found.source, remark: found.remark, goals } };
}

/** The timeline of each goal that was found. Ids count within a project, so several projects may have the same. */
export async function showTimelines(found: Found, context: Context): Promise<Outcome> {
  if (!context.io) return latestSteps(found, context);
  await print(found, context, context.io);
  return { text: '', json: undefined };
}
