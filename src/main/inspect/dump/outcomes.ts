/** How transactions ended, found by a second reader that runs ahead of the dump and notes the markers. */
import { readMarker } from '../../format/control-batch.ts';
import type { FoundFile } from '../folders/listing.ts';
import { scanSegment } from '../folders/segment-scan.ts';
import { looksUnfinished } from '../salvage-scanner.ts';
import { ifReadable, isReadFailure } from '../whole-file.ts';
import type { Outcome } from './items.ts';

/** A byte's place among all the segments, end to end. Offsets would not do: no checksum covers them. */
type Place = number;

/** A marker or, without a producer, the end of the files. */
interface Ending {
  producerId: bigint | null;
  outcome: Outcome;
  place: Place;
  /** Of the last damage before it, where a marker may have been; -1 if there was none. */
  damagedAt: Place;
  /** The same producer's next marker, and anybody's. */
  nextOwn?: Ending;
  next?: Ending;
}

/** Past this, a transaction's marker is sought without noting the others. */
const MAX_NOTED_MARKERS = 100_000;

export class Outcomes {
  private readonly starts: Place[] = [0];
  private ahead: Generator<Ending, Ending> | null = null;
  private readonly noted = new Map<bigint | null, { first: Ending; last: Ending }>();
  private oldest: Ending | undefined;
  private newest: Ending | undefined;
  private notedCount = 0;
  private end: Ending | undefined;
  /** What those longer searches found. */
  private readonly distant = new Map<bigint, Ending>();

  constructor(
    private readonly segments: readonly FoundFile[],
    private readonly withoutMarker: 'open' | 'unknown',
    private readonly maxNoted = MAX_NOTED_MARKERS,
  ) {
    for (const { sizeBytes } of segments) this.starts.push((this.starts.at(-1) ?? 0) + sizeBytes);
  }

  /** For a batch in the segment with that index. Batches must be asked about in order. */
  of(producerId: bigint, segment: number, position: number): Outcome {
    const place = (this.starts[segment] ?? 0) + position;
    this.forgetBefore(place);
    const { outcome, damagedAt } = this.noted.get(producerId)?.first ?? this.search(producerId, place);
    return damagedAt > place ? { outcome: 'unknown', markerOffset: null } : outcome;
  }

  close(): void {
    this.ahead?.return(this.ending(0, -1));
  }

  private search(producerId: bigint, place: Place): Ending {
    const known = this.distant.get(producerId);
    if (known && known.place > place) return known;
    this.distant.delete(producerId);
    this.ahead ??= this.endingsFrom(place, -1);
    while (!this.end && this.notedCount < this.maxNoted) {
      const { value, done } = this.ahead.next();
      if (done) this.end = value;
      else if (value.place > place) {
        this.note(value);
        if (value.producerId === producerId) return value;
      }
    }
    if (this.end) return this.end;

    const further = this.endingsFrom(this.newest?.place ?? place, this.newest?.damagedAt ?? -1);
    let step = further.next();
    while (!step.done && step.value.producerId !== producerId) step = further.next();
    further.return(step.value);
    this.distant.set(producerId, step.value);
    return step.value;
  }

  private note(marker: Ending): void {
    const own = this.noted.get(marker.producerId);
    if (own) own.last = own.last.nextOwn = marker;
    else this.noted.set(marker.producerId, { first: marker, last: marker });
    if (this.newest) this.newest.next = marker;
    this.newest = marker;
    this.oldest ??= marker;
    this.notedCount++;
  }

  private forgetBefore(place: Place): void {
    for (; this.oldest && this.oldest.place < place; this.oldest = this.oldest.next) {
      const { producerId, nextOwn } = this.oldest;
      const own = this.noted.get(producerId);
      if (own && nextOwn) own.first = nextOwn;
      else this.noted.delete(producerId);
      this.notedCount--;
    }
  }

  private *endingsFrom(from: Place, damagedAt: Place): Generator<Ending, Ending> {
    for (const [index, segment] of this.segments.entries()) {
      const start = this.starts[index] ?? 0;
      if (start + segment.sizeBytes <= from) continue;
      try {
        for (const stretch of scanSegment(segment, Math.max(0, from - start))) {
          const place = start + stretch.position;
          if (stretch.kind === 'damage') {
            const isTail = start + stretch.end === this.starts.at(-1);
            if (!isTail || !looksUnfinished(stretch)) damagedAt = place;
            continue;
          }
          const marker = ifReadable(() => readMarker(stretch));
          if (!marker) continue;
          const outcome = marker.commit ? 'committed' : 'aborted';
          const markerOffset = stretch.header.baseOffset;
          yield { producerId: marker.producerId, outcome: { outcome, markerOffset }, place, damagedAt };
        }
      } catch (error) {
        if (!isReadFailure(error)) throw error;
        damagedAt = start + segment.sizeBytes - 1;
      }
    }
    return this.ending(Infinity, damagedAt);
  }

  private ending(place: Place, damagedAt: Place): Ending {
    return {
      producerId: null,
      outcome: { outcome: this.withoutMarker, markerOffset: null },
      place,
      damagedAt,
    };
  }
}
