/** A search reads from the newest records back, so the matches that it lists come first and the rest are counted. */
import { setTimeout as delay } from 'node:timers/promises';
import type { Arguments } from '../../../shared/api/calls.ts';
import type { RecordRow } from '../../../shared/api/records/records.ts';
import type { Findings } from '../../../shared/api/records/search.ts';
import { keepNewest, MAX_RESULTS, type Ranked, resultOrder } from '../../../shared/filter/newest.ts';
import type { BrowseContext } from '../context.ts';
import { type Patience, patiently } from '../patience.ts';
import { REPORT_INTERVAL_MS } from '../reporter.ts';
import { toRows } from '../rows.ts';
import type { SourceRecord } from '../source.ts';
import { Selector } from './select.ts';
import type { Span } from './spans.ts';

const LIVE_INTERVAL_MS = 400;
const REMOTE_LIVE_INTERVAL_MS = 1000;
/** Partitions that are read by turns. Each holds a read in memory. */
const MAX_OPEN_SPANS = 16;

type Query = Arguments<'search.start'>;

/** It tells `Findings` with its progress. A live one ends only with its thread. */
export async function search(context: BrowseContext, query: Query): Promise<null> {
  let run = new SearchRun(context, query);
  let tookMs = await run.read(await run.plan());
  const intervalMs = context.source.concurrency ? REMOTE_LIVE_INTERVAL_MS : LIVE_INTERVAL_MS;
  while (query.isLive) {
    await delay(query.selection.latestOnly ? Math.max(intervalMs, tookMs) : intervalMs);
    let spans = await run.planMore();
    if (spans.length === 0) continue;
    if (query.selection.latestOnly) {
      // A new record may replace any earlier one, listed or only counted.
      run = new SearchRun(context, query, { isRestart: true });
      spans = await run.planMore();
    }
    tookMs = await run.read(spans);
  }
  return null;
}

class SearchRun {
  private readonly selector: Selector;
  private readonly patience: Patience;
  private readonly notes: string[] = [];
  /** Of the rows that are listed, in order. */
  private listed: Ranked[] = [];
  private untold: RecordRow[] = [];
  private isCaughtUp = false;
  private toldAtMs = -Infinity;
  private outage: string | null = null;

  /** A restart tells nothing until it is complete, so the list never shows half of one. */
  constructor(
    private readonly context: BrowseContext,
    private readonly query: Query,
    private readonly options = { isRestart: false },
  ) {
    const noteOutage = (outage: string | null): void => {
      this.outage = outage;
      if (!this.options.isRestart) this.tell();
    };
    this.patience = {
      limitMs: query.isLive ? Infinity : undefined,
      reportSetback: (cause) => noteOutage(`${cause} The search goes on when the cluster answers.`),
      endSetback: () => noteOutage(null),
    };
    this.selector = new Selector(context, query.selection, this.patience);
  }

  plan(): Promise<Span[]> {
    return this.selector.plan('older');
  }

  /** A search that follows waits for a remote cluster that is away. */
  async planMore(): Promise<Span[]> {
    const before = this.selector.doubts().join();
    const spans = await patiently(this.patience, () => this.plan());
    if (this.selector.doubts().join() !== before && !this.options.isRestart) this.tell();
    return spans;
  }

  /** Returns how long it took. */
  async read(spans: Span[]): Promise<number> {
    const startMs = performance.now();
    const width = this.query.selection.latestOnly ? 1 : MAX_OPEN_SPANS;
    const readers = spans.map((span) => this.selector.readPermitted(span, 'older'));
    for await (const records of byTurns(readers, width)) {
      await this.list(records);
      // Rows go at once: the next record may be the one that a runaway expression never returns from.
      const isDue = this.untold.length > 0 || performance.now() - this.toldAtMs >= REPORT_INTERVAL_MS;
      if (isDue && !this.options.isRestart) this.tell();
    }
    this.isCaughtUp = true;
    this.tell();
    return performance.now() - startMs;
  }

  private async list(matches: SourceRecord[]): Promise<void> {
    const order = resultOrder(this.query.selection);
    const isListed = (record: Ranked): boolean =>
      this.listed.length < MAX_RESULTS || order(record, this.listed[0] ?? record) >= 0;
    const candidates = matches.filter(isListed);
    const [first] = candidates;
    if (!first) return;
    const ranks = candidates.map(({ topic, partition, offset, timestamp }) => ({
      topic,
      partition,
      offset,
      timestamp,
    }));
    this.listed = keepNewest(this.listed, ranks, order);
    const decoder = await this.selector.decoderOf(first.topic);
    const rows = await toRows(decoder, candidates.filter(isListed), this.query.columns);
    this.untold = keepNewest(this.untold, rows, order);
  }

  private tell(): void {
    const { selector, isCaughtUp } = this;
    this.notes.push(...selector.takeNotes());
    const notes = [...(this.outage ? [this.outage] : []), ...selector.doubts(), ...this.notes];
    const findings: Findings = { rows: this.untold, isRestart: this.options.isRestart, notes, isCaughtUp };
    // Told again, a restart would empty the list.
    this.options.isRestart = false;
    this.context.report(selector.progress(), findings);
    this.untold = [];
    this.toldAtMs = performance.now();
  }
}

/** An item from each of the first `width` that have any left, round and round. */
async function* byTurns<Item>(sources: AsyncIterator<Item>[], width: number): AsyncGenerator<Item> {
  const waiting = sources.values();
  const open: AsyncIterator<Item>[] = [];
  for (;;) {
    const source = (open.length < width ? waiting.next().value : undefined) ?? open.shift();
    if (!source) return;
    const step = await source.next();
    if (step.done) continue;
    open.push(source);
    yield step.value;
  }
}
