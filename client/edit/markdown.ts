// A goal as Markdown, for $EDITOR and for hosts' editor dialogs. parseGoal(renderGoal(goal)) equals goal.
export type { EditableCriterion, EditableGoal } from './format.ts';
export { parseGoal } from './parse.ts';
export { renderGoal } from './render.ts';
