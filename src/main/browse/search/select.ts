/** The records that a selection is about, for a search, an export or a resend. */
import type { JobProgress } from '../../../shared/api/jobs.ts';
import type { RecordSelection } from '../../../shared/api/records/records.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import { parseFilter } from '../../../shared/filter/parse.ts';
import { countOf } from '../../../shared/text.ts';
import type { BrowseContext } from '../context.ts';
import { openDecoder, type TopicDecoder } from '../decode/decoder.ts';
import { Matcher } from '../filter/matcher.ts';
import { type Sieve, sieveFor } from '../filter/sieve.ts';
import type { Patience } from '../patience.ts';
import type { SourceBatch, SourceRecord } from '../source.ts';
import { LatestOffsets } from './latest-offsets.ts';
import { Scan } from './scan.ts';
import { type Ends, planSpans, type Span } from './spans.ts';

export interface Selected {
  /** Of one partition, oldest first. They are views of their batches. */
  records: SourceRecord[];
  /** `records` counts all that have been selected so far. */
  progress: JobProgress;
  /** Sentences that have not been given before. */
  notes: string[];
  /** Whether records have been lost so far, to damage or with a partition that is unavailable. */
  isDamaged: boolean;
}

const MAX_ABSENCES = 20;
const MAX_NAMED_TOPICS = 5;

type Context = Pick<BrowseContext, 'host' | 'source'>;

/**
 * One partition after another, each oldest first, up to the ends that they had at the start. It yields after every
 * read, with records or without, and at least once. Without a filter, `everything` includes the markers.
 * Only a caller that shows the notes with its result may ask it to skip topics that the user may not read.
 */
export async function* selectRecords(
  context: Context,
  selection: RecordSelection,
  { skipsForbidden = false } = {},
): AsyncGenerator<Selected> {
  const selector = new Selector(context, selection);
  for (const span of await selector.plan('newer')) {
    const reading = skipsForbidden ? selector.readPermitted(span, 'newer') : selector.read(span, 'newer');
    for await (const records of reading) {
      yield {
        records,
        progress: selector.progress(),
        notes: selector.takeNotes(),
        isDamaged: selector.isDamaged,
      };
    }
  }
  const notes = [...selector.takeNotes(), ...selector.doubts(), ...selector.missingPicks()];
  yield { records: [], progress: selector.progress(), notes, isDamaged: selector.isDamaged };
}

/** Applies a selection to spans, in whatever order its caller reads them. */
export class Selector {
  private readonly selection: RecordSelection;
  private readonly matcher: Matcher | null;
  private readonly sieve: Sieve | null;
  private readonly scan: Scan;
  private readonly ends: Ends = new Map();
  private readonly decoders = new Map<string, Promise<TopicDecoder>>();
  private readonly counts = { selected: 0, keyless: 0, picked: 0 };
  private readonly forbidden = new Set<string>();
  /** On the partitions that the last plan had to leave out. A later one makes up for them. */
  private absences: string[] = [];

  /** Throws if the filter is not valid. */
  constructor(
    private readonly context: Context,
    selection: RecordSelection,
    patience: Patience = {},
  ) {
    // The cleaner lets neither an aborted record nor an open one replace a key's value.
    this.selection = selection.latestOnly ? { ...selection, isolation: 'committed' } : selection;
    const filter = parseFilter(selection.filter ?? '');
    this.matcher = filter && new Matcher(filter);
    // Those two must see every record, whether it matches or not.
    this.sieve = filter && !selection.latestOnly && !selection.picked ? sieveFor(filter) : null;
    this.scan = new Scan(context.source, patience);
  }

  /** What there is to read now that no earlier plan held. */
  async plan(direction: 'older' | 'newer'): Promise<Span[]> {
    const absences: string[] = [];
    const spans = await planSpans(
      this.context.source,
      this.selection,
      this.ends,
      (note, { isUnavailable }) => (isUnavailable ? absences.push(note) : this.scan.note(note)),
    );
    const untold = absences.splice(MAX_ABSENCES).length;
    this.absences = [...absences, ...sentence(untold, 'more partition is', 'more partitions are')];
    this.scan.plan(this.selection.latestOnly && direction === 'newer' ? [...spans, ...spans] : spans);
    return spans;
  }

  async *read(span: Span, direction: 'older' | 'newer'): AsyncGenerator<SourceRecord[]> {
    const { matcher, sieve, scan, counts } = this;
    const course = { isolation: this.selection.isolation, direction };
    const latest = this.selection.latestOnly ? new LatestOffsets(span) : null;
    const picked = span.picked && new Set(span.picked);
    const whole = { ...span, picked: undefined };
    if (latest && direction === 'newer') {
      for await (const records of scan.read(whole, course)) {
        for (const record of records) latest.add(record);
        yield [];
      }
    }
    const decoder = matcher && (await this.decoderOf(span.topic));
    const isRuledOut = (batch: SourceBatch): boolean =>
      !!sieve && !!decoder && !!matcher?.hasSeenEveryField && sieve(batch, decoder);
    for await (let records of scan.read(latest ? whole : span, course, isRuledOut)) {
      if (latest && direction === 'older') for (const record of records) latest.add(record);
      if (picked) {
        records = records.filter(({ offset }) => picked.has(offset));
        counts.picked += records.length;
      }
      if (latest) {
        for (const { key } of records) if (key === null) counts.keyless++;
        records = records.filter((record) => latest.has(record));
      }
      if (matcher && decoder) {
        records = records.filter(({ batch }) => batch.outcome !== 'marker');
        await decoder.prepare(records);
        records = records.filter((record) => matcher.matches(record, decoder));
      }
      counts.selected += records.length;
      yield records;
    }
  }

  /** On a shared cluster a user often sees topics that they may not read. One of those must not end a search of many. */
  async *readPermitted(span: Span, direction: 'older' | 'newer'): AsyncGenerator<SourceRecord[]> {
    try {
      yield* this.read(span, direction);
    } catch (error) {
      const isForbidden = error instanceof CordwoodError && error.kind === 'forbidden';
      if (!isForbidden || this.selection.topics.length === 1) throw error;
      this.forbidden.add(span.topic);
    }
  }

  decoderOf(topic: string): Promise<TopicDecoder> {
    const decoder = this.decoders.get(topic) ?? openDecoder(this.context, topic);
    this.decoders.set(topic, decoder);
    return decoder;
  }

  progress(): JobProgress {
    return this.scan.progress(this.counts.selected);
  }

  get isDamaged(): boolean {
    return this.scan.hasMetDamage || this.absences.length > 0;
  }

  /** On what could not be read. */
  takeNotes(): string[] {
    return this.scan.takeNotes();
  }

  /** On what may have been missed. They change as the reading goes on. */
  doubts(): string[] {
    const keyless = sentence(
      this.counts.keyless,
      'record has no key, and is',
      'records have no key, and are',
    );
    return [
      ...forbiddenNotes([...this.forbidden]),
      ...this.absences,
      ...(this.matcher?.doubts() ?? []),
      ...keyless,
    ];
  }

  missingPicks(): string[] {
    const names = this.selection.picked?.map(
      ({ topic, partition, offset }) => `${topic}-${partition}@${offset}`,
    );
    return sentence(
      new Set(names).size - this.counts.picked,
      'selected record is gone or not readable, and is',
      'selected records are gone or not readable, and are',
    );
  }
}

function sentence(count: number, one: string, many: string): string[] {
  return count > 0 ? [`${countOf(count, one, many)} left out.`] : [];
}

function forbiddenNotes(topics: string[]): string[] {
  if (topics.length === 0) return [];
  const more = topics.length > MAX_NAMED_TOPICS ? ` and ${topics.length - MAX_NAMED_TOPICS} more` : '';
  return [
    `Not searched, for lack of the Read permission: ${topics.slice(0, MAX_NAMED_TOPICS).join(', ')}${more}.`,
  ];
}
