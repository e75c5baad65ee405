/** As Electron's `Rectangle`. */
interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Placement extends Area {
  minWidth: number;
  minHeight: number;
  isMaximized: boolean;
}

const USUAL = { width: 1360, height: 860 };
const LEAST = { width: 1024, height: 680 };

/**
 * Where the window was, moved and shrunk as far as it takes to lie wholly on a monitor that is there now.
 * `saved` comes from a file, so it may be anything. Electron's own `windowStatePersistence` is still experimental.
 */
export function placeWindow(saved: unknown, workAreas: readonly Area[], primary: Area): Placement {
  const last = isArea(saved) ? saved : undefined;
  const [nearest] = last
    ? workAreas.filter((area) => overlap(area, last) > 0).sort((a, b) => overlap(b, last) - overlap(a, last))
    : [];
  const area = nearest ?? primary;
  const minWidth = Math.min(LEAST.width, area.width);
  const minHeight = Math.min(LEAST.height, area.height);
  const width = clamp((last ?? USUAL).width, minWidth, area.width);
  const height = clamp((last ?? USUAL).height, minHeight, area.height);
  const wanted =
    nearest && last ? last : { x: area.x + (area.width - width) / 2, y: area.y + (area.height - height) / 2 };
  return {
    x: clamp(wanted.x, area.x, area.x + area.width - width),
    y: clamp(wanted.y, area.y, area.y + area.height - height),
    width,
    height,
    minWidth,
    minHeight,
    isMaximized: last !== undefined && Reflect.get(last, 'isMaximized') === true,
  };
}

function isArea(value: unknown): value is Area {
  return (
    typeof value === 'object' &&
    value !== null &&
    ['x', 'y', 'width', 'height'].every((name) => Number.isFinite(Reflect.get(value, name)))
  );
}

function overlap(a: Area, b: Area): number {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, width) * Math.max(0, height);
}

/** Electron takes only whole numbers. */
function clamp(value: number, least: number, most: number): number {
  return Math.round(Math.max(least, Math.min(most, value)));
}
