import type { ClusterEvent } from '../../shared/api/cluster.ts';
import type { Happening } from '../controller/happenings.ts';
import type { System } from '../system/system.ts';

const MAX_EVENTS = 1000;
const FOLD_WITHIN_MS = 2000;
const NAMES_SHOWN = 3;

interface Sentence {
  text: string;
  /** The first few of `count` partitions. */
  names: string[];
  count: number;
}

interface Entry extends Sentence, Omit<Happening, 'partition'> {
  id: number;
  timeMs: number;
}

/** The latest events. One crash touches every partition on a broker, so like events fold into one sentence. */
export class Timeline {
  /** Oldest first. */
  private readonly entries: Entry[] = [];
  /** Those that may still grow, by their text. */
  private readonly open = new Map<string, Entry>();
  private readonly unlogged = new Map<Entry, Sentence>();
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
      (partition ? entry.names.includes(partition) : happening.group !== undefined)
    ) {
      entry = this.begin({ ...happening, id: this.nextId++, timeMs, names: [], count: 0 });
    }
    for (const id of happening.brokers) {
      if (!entry.brokers.includes(id)) entry.brokers = [...entry.brokers, id];
    }
    fold(entry, partition);
    fold(this.logLineFor(entry), partition);
    this.onChange();
  };

  list({ broker, group, limit }: { broker?: number; group?: string; limit: number }): ClusterEvent[] {
    return this.entries
      .filter(({ brokers }) => broker === undefined || brokers.includes(broker))
      .filter((entry) => group === undefined || entry.group === group)
      .toReversed()
      .slice(0, limit)
      .map((entry) => ({
        id: entry.id,
        timeMs: entry.timeMs,
        kind: entry.kind,
        severity: entry.severity,
        message: sentence(entry),
        ...(entry.group !== undefined && { group: entry.group }),
      }));
  }

  /** A printed line cannot grow, so what is folded in later gets a line of its own. */
  private logLineFor(entry: Entry): Sentence {
    const pending = this.unlogged.get(entry);
    if (pending) return pending;
    const line = { text: entry.text, names: [], count: 0 };
    this.unlogged.set(entry, line);
    // By then the rest of this change has been folded in.
    queueMicrotask(() => {
      this.unlogged.delete(entry);
      this.system.log(entry.severity === 'info' ? 'info' : 'warning', sentence(line));
    });
    return line;
  }

  private begin(entry: Entry): Entry {
    this.open.set(entry.text, entry);
    const dropped = this.entries.push(entry) > MAX_EVENTS ? this.entries.shift() : undefined;
    if (dropped && this.open.get(dropped.text) === dropped) this.open.delete(dropped.text);
    return entry;
  }
}

function fold(into: Sentence, partition: string | undefined): void {
  if (partition && into.count++ < NAMES_SHOWN) into.names.push(partition);
}

function sentence({ text, names, count }: Sentence): string {
  // The braces may be a client's own text.
  if (count === 0) return text;
  const parts = count > names.length ? [...names, `${count - names.length} more`] : names;
  const list = parts.length > 1 ? `${parts.slice(0, -1).join(', ')} and ${parts.at(-1)}` : parts.join('');
  return text.replace('{}', () => list);
}
