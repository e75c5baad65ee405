import { type Command, InvalidArgumentError, Option } from 'commander';
import { ISOLATIONS } from '../../shared/api/records/records.ts';
import { EXPORT_FORMATS, IMPORT_CONTENTS, IMPORT_FORMATS } from '../../shared/api/records/transfer.ts';
import { parseCount } from './arguments.ts';
import type { ExportFlags } from './export.ts';
import type { ImportFlags } from './import.ts';

const DATA = ['--data <dir>', "the running cluster's data folder (default: the app's)"] as const;

export function addTransferCommands(program: Command): void {
  program
    .command('export')
    .description("save a topic's records as JSON Lines or CSV")
    .argument('<topic>', 'a topic of the running cluster')
    .requiredOption('--out <file>', 'a new file, or - for standard output')
    .option(...DATA)
    .addOption(
      new Option('--folder <path>', "read Kafka's files at this path instead of a cluster").conflicts('data'),
    )
    .addOption(
      new Option('--format <format>', '(default: csv for a .csv file, and otherwise jsonl)').choices(
        EXPORT_FORMATS,
      ),
    )
    .option('--partition <n>', 'only this partition', parseCount)
    .addOption(
      new Option('--isolation <level>', 'everything adds aborted and open records')
        .choices(ISOLATIONS)
        .default('committed'),
    )
    .option('--filter <filter>', "only records that match, as in the app's search")
    .option('--latest', "only each key's last record")
    .option('--replace', 'write over the file if it exists')
    .action(async (topic: string, flags: ExportFlags) =>
      (await import('./export.ts')).exportTopic(topic, flags),
    );

  program
    .command('import')
    .description('check a whole file, and then add its records to a topic')
    .argument('<topic>', 'a topic of the running cluster')
    .argument('<file>', 'an export, JSON Lines, a JSON array, CSV or plain lines')
    .option(...DATA)
    .option('--dry-run', 'only check the file, and write nothing')
    .option('--create', 'create the topic if it is missing, sized for the file')
    .option('--key <name>', 'the column, or the JSON field such as customer.id, that gives the key')
    .option('--value <name>', 'the same for the value (default: the whole row or item)')
    .option('--by-key', "let keys choose the partitions, in place of the file's")
    .option('--stamp-now', "give records the time of writing, in place of the file's")
    .option('--uncommitted', 'also write records whose transaction was aborted or had not ended')
    .optionsGroup('Detected unless given:')
    .addOption(new Option('--format <format>', 'json is an array').choices(IMPORT_FORMATS))
    .addOption(
      new Option('--content <content>', 'whether an item describes a record, or is a value').choices(
        IMPORT_CONTENTS,
      ),
    )
    .option('--encoding <name>', 'such as utf-8, utf-16le, windows-1252 or shift_jis')
    .option('--delimiter <character>', 'between the cells of CSV; "tab" for a tab', parseDelimiter)
    .option('--header-line <n>', "the line of CSV's column names; 0 if there is none", parseCount)
    .action(async (topic: string, file: string, flags: ImportFlags) =>
      (await import('./import.ts')).importFile(topic, file, flags),
    );
}

function parseDelimiter(text: string): string {
  if (text === 'tab' || text === '\\t') return '\t';
  if (/^[^"\r\n]$/.test(text)) return text;
  throw new InvalidArgumentError('It must be one character other than a quote, or "tab".');
}
