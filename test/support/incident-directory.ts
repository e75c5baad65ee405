import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { formatProducerSnapshot } from '../../src/main/format/producer-snapshot.ts';
import { brokerSettings, entriesOf, FIRST_LOG, mixedEntries, PRODUCER, startsOf } from './mixed-log.ts';

/** Where the batch of offsets 15 to 17 starts, which is damaged. */
export const DAMAGED_AT = startsOf(mixedEntries())[9]!;

/** A log directory with a bit of everything: old formats, damage, a torn tail, leftovers and a secret. */
export function writeIncidentDirectory(directory: string): string {
  const log = Buffer.concat(mixedEntries());
  log[DAMAGED_AT + 50]! ^= 1;
  const files = {
    'meta.properties': '#Written by a test\nversion=1\nnode.id=1\ncluster.id=MkU3OEVBNTcwNTJENDM2Qg\n',
    'replication-offset-checkpoint': '0\n1\nold 0 39\n',
    'bootstrap.checkpoint': brokerSettings(0, { 'num.io.threads': '8', 'ssl.key.password': 'hunter2' }),
    [`old-0/${FIRST_LOG}`]: Buffer.concat([log, entriesOf(2, 'none', [39, 40])[0]!.subarray(0, 80)]),
    'old-0/00000000000000000000.timeindex': Buffer.alloc(1200),
    'old-0/00000000000000000039.snapshot': formatProducerSnapshot([
      { ...PRODUCER, producerId: 3n },
      PRODUCER,
    ]),
    'old-0/00000000000000000090.log.deleted': entriesOf(2, 'none', [90, 91])[0]!,
  };
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(directory, name)), { recursive: true });
    fs.writeFileSync(join(directory, name), content);
  }
  return directory;
}
