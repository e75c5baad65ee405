/** Kafka's checkpoint files: a version line (0), a count line, then a line of fields for each entry. */
import { FormatError } from './format-error.ts';

export interface PartitionOffset {
  topic: string;
  partition: number;
  offset: bigint;
}

export interface EpochEntry {
  epoch: number;
  /** The first offset written under that leader epoch. */
  startOffset: bigint;
}

export function formatOffsetCheckpoint(entries: readonly PartitionOffset[]): string {
  return format(entries.map(({ topic, partition, offset }) => `${topic} ${partition} ${offset}`));
}

export function parseOffsetCheckpoint(text: string): PartitionOffset[] {
  return parse(text, /^(\S+) (\d+) (-?\d+)$/).map(([topic = '', partition = '', offset = '']) => ({
    topic,
    partition: Number(partition),
    offset: BigInt(offset),
  }));
}

export function formatEpochCheckpoint(entries: readonly EpochEntry[]): string {
  return format(entries.map(({ epoch, startOffset }) => `${epoch} ${startOffset}`));
}

export function parseEpochCheckpoint(text: string): EpochEntry[] {
  return parse(text, /^(\d+) (\d+)$/).map(([epoch = '', startOffset = '']) => ({
    epoch: Number(epoch),
    startOffset: BigInt(startOffset),
  }));
}

function format(lines: string[]): string {
  return `${['0', String(lines.length), ...lines].join('\n')}\n`;
}

function parse(text: string, entry: RegExp): string[][] {
  if (text === '') return [];
  const [version, count, ...lines] = text.trimEnd().split(/\r?\n/);
  if (version !== '0') throw new FormatError('line 1 is not the version, 0');
  if (count !== String(lines.length)) throw new FormatError(`line 2 is not the entry count, ${lines.length}`);
  return lines.map((line, index) => {
    const match = entry.exec(line);
    if (!match) throw new FormatError(`line ${index + 3} is not an entry`);
    return match.slice(1);
  });
}
