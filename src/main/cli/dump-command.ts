import { type Command, InvalidArgumentError, Option } from 'commander';
import { DECODERS, PAYLOAD_FORMATS } from '../../shared/api/decoded.ts';
import type { DumpFlags } from './dump.ts';

const RANGES = ['fromOffset', 'toOffset', 'fromTime', 'toTime'];
const ABOUT_RECORDS = [
  'batches',
  'payloads',
  'payloadsOnly',
  'maxBytes',
  'gaps',
  'damaged',
  'decoder',
  ...RANGES,
];

export function addDumpCommand(program: Command): void {
  const command = program
    .command('dump')
    .description("print what Kafka's files hold, going on past damage")
    .argument(
      '<path...>',
      'files, partition folders, log directories or parents of several; they are only read',
    )
    .option('--json', 'print a line of JSON for each item')
    .addOption(
      new Option('--batches', 'print batches without their records').conflicts([
        'payloads',
        'payloadsOnly',
        'gaps',
      ]),
    )
    .addOption(
      new Option('--no-payloads', 'leave out keys, values and header values').conflicts('payloadsOnly'),
    )
    .option('--payloads-only', 'print only keys, values and headers')
    .option('--from-offset <n>', 'the first offset to print')
    .option('--to-offset <n>', 'the last offset to print')
    .option(
      '--from-time <t>',
      'the earliest timestamp: milliseconds since 1970, or ISO 8601 (UTC unless it names a zone)',
    )
    .option('--to-time <t>', 'the latest timestamp')
    .option('--topic <name>', "only this topic's folders")
    .option('--max-bytes <n>', 'read at most this many bytes of batches from each file', parseByteCount)
    .addOption(
      new Option('--decoder <name>', "how to read records (default: by the folder's name)").choices([
        ...DECODERS,
        'none',
      ]),
    )
    .addOption(new Option('--key-format <format>', 'how to print keys').choices(PAYLOAD_FORMATS))
    .addOption(new Option('--value-format <format>', 'how to print values').choices(PAYLOAD_FORMATS))
    .option('--show-secrets', 'print passwords, SCRAM credentials and delegation tokens')
    .option('--leftovers', 'also print .deleted, .cleaned and .swap files, and folders that are set aside')
    .option('--damaged', 'also print the records of batches whose checksum is wrong')
    .option('--gaps', 'say where offsets are not consecutive')
    .addOption(
      new Option(
        '--check-indexes',
        'check the indexes against their segments, and print only faults',
      ).conflicts(ABOUT_RECORDS),
    )
    .addOption(
      new Option('--groups', 'list groups, members, committed offsets and transactional ids').conflicts([
        ...ABOUT_RECORDS,
        'checkIndexes',
        'leftovers',
      ]),
    )
    .action(async (paths: string[], flags: DumpFlags) => (await import('./dump.ts')).dump(paths, flags));

  // What fingers remember from kafka-dump-log.
  const aliases = {
    'deep-iteration': {},
    'print-data-log': {},
    'skip-record-metadata': { payloadsOnly: true },
    'verify-index-only': { checkIndexes: true },
    'index-sanity-check': { checkIndexes: true },
    ...Object.fromEntries(DECODERS.map((decoder) => [`${decoder}-decoder`, { decoder }])),
  };
  for (const [name, implied] of Object.entries(aliases)) {
    command.addOption(new Option(`--${name}`).implies(implied).hideHelp());
  }
}

function parseByteCount(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number of bytes.');
}
