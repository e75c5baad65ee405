/** Every kind of finding, in the order in which they are listed within a severity. */
import type { Severity } from '../../../shared/api/health.ts';

export interface Kind {
  severity: Severity;
  title: string;
  meaning: string;
  atStartUp: string;
  advice: string;
}

const RESTORE =
  'If another replica is healthy, stop this broker, move the partition’s folder away and let it resync. ' +
  'If not, rescue the partition, which keeps all its other batches.';
const REINDEX =
  'Stop the broker and delete this segment’s .index file. Kafka then rebuilds all of its indexes.';
const UNSEEN = 'Kafka does not notice it.';
const STARTS = 'Kafka starts as usual.';

const damage = (title: string, meaning: string): Kind => ({
  severity: 'error',
  title,
  meaning,
  atStartUp: UNSEEN,
  advice: RESTORE,
});
const note = (title: string, meaning: string, atStartUp = STARTS, advice = 'Nothing.'): Kind => ({
  severity: 'note',
  title,
  meaning,
  atStartUp,
  advice,
});

export const KINDS = {
  divergence: {
    severity: 'error',
    title: 'Replicas diverge',
    meaning: 'Replicas hold different batches at one offset, so what a consumer gets depends on who leads.',
    atStartUp:
      'A follower cuts its log back to where its epochs part from the leader’s. Within one epoch, Kafka notices nothing.',
    advice:
      'Keep a copy of each. A former leader drops its unreplicated tail when it starts, so export those records first. ' +
      'Otherwise choose the one to believe, and let the others resync.',
  },
  'different-topics': {
    severity: 'error',
    title: 'Different topics of one name',
    meaning: 'The topic was deleted and created again, or the folders come from different clusters.',
    atStartUp: 'A broker sets aside, or deletes, a folder whose topic id is not the cluster’s.',
    advice: 'Find the current id with kafka-topics --describe, and use the folders that have it.',
  },
  'bad-checksum': damage(
    'Bad checksum',
    'The batch’s bytes changed after they were written. Consumers and followers stop at it.',
  ),
  'bad-length': damage(
    'Impossible length',
    'The length leads to no next batch, so Kafka cannot read past this point.',
  ),
  'not-a-batch': damage(
    'Bytes that are no batch',
    'Something overwrote the log here, or a write never reached the disk. Kafka cannot read past it.',
  ),
  'cut-short': damage(
    'Segment cut short',
    'The file lacks bytes that the broker had finished writing. If this is a copy, the copy may be incomplete.',
  ),
  'bad-records': damage(
    'Malformed records',
    'The batch was stored this way, and consumers fail to decode it.',
  ),
  'bad-offset': damage(
    'Offsets out of order',
    'Offsets must only rise. No checksum covers them, so a changed byte or a repeated write shows only this way.',
  ),
  'outside-segment': damage(
    'Offsets outside their segment',
    'Kafka finds a segment by its name, so it looks for these offsets in another file.',
  ),
  unreadable: {
    severity: 'error',
    title: 'Cannot be read',
    meaning: 'The system refused to read it, so it was not checked.',
    atStartUp: 'If the broker cannot read it either, it takes the whole log directory offline.',
    advice: 'Check its permissions, and the kernel’s log for disk errors.',
  },
  'bad-index': {
    severity: 'error',
    title: 'Wrong index entry',
    meaning: 'Lookups that use the entry fail, or skip records. The records themselves are not harmed.',
    atStartUp: 'Kafka trusts the index, unless it recovers this segment after an unclean stop.',
    advice: REINDEX,
  },
  'bad-text': {
    severity: 'error',
    title: 'Text file does not parse',
    meaning: 'Kafka replaces this file in one step, so it was edited, or the disk lost it.',
    atStartUp: 'Kafka fails to start, or takes the log directory offline.',
    advice: 'Stop the broker and delete the file. Kafka writes it anew.',
  },
  'bad-snapshot': {
    severity: 'error',
    title: 'Damaged producer snapshot',
    meaning: 'It only saves Kafka from reading the log to learn its producers. No record is harmed.',
    atStartUp: 'If Kafka needs it, it drops it and replays the log from an older one.',
    advice: 'Nothing, unless other files are damaged too. It is safe to delete.',
  },
  'stops-broker': {
    severity: 'warning',
    title: 'Would stop a broker from starting',
    meaning:
      'A log directory must have its meta.properties and no folders but partitions, each on a broker once.',
    atStartUp: 'Kafka refuses to start.',
    advice: 'Move the folder out of the log directory.',
  },
  'torn-tail': {
    severity: 'warning',
    title: 'Torn tail',
    meaning: 'The last write was not finished: the broker died, or the file was copied while it grew.',
    atStartUp: 'Kafka cuts it off and keeps every batch before it.',
    advice: 'Nothing. If this is a copy of a running broker, the original is probably whole.',
  },
  'missing-records': {
    severity: 'warning',
    title: 'Records missing from a replica',
    meaning:
      'They have no keys, and a compacted topic refuses such records, so compaction is an unlikely cause.',
    atStartUp: 'Kafka does not notice: a follower only fetches from its end.',
    advice: 'Let this replica resync from one that has them.',
  },
  'lost-end': {
    severity: 'warning',
    title: 'Log ends before its recovery point',
    meaning: 'The broker stopped cleanly with more records than are here. A segment is missing or was cut.',
    atStartUp:
      'Kafka goes on from the end that it finds, and as leader gives the missing offsets to new records.',
    advice: 'Check that the copy is complete. If it is, let this replica resync from a healthy one.',
  },
  'bad-epoch': {
    severity: 'warning',
    title: 'Leader epoch out of order',
    meaning: 'No checksum covers the epoch. Followers go by it to decide where to cut their logs.',
    atStartUp: 'Kafka starts. A follower may later cut too much or too little.',
    advice:
      'Compare the replicas. Resync this one, or rescue it, which restores an epoch that its neighbours prove.',
  },
  'open-transaction': {
    severity: 'warning',
    title: 'Transaction left open',
    meaning: 'Consumers with read_committed wait at its first offset, and compaction stops there.',
    atStartUp: 'Its coordinator finishes it, or aborts it when it times out.',
    advice:
      'Nothing, if it was under way when the broker stopped. If it stays, run kafka-transactions find-hanging.',
  },
  'missing-index': {
    severity: 'warning',
    title: 'Missing index',
    meaning: 'No record is lost: an index is made from its segment.',
    atStartUp: 'Kafka rebuilds it from the segment, and cuts that at its first damaged batch, if it has one.',
    advice: 'Nothing, if the segment has no error.',
  },
  'unlisted-abort': {
    severity: 'warning',
    title: 'Aborted transaction missing from its index',
    meaning: 'Consumers with read_committed would be given its aborted records.',
    atStartUp: 'Kafka trusts the index, unless it recovers this segment after an unclean stop.',
    advice: REINDEX,
  },
  'no-topic-id': {
    severity: 'warning',
    title: 'No partition.metadata',
    meaning:
      'Under KRaft, that file ties a folder to its topic. A partition lacks it for a moment after it is created.',
    atStartUp: 'Kafka takes the folder for a stray, and does not serve its records.',
    advice: 'Copy the file from another replica or partition of the same topic.',
  },
  compacted: note(
    'Compacted differently',
    'Each replica compacts by itself, so one may still have records that another has dropped.',
  ),
  'starts-later': note(
    'Starts later',
    'Each replica applies retention by itself, a whole segment at a time.',
  ),
  'ends-earlier': note(
    'Ends earlier',
    'The replica was behind, was copied earlier, or stopped as leader while another went on.',
    'As a follower it fetches the rest.',
  ),
  gaps: note(
    'Gaps in the offsets',
    'Compaction leaves gaps, and so does a rescue.',
    STARTS,
    'Nothing, if the topic is or was compacted. Otherwise compare the replicas: a segment may be missing.',
  ),
  'zero-tail': note(
    'Zeros after the last batch',
    'The segment was preallocated, or its last writes never reached the disk.',
    'Kafka cuts them off.',
  ),
  'untrimmed-index': note(
    'Preallocated index',
    'An index in use is filled with zeros, and may keep stale entries after its last.',
    'Kafka rebuilds or trims it.',
  ),
  'other-moment': note(
    'Files from different moments',
    'The broker was running when the files were read or copied, or it crashed.',
    'Kafka goes by the segments, and corrects the rest.',
  ),
  'only-segments': note(
    'Segments without indexes',
    'No record is lost: indexes are made from their segments.',
    'Kafka builds them.',
  ),
  'orphan-index': note(
    'Index without a segment',
    'Its segment was deleted, or was not copied.',
    'Kafka deletes it.',
  ),
  leftover: note(
    'Not part of the log',
    'Retention, compaction, a move or a deletion left it. It is not counted or checked.',
    'Kafka deletes it, finishes what it was doing with it, or leaves it alone.',
  ),
  'loose-file': note(
    'Outside any partition',
    'It is in no log, so it was not checked. Give its own path to check it.',
    'Kafka ignores it.',
  ),
  'stray-file': note(
    'Not one of Kafka’s files',
    'Another program put it here.',
    'Kafka ignores it, unless its name ends like a segment’s or an index’s.',
    'Leave it out when you copy the folder back to a broker.',
  ),
  unchecked: note('Too large to check in full', 'It is past one of the limits of the check.'),
} satisfies Record<string, Kind>;

export type Code = keyof typeof KINDS;
