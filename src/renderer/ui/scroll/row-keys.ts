import { clamp } from '../../text/numbers.ts';

type KeyPress = Pick<KeyboardEvent, 'key' | 'altKey' | 'repeat' | 'timeStamp' | 'preventDefault'>;

/** Selections are routes, and Chromium ignores history changes beyond 20 a second. */
const MIN_REPEAT_MS = 55;
let lastMoveMs = 0;

/** The row that a navigation key moves to, or null when the key moves nowhere. */
export function rowForKey(
  event: KeyPress,
  list: { row: number; count: number; pageRows: number },
): number | null {
  const { row, count, pageRows } = list;
  const targets: Record<string, number> = {
    ArrowUp: row - 1,
    ArrowDown: row + 1,
    PageUp: row - pageRows,
    PageDown: row + pageRows,
    Home: 0,
    End: count - 1,
  };
  const target = targets[event.key];
  if (target === undefined || event.altKey || count === 0) return null;
  event.preventDefault();
  if (event.repeat && event.timeStamp - lastMoveMs < MIN_REPEAT_MS) return null;
  lastMoveMs = event.timeStamp;
  return clamp(target, 0, count - 1);
}
