import { basename, dirname, join, sep } from 'node:path';
import { systemError } from '../support/system-error.ts';
import type { Device } from './device.ts';
import { isIllegalName, type Platform } from './platforms.ts';

export class MemoryFile {
  size = 0;
  /** Its names. Those that go with a whole folder are not counted off, which costs at most a needless copy. */
  links = 1;
  /** All zeros past `size`, so that a file grows as a sparse one does. */
  private storage = Buffer.alloc(0);

  /** A view, which later writes may change. */
  get bytes() {
    return this.storage.subarray(0, this.size);
  }

  write(source: Buffer, position: number) {
    if (source.length === 0) return;
    if (position + source.length > this.size) this.resize(position + source.length);
    this.storage.set(source, position);
  }

  resize(size: number) {
    if (size > this.storage.length) this.storage = Buffer.concat([this.storage], size * 2);
    else if (size < this.size) this.storage.fill(0, size, this.size);
    this.size = size;
  }
}

export type Directory = Map<string, Entry>;
export type Entry = MemoryFile | Directory;

/** Finds a name in any case, and lists it in the case that it was given. */
class FoldingDirectory extends Map<string, Entry> {
  private readonly spellings = new Map<string, string>();

  override get(name: string) {
    return super.get(name) ?? super.get(this.spellings.get(name.toLowerCase()) ?? name);
  }

  override set(name: string, entry: Entry) {
    this.delete(name);
    this.spellings.set(name.toLowerCase(), name);
    return super.set(name, entry);
  }

  override delete(name: string) {
    const spelling = this.spellings.get(name.toLowerCase());
    this.spellings.delete(name.toLowerCase());
    return super.delete(spelling ?? name);
  }
}

/** The tree of files, which outlasts any process. */
export class MemoryFiles {
  /** Only where the power may be cut, since it takes time. */
  device: Device | null = null;
  private readonly root: Directory;

  constructor(readonly platform: Platform = 'linux') {
    this.root = this.newDirectory();
  }

  find(path: string) {
    let entry: Entry | undefined = this.root;
    for (const name of path.split(sep)) if (name) entry = entry instanceof Map ? entry.get(name) : undefined;
    return entry;
  }

  file(path: string, syscall: string) {
    const entry = this.find(path);
    if (entry instanceof MemoryFile) return entry;
    throw systemError(entry ? 'EISDIR' : 'ENOENT', syscall, path);
  }

  directory(path: string, syscall: string) {
    const entry = this.find(path);
    if (entry instanceof Map) return entry;
    throw systemError(entry ? 'ENOTDIR' : 'ENOENT', syscall, path);
  }

  /** Empties the file if it exists. */
  create(path: string) {
    if (!this.find(path)) this.add(path, new MemoryFile(), 'open');
    const file = this.file(path, 'open');
    this.device?.noteWrite(file, { size: 0 });
    file.resize(0);
    return file;
  }

  makeDirectory(path: string) {
    const entry = this.find(path);
    if (entry instanceof MemoryFile) throw systemError('EEXIST', 'mkdir', path);
    if (entry) return;
    this.makeDirectory(dirname(path));
    this.add(path, this.newDirectory(), 'mkdir');
  }

  rename(from: string, to: string) {
    const entry = this.find(from);
    if (!entry) throw systemError('ENOENT', 'rename', from);
    const parent = this.parentFor(to, 'rename');
    const found = parent.get(basename(to));
    const replaced = found === entry ? undefined : found;
    if (replaced instanceof Map && this.platform === 'windows') throw systemError('EPERM', 'rename', to);
    if (replaced instanceof Map && replaced.size > 0) throw systemError('ENOTEMPTY', 'rename', to);
    this.noteChange(from, to);
    this.directory(dirname(from), 'rename').delete(basename(from));
    parent.set(basename(to), entry);
  }

  /** With all that is in it. False if it was not there. */
  remove(path: string) {
    const parent = this.find(dirname(path));
    if (!(parent instanceof Map) || !parent.get(basename(path))) return false;
    this.noteChange(path);
    return parent.delete(basename(path));
  }

  /** As a file manager would copy them: where names collide, the later file replaces the earlier. */
  copiedTo(platform: Platform) {
    const copy = new MemoryFiles(platform);
    const visit = (path: string, entry: Entry) => {
      if (isIllegalName(platform, basename(path))) return;
      if (entry instanceof MemoryFile) return copy.create(path).write(entry.bytes, 0);
      copy.makeDirectory(path);
      for (const [name, inner] of entry) visit(join(path, name), inner);
    };
    visit(sep, this.root);
    return copy;
  }

  add(path: string, entry: Entry, syscall: string) {
    const parent = this.parentFor(path, syscall);
    this.noteChange(path);
    parent.set(basename(path), entry);
  }

  /** Windows cannot sync a folder, so there the file system is trusted to keep its names. */
  private noteChange(path: string, target = path) {
    if (!this.device || this.platform === 'windows') return;
    const folderOf = (inner: string) => this.directory(dirname(inner), 'stat');
    const before = [path, target].map((at) => [folderOf(at), basename(at), this.find(at)] as const);
    const folders = before.map(([folder]) => folder);
    const follows = [...folders];
    if (folders[0] !== folders[1]) {
      for (let at = dirname(target); at !== dirname(at); at = dirname(at)) follows.push(folderOf(at));
    }
    const undo = () => {
      for (const [folder, name, entry] of before) {
        if (entry) folder.set(name, entry);
        else folder.delete(name);
      }
    };
    this.device.noteChange({ folders, follows, undo });
  }

  private parentFor(path: string, syscall: string) {
    if (isIllegalName(this.platform, basename(path))) throw systemError('EINVAL', syscall, path);
    return this.directory(dirname(path), syscall);
  }

  private newDirectory(): Directory {
    return this.platform === 'linux' ? new Map() : new FoldingDirectory();
  }
}
