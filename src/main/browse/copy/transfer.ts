/**
 * Moves one topic's records, each exactly once. A partition has one batch under way at a time, which the journal
 * names before it goes. Whenever its fate is unknown, the target's log is asked. If it is not there it is sent
 * again with the same sequence number, so that of it and an original still on its way the leader takes only one.
 */
import { CordwoodError } from '../../../shared/errors.ts';
import { patiently, Setback } from '../patience.ts';
import type { CopyContext } from './end.ts';
import { copiedIn, type Journal, type PartitionEntry, type TopicEntry } from './journal.ts';
import { type PackedBatch, Packer } from './packing.ts';
import { chunksOf, inGroups, PARALLEL_PARTITIONS, wantedIn } from './reading.ts';
import { inTarget, type Place, reconcile } from './reconcile.ts';

/** Of one partition, between two saves of the journal. */
const MAX_PENDING_BATCHES = 256;

export interface Run {
  journal: Journal;
  producerId: bigint;
  save(): Promise<void>;
  onAdvance(): void;
}

interface Load {
  entry: PartitionEntry;
  batches: PackedBatch[];
}

export async function transferTopic(context: CopyContext, run: Run, topic: TopicEntry): Promise<void> {
  const { journal } = run;
  const copied = (): number => copiedIn(topic.partitions);
  const reconcileAll = async (entries: readonly PartitionEntry[]): Promise<void> => {
    await inTarget(context, topic, entries, (entry, extent) =>
      reconcile(context, { journal, topic, entry }, extent),
    );
  };

  async function attempt(): Promise<void> {
    await reconcileAll(topic.partitions.filter(({ pending }) => pending.length > 0));
    await requireRange(context, topic);
    const { maxBatchBytes } = await context.to.control.describeTarget(topic.target);
    for (;;) {
      const active = topic.partitions.filter(({ next, until }) => next < until).slice(0, PARALLEL_PARTITIONS);
      if (active.length === 0) return;
      const loads = await inGroups(active, (entry) =>
        load(context, { journal, topic, entry }, run.producerId, maxBatchBytes),
      );
      await run.save();
      const refusal = await send(context, run, topic.target, loads);
      if (refusal === null) continue;
      // A batch is out of order once the original of the one that was sent again has landed after all.
      const before = copied();
      await reconcileAll(active);
      if (copied() === before) throw new CordwoodError('refused', refusal);
    }
  }

  await patiently(context, () => reconcileAll(topic.partitions.filter((entry) => entry.copied > 0)));
  run.onAdvance();
  await patiently(context, attempt, copied);
}

/** A log that has been cut back would pass for one whose records have expired, or give others in their place. */
async function requireRange({ from }: CopyContext, { source, partitions }: TopicEntry): Promise<void> {
  for (const { partition, logEndOffset, isUnavailable, note } of await from.records.extents(source)) {
    const { next = 0n, until = 0n } = partitions[partition] ?? {};
    if (next >= until) continue;
    if (isUnavailable) throw new Setback(note ?? `${source}-${partition} is offline.`);
    if (logEndOffset >= until) continue;
    throw new CordwoodError(
      'refused',
      `${source}-${partition} ends at offset ${logEndOffset} now, and reached ${until} when this copy was planned. ` +
        'Discard the copy, and start a new one.',
    );
  }
}

/** Reads a partition's next batches, and notes them as pending. */
async function load(
  context: CopyContext,
  place: Place,
  producerId: bigint,
  maxBatchBytes: number,
): Promise<Load> {
  const { journal, topic, entry } = place;
  // Whichever of a doubtful batch and its repeat lands, the copy must go on from the same source offset.
  const [doubtful] = entry.pending;
  const span = {
    topic: topic.source,
    partition: entry.partition,
    from: entry.next,
    until: doubtful?.until ?? entry.until,
  };
  const packer = new Packer(producerId, entry.copied, maxBatchBytes);
  let readUntil = span.from;
  for await (const chunk of chunksOf(context.from.records, span, context.signal)) {
    for (const batch of chunk.batches) {
      for (const record of wantedIn(batch, journal, span)) packer.add(record);
    }
    readUntil = chunk.until;
    if (!doubtful) break;
  }
  packer.flush();

  const last = packer.batches.at(-1);
  if (last) last.until = readUntil;
  else entry.next = readUntil;
  const batches = packer.batches.slice(0, MAX_PENDING_BATCHES);
  entry.pending = batches.map(({ until, records }) => ({ until, records }));
  // The original may hold records that the source has dropped since.
  if (doubtful && batches.length === 1) entry.pending = [doubtful];
  return { entry, batches };
}

/** Returns a refusal that waiting will not mend, or null once all is acknowledged. */
async function send(
  context: CopyContext,
  run: Run,
  topic: string,
  loads: readonly Load[],
): Promise<string | null> {
  for (;;) {
    const round = loads.flatMap(({ entry, batches }) =>
      batches.splice(0, 1).map((batch) => ({ entry, batch })),
    );
    if (round.length === 0) return null;
    context.signal.throwIfAborted();
    const failures = await context.to.control.appendBatches(
      topic,
      round.map(({ entry, batch }) => ({
        partition: entry.partition,
        recordCount: batch.records,
        bytes: batch.bytes,
      })),
    );
    round.forEach(({ entry, batch }, index) => {
      if (failures[index]) return;
      entry.pending.shift();
      entry.next = batch.until;
      entry.copied += batch.records;
    });
    if (failures.includes(null)) run.onAdvance();
    const failure = failures.find((each) => each && !each.isRetriable) ?? failures.find(Boolean);
    if (failure?.isRetriable) throw new Setback(failure.message);
    if (failure) return failure.message;
  }
}
