import type { RecordSelection } from '../../shared/api/records/records.ts';
import { countOf } from '../../shared/text.ts';

/** Such as "The committed records of orders-2 that match key:a". */
export function describeSelection(selection: RecordSelection): string {
  const { topics, partition, isolation, filter, latestOnly, picked } = selection;
  if (picked) return `The ${countOf(picked.length, 'picked record')}`;
  const isCommitted = isolation === 'committed';
  const which = latestOnly
    ? 'The latest record of each key'
    : `${isCommitted ? 'The committed' : 'The committed and uncommitted'} records`;
  const [topic] = topics;
  const where =
    topics.length > 1
      ? countOf(topics.length, 'topic')
      : partition === undefined
        ? topic
        : `${topic}-${partition}`;
  return `${which} in ${where}${filter ? `, filtered by ${filter}` : ''}`;
}
