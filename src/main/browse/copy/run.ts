import type { CopyProgress, CopyStatus } from '../../../shared/api/copy.ts';
import { countOf } from '../../../shared/text.ts';
import { patiently } from '../patience.ts';
import type { PartitionExtent } from '../source.ts';
import type { CopyContext } from './end.ts';
import { requireSameTopic, requireSameTopics } from './identity.ts';
import { copiedIn, isCounted, type Journal, statusOf, type TopicEntry } from './journal.ts';
import type { JournalStore } from './journal-files.ts';
import { inTarget, ownBatches, type Place } from './reconcile.ts';
import { prepareTarget, releaseConfigs } from './target-topic.ts';
import { transferTopic } from './transfer.ts';

/** Takes a copy from wherever its journal stands to its end. The caller keeps other runs of it away. */
export async function runCopy(
  context: CopyContext,
  journal: Journal,
  store: JournalStore,
): Promise<CopyStatus> {
  const entries = journal.topics.flatMap(({ partitions }) => partitions);
  const planned = entries.reduce((sum, entry) => sum + entry.planned, 0);
  let copiedOfOthers = copiedIn(entries);
  function report(stage: CopyProgress['stage'], { target, partitions }: TopicEntry): void {
    const records = copiedOfOthers + copiedIn(partitions);
    const fraction = planned === 0 ? 1 : records / planned;
    context.report({ stage, topic: target, scannedRecords: records, scannedBytes: 0, records, fraction });
  }

  await requireSameTopics(context, journal);
  const producerId = (journal.producerId ??= await patiently(context, () =>
    context.to.control.newProducerId(),
  ));
  await store.saveAll();
  for (const [index, topic] of journal.topics.entries()) {
    const save = (): Promise<void> => store.saveTopic(index);
    copiedOfOthers -= copiedIn(topic.partitions);
    try {
      report('copying', topic);
      if (!isCounted(topic)) {
        // The topics before it may have taken hours.
        if (index > 0) await patiently(context, () => requireSameTopic(context, journal, topic));
        if (topic.targetId === null) await prepareTarget(context, journal, topic);
        const onAdvance = (): void => report('copying', topic);
        await transferTopic(context, { journal, producerId, save, onAdvance }, topic);
        report('verifying', topic);
        await verify(context, journal, topic);
        // From here on compaction and retention may take what has been counted.
        await save();
      }
      if (Object.keys(topic.heldConfigs).length > 0) {
        await patiently(context, () => releaseConfigs(context, topic));
        await save();
      }
    } catch (error) {
      // Only so that it can say exactly where it stopped: the last save was enough to go on from.
      await save().catch(() => {});
      throw error;
    }
    copiedOfOthers += copiedIn(topic.partitions);
  }
  return statusOf(journal);
}

async function verify(context: CopyContext, journal: Journal, topic: TopicEntry): Promise<void> {
  const counts = await patiently(context, () =>
    inTarget(context, topic, topic.partitions, (entry, extent) =>
      countInTarget(context, { journal, topic, entry }, extent),
    ),
  );
  await patiently(context, () => requireSameTopic(context, journal, topic));
  topic.partitions.forEach((entry, index) => (entry.found = counts[index] ?? 0));
  const dropped = topic.partitions.reduce((sum, { planned, copied }) => sum + planned - copied, 0);
  if (dropped > 0) {
    topic.warnings.push(
      `Retention or compaction took ${countOf(dropped, 'record')} from ${topic.source} before the copy got there.`,
    );
  }
}

/** Reads them back, since offsets also count what others wrote and what has been deleted. */
async function countInTarget(context: CopyContext, place: Place, extent: PartitionExtent): Promise<number> {
  const { entry } = place;
  if (entry.planned === 0) return 0;
  let found = 0;
  for await (const header of ownBatches(context, place, extent, entry.targetStart)) {
    found += header.recordCount;
  }
  return found;
}
