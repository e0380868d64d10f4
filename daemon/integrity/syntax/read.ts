import type { Pace } from '../../../shared/pace.ts';
import type { Language } from '../scope/conventions.ts';
import { readBraces } from './braces.ts';
import { readWithLezer } from './lezer.ts';
import type { Statement } from './statement.ts';

export const readStatements = (language: Language, path: string, text: string, pace: Pace): Promise<Statement[]> =>
  language === 'javascript' || language === 'python'
    ? readWithLezer(path, text, pace)
    : readBraces(language, text, pace);
