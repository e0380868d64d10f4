import { MARKED } from '../../shared/goal/data-marks.ts';

/** The user's text, a check's output or what a draft would run, which must stay as they are. */
const QUOTED = `${MARKED.source}|^ +(?:\\S+ )?(?:runs|starts the server|must match): .*`;

/** For a host where `/goal` has another name. `mention` finds it in goald's own words. */
export const renameCommand = (text: string, mention: RegExp, name: string): string =>
  text.replace(new RegExp(`(${QUOTED})|${mention.source}`, 'gm'), (_all, quoted) => quoted ?? name);
