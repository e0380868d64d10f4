import { styleText } from 'node:util';

export type Style = 'bold' | 'dim' | 'green' | 'red' | 'yellow' | 'cyan';
export type Paint = (style: Style, text: string) => string;

export const NO_PAINT: Paint = (_style, text) => text;

export const createPaint = (hasColour: boolean): Paint =>
  hasColour ? (style, text) => styleText(style, text, { validateStream: false }) : NO_PAINT;
