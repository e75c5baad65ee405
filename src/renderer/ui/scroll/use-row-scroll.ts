import { useState } from 'react';
import type { Measured } from '../use-size.ts';
import { maxTop, rowWindow, type RowWindow, topRevealing } from './row-window.ts';

export interface Scroll extends RowWindow {
  measure: Measured['measure'];
  scrollBy: (pixels: number) => void;
  scrollTo: (fraction: number) => void;
}

export interface RowScroll extends Scroll {
  reveal: (first: number, last?: number) => void;
}

/** Scrolls any number of equal rows. The position is only a number, so no element is ever that tall. */
export function useRowScroll(viewport: Measured, count: number, rowHeight: number): RowScroll {
  const [top, setTop] = useState(0);
  const geometry = { count, rowHeight, height: viewport.height };
  const settle = (wanted: number): number => Math.max(0, Math.min(wanted, maxTop(geometry)));
  return {
    ...rowWindow(top, geometry),
    measure: viewport.measure,
    scrollBy: (pixels) => setTop((current) => settle(settle(current) + pixels)),
    scrollTo: (fraction) => setTop(fraction * maxTop(geometry)),
    reveal: (first, last = first) =>
      setTop((current) => topRevealing(settle(current), first, last, geometry)),
  };
}
