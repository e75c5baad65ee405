import { type Disk, readBytes } from '../system/disk.ts';
import type { Segment } from './segment.ts';

const COPY_BYTES = 4 * 1024 * 1024;

/** Copies a segment's bytes from `position` on into a file of their own, and returns its path. */
export function copyTail(disk: Disk, segment: Segment, position: number): string {
  const path = freePath(disk, segment, position);
  disk.writeFile(path, '');
  const copy = disk.open(path, 'write');
  try {
    for (let from = position; from < segment.sizeBytes; from += COPY_BYTES) {
      copy.write(
        readBytes(segment.log, from, Math.min(COPY_BYTES, segment.sizeBytes - from)),
        from - position,
      );
    }
  } finally {
    copy.close();
  }
  return path;
}

/** As `copyTail`, and then cuts the `.log` there once the copy is safe. */
export async function setAsideTail(disk: Disk, segment: Segment, position: number): Promise<string> {
  const path = copyTail(disk, segment, position);
  await disk.sync(path);
  segment.log.truncate(position);
  segment.sizeBytes = position;
  return path;
}

/** Takes a whole segment out of its log, keeping its records. Returns their path, or null if it had none. */
export function setAsideSegment(disk: Disk, segment: Segment): string | null {
  segment.close();
  const path = segment.sizeBytes > 0 ? freePath(disk, segment, 0) : null;
  if (path) disk.rename(segment.log.path, path);
  for (const file of segment.files) disk.remove(file.path);
  return path;
}

/** `N.log.POSITION.cut`: a suffix that neither we nor Kafka load or delete. */
function freePath(disk: Disk, segment: Segment, position: number): string {
  for (let attempt = 1; ; attempt++) {
    const path = `${segment.log.path}.${position}${attempt > 1 ? `-${attempt}` : ''}.cut`;
    if (disk.size(path) === null) return path;
  }
}
