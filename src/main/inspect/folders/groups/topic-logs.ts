/** What the topics' own files add to the coordinators' records. */
import { openTransactionsOf, parseProducerSnapshot } from '../../../format/producer-snapshot.ts';
import { isControl, isTransactional } from '../../../format/record-batch.ts';
import { MAX_DUMPED_BYTES, parseIfSound } from '../../whole-file.ts';
import { batchesIn } from './replay.ts';
import type { FolderReplica } from './replicas.ts';

/** By producer, the first offset that no marker follows. It reads on from the newest sound snapshot. */
export function unmarkedIn(replica: FolderReplica): Map<bigint, bigint> {
  const { folder, logEndOffset: until } = replica;
  let open = new Map<bigint, bigint>();
  let from = 0n;
  for (const file of folder.files.toReversed()) {
    const { kind, leftover, offset } = file;
    if (kind !== 'producer-snapshot' || leftover || offset === null || offset > until) continue;
    const entries = parseIfSound(file, parseProducerSnapshot, MAX_DUMPED_BYTES);
    if (!entries) continue;
    open = openTransactionsOf(entries);
    from = offset;
    break;
  }
  for (const batch of batchesIn(replica, { from, until })) {
    if (!('header' in batch) || !isTransactional(batch.header)) continue;
    const { producerId, baseOffset, recordCount } = batch.header;
    if (isControl(batch.header)) open.delete(producerId);
    // A batch that compaction has emptied opens nothing.
    else if (!open.has(producerId) && recordCount > 0) open.set(producerId, baseOffset);
  }
  return open;
}
