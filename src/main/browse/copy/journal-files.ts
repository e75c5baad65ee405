/**
 * A journal on disk. `journal.json` is the whole as a run found it, and `topic-N.json` takes the place of its
 * Nth topic. So the save before each round of batches costs the same however many topics the copy has.
 */
import { join } from 'node:path';
import type { z } from 'zod';
import { CordwoodError } from '../../../shared/errors.ts';
import { type Disk, isSystemError, replaceFile } from '../../system/disk.ts';
import { parseObject } from '../../system/json.ts';
import { type Journal, JOURNAL_VERSION, journalSchema, topicSchema } from './journal.ts';

const JOURNAL_FILE = 'journal.json';
const TOPIC_FILE = /^topic-\d+\.json(\.tmp)?$/;

const topicPath = (folder: string, index: number): string => join(folder, `topic-${index}.json`);

export interface JournalStore {
  /** Comes before any topic is saved. */
  saveAll(): Promise<void>;
  saveTopic(index: number): Promise<void>;
}

/** A save must outlast a power cut, since the target may. */
export function storeJournal(disk: Disk, folder: string, journal: Journal): JournalStore {
  const isFirstRun = journal.producerId === null;
  async function save(path: string, content: unknown): Promise<void> {
    const text = JSON.stringify(content, (_key, value: unknown) =>
      typeof value === 'bigint' ? String(value) : value,
    );
    await replaceFile(disk, path, `${text}\n`);
    await disk.sync(folder);
  }
  async function saveAll(): Promise<void> {
    if (isFirstRun) {
      // An earlier copy with this id may have left its topics, if it was damaged or its removal cut short.
      removeTopics(disk, folder);
      await disk.sync(folder);
    }
    await save(join(folder, JOURNAL_FILE), journal);
  }
  return {
    saveAll: () => saveAll().catch(explain),
    saveTopic: (index) => save(topicPath(folder, index), journal.topics[index]).catch(explain),
  };
}

function explain(error: unknown): never {
  if (!isSystemError(error)) throw error;
  throw new CordwoodError('folder-unusable', `The copy's journal cannot be written: ${error.message}.`);
}

/** Null if the folder has none. */
export function readJournal(disk: Disk, folder: string): Journal | null {
  const journal = readPart(disk, join(folder, JOURNAL_FILE), journalSchema);
  if (!journal) return null;
  const topics = journal.topics.map(
    (topic, index) => readPart(disk, topicPath(folder, index), topicSchema) ?? topic,
  );
  return { ...journal, topics };
}

/** The whole goes first: without its topics' files it would claim less than was copied. */
export function removeJournal(disk: Disk, folder: string): void {
  disk.remove(join(folder, `${JOURNAL_FILE}.tmp`));
  disk.remove(join(folder, JOURNAL_FILE));
  removeTopics(disk, folder);
}

function removeTopics(disk: Disk, folder: string): void {
  for (const { name } of disk.list(folder)) if (TOPIC_FILE.test(name)) disk.remove(join(folder, name));
}

function readPart<Part>(disk: Disk, path: string, schema: z.ZodType<Part>): Part | null {
  const bytes = disk.readFile(path);
  if (bytes === null) return null;
  const stored = parseObject(String(bytes));
  if (typeof stored.version === 'number' && stored.version > JOURNAL_VERSION) {
    throw new CordwoodError('refused', `${path} was written by a newer Cordwood. Resume the copy with that.`);
  }
  const { data } = schema.safeParse(stored);
  if (data) return data;
  throw new CordwoodError('damaged', `${path} is damaged, so that copy can only be discarded.`);
}
