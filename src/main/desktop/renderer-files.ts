import { readFile } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { lookup } from 'mrmime';
import { PAGE_HEADERS } from '../web/page-headers.ts';

export const SCHEME = 'cordwood';
export const PAGE_URL = `${SCHEME}://app/`;

/** Answers the window's request for one of the files in `folder`, and for nothing outside it. */
export async function respondWithFile(folder: string, url: string): Promise<Response> {
  try {
    const file = fileAt(folder, url);
    const type = lookup(file) ?? 'application/octet-stream';
    return new Response(await readFile(file), { headers: { ...PAGE_HEADERS, 'Content-Type': type } });
  } catch {
    return new Response('Not found.', { status: 404, headers: PAGE_HEADERS });
  }
}

function fileAt(folder: string, url: string): string {
  // Parsing removes `..`, but decoding `..%2F` brings it back.
  const path = decodeURIComponent(new URL(url).pathname);
  const file = join(folder, path === '/' ? 'index.html' : path);
  if (!url.startsWith(PAGE_URL) || !file.startsWith(join(folder, sep))) {
    throw new Error(`${url} is outside the renderer's folder.`);
  }
  return file;
}
