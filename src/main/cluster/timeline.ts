import type { ClusterEvent } from '../../shared/api/cluster.ts';
import type { Happening } from '../controller/happenings.ts';
import type { System } from '../system/system.ts';

const MAX_EVENTS = 1000;
const FOLD_WITHIN_MS = 2000;
const NAMES_SHOWN = 3;

interface Entry extends Omit<Happening, 'partition'> {
  id: number;
  timeMs: number;
  names: string[];
  count: number;
}

/** The latest events. One crash touches every partition on a broker, so like events fold into one sentence. */
export class Timeline {
  /** Oldest first. */
  private readonly entries: Entry[] = [];
  /** Those that may still grow, by their text. */
  private readonly open = new Map<string, Entry>();
  private nextId = 1;

  constructor(
    private readonly system: System,
    private readonly onChange: () => void,
  ) {}

  readonly report = ({ partition, ...happening }: Happening): void => {
    const timeMs = this.system.clock.nowMs();
    // What follows a fault must not be folded into what came before it.
    if (happening.kind === 'broker') this.open.clear();
    let entry = this.open.get(happening.text);
    if (
      !entry ||
      Math.abs(timeMs - entry.timeMs) > FOLD_WITHIN_MS ||
      (partition && entry.names.includes(partition))
    ) {
      entry = this.begin({ ...happening, id: this.nextId++, timeMs, names: [], count: 0 });
    }
    if (partition && entry.count++ < NAMES_SHOWN) entry.names.push(partition);
    entry.brokers = [...new Set([...entry.brokers, ...happening.brokers])];
    this.onChange();
  };

  list({ broker, limit }: { broker?: number; limit: number }): ClusterEvent[] {
    return this.entries
      .filter(({ brokers }) => broker === undefined || brokers.includes(broker))
      .toReversed()
      .slice(0, limit)
      .map((entry) => ({
        id: entry.id,
        timeMs: entry.timeMs,
        kind: entry.kind,
        severity: entry.severity,
        message: sentence(entry),
      }));
  }

  private begin(entry: Entry): Entry {
    this.open.set(entry.text, entry);
    const dropped = this.entries.push(entry) > MAX_EVENTS ? this.entries.shift() : undefined;
    if (dropped && this.open.get(dropped.text) === dropped) this.open.delete(dropped.text);
    // By then the rest of this change has been folded in.
    queueMicrotask(() => this.system.log(entry.severity === 'info' ? 'info' : 'warning', sentence(entry)));
    return entry;
  }
}

function sentence({ text, names, count }: Entry): string {
  const parts = count > names.length ? [...names, `${count - names.length} more`] : names;
  const list = parts.length > 1 ? `${parts.slice(0, -1).join(', ')} and ${parts.at(-1)}` : parts.join('');
  return text.replace('{}', () => list);
}
