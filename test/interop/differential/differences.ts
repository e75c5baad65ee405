/** Longer strings are record bytes in hexadecimal. */
const MAX_SHOWN_LENGTH = 60;

function show(value: unknown): string {
  if (Array.isArray(value)) return `${value.length} elements`;
  if (typeof value === 'object' && value !== null) return 'present';
  if (typeof value !== 'string') return String(value);
  return value.length > MAX_SHOWN_LENGTH ? `${value.length / 2} bytes` : JSON.stringify(value);
}

function haveSameShape(left: unknown, right: unknown) {
  if (Array.isArray(left) || Array.isArray(right)) {
    return Array.isArray(left) && Array.isArray(right) && left.length === right.length;
  }
  return typeof left === 'object' && left !== null && typeof right === 'object' && right !== null;
}

/** Each distinct way in which two replies differ, as `field: Kafka's value -> Cordwood's value`. */
export function differences(kafka: unknown, cordwood: unknown, name = 'reply'): string[] {
  if (kafka === cordwood) return [];
  if (!haveSameShape(kafka, cordwood)) return [`${name}: ${show(kafka)} -> ${show(cordwood)}`];
  const [left, right] = [kafka, cordwood] as [Record<string, unknown>, Record<string, unknown>];
  const found = Object.keys({ ...left, ...right }).flatMap((key) =>
    differences(left[key], right[key], Array.isArray(kafka) ? name : key),
  );
  return [...new Set(found)].toSorted();
}
