/** Shaped like the errors of `node:fs`. */
export function systemError(code: string, syscall: string, path = 'a file') {
  return Object.assign(new Error(`${code}: ${syscall} '${path}'`), { code, syscall, path });
}
