import type { FolderFate } from '../../shared/api/sources.ts';
import type { Leftover } from '../../shared/log-file-name.ts';

export const LEFTOVER_MEANINGS: Record<FolderFate | Leftover, string> = {
  delete: 'A deleted or moved replica that awaits removal.',
  future: 'A copy being built for a move between log directories.',
  stray: 'A replica that the cluster does not place on this broker.',
  deleted: 'No longer part of the log, and awaiting removal.',
  cleaned: 'Output of the cleaner, which may be unfinished.',
  swap: 'Output of the cleaner, about to replace the segments it covers.',
  tmp: 'A new version, not yet renamed into place.',
  part: 'A metadata snapshot that is not yet complete.',
  cut: 'Bytes that recovery or a truncation took out of the log.',
};
