import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cachedFolder } from '../../support/reference-kafka/cache.ts';
import { runOrThrow } from '../../support/reference-kafka/run.ts';

/** The folder that holds the Python clients, which pip fills on first use. */
export function pythonPackages(
  requirements = join(import.meta.dirname, 'python/requirements.txt'),
): Promise<string> {
  return cachedFolder('python', [readFileSync(requirements, 'utf8')], (folder) =>
    runOrThrow('python3', ['-m', 'pip', 'install', '--quiet', '--target', folder, '-r', requirements]),
  );
}
