/** Our dump and DumpLogSegments' in one spelling, so that they compare line by line. */
import { expect } from 'vitest';
import { dumpJson, dumpText, type Line } from '../../support/dumps.ts';
import { runKafkaTool } from '../../support/reference-kafka/java.ts';

/** The lines that tell what each file holds. */
export async function kafkaDump(files: string[], ...options: string[]): Promise<string[][]> {
  const args = ['--files', files.join(), ...options];
  const { exitCode, stdout, stderr } = await runKafkaTool('org.apache.kafka.tools.DumpLogSegments', args);
  expect(exitCode, stderr).toBe(0);
  const dumps = stdout.split(/^Dumping .*\r?\n/m).slice(1);
  expect(dumps).toHaveLength(files.length);
  return dumps.map((text) =>
    text
      .replace(/Optional(?:Long)?(?:\.empty|\[(\d+)\])/g, (_all, value = 'none') => String(value))
      .split(/\r?\n/)
      .filter((line) => /^(\| )?(baseOffset|offset|timestamp|version|producerId): /.test(line)),
  );
}

/** Our text, less what we add. */
export function textAsKafka(file: string): string[] {
  return dumpText(file)
    .split('\n')
    .filter((line) => line !== '' && !/^(Dumping|[#!]) /.test(line))
    .map((line) =>
      line
        .replace(/ (transaction|markerOffset|leftover): \w+| headers: \[.*?\]/g, '')
        .replace(/^baseOffset: \d+ lastOffset: (\d+) count: \d+ position/, 'offset: $1 position'),
    );
}

export function jsonAsKafka(file: string): string[] {
  let batch: Line = {};
  return dumpJson(file).flatMap(({ type, ...line }) => {
    if (type === 'batch') return batchLine((batch = line));
    if (type === 'record' || type === 'marker') return recordLine(line, batch);
    return type === 'file' || 'message' in line ? [] : pairs(line, Object.keys(line).join(' '));
  });
}

function pairs(line: Line, names: string): string {
  return names
    .split(' ')
    .map((name) => `${name}: ${line[name] ?? (name in line ? 'none' : 'MISSING')}`)
    .join(' ');
}

function batchLine(batch: Line): string {
  const names =
    'baseOffset lastOffset count baseSequence lastSequence producerId producerEpoch partitionLeaderEpoch ' +
    'isTransactional isControl deleteHorizonMs';
  return (
    `${batch.magic === 2 ? pairs(batch, names) : `offset: ${batch.lastOffset}`} position: ${batch.position} ` +
    `${batch.timestampType}: ${batch.maxTimestamp} ${pairs(batch, 'size magic')} ` +
    `compresscodec: ${batch.compression} crc: ${batch.crc} isvalid: ${batch.isValid}`
  );
}

function recordLine(record: Line, batch: Line): string {
  const { offset, timestamp, key = null, value = null, headers = [], outcome } = record;
  const headerKeys = (headers as Line[]).map((header) => String(header.key)).join();
  return [
    `| offset: ${offset} ${batch.timestampType}: ${timestamp} ${pairs(record, 'keySize valueSize')}`,
    batch.magic === 2
      ? `sequence: ${record.sequence} headerKeys: [${headerKeys}]`
      : `isValid: true crc: ${record.crc}`,
    outcome &&
      `endTxnMarker: ${outcome === 'committed' ? 'COMMIT' : 'ABORT'} ${pairs(record, 'coordinatorEpoch')}`,
    key !== null && `key: ${key}`,
    value !== null && `payload: ${value}`,
  ]
    .filter(Boolean)
    .join(' ');
}
