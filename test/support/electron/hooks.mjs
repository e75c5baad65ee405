/** Resolves `electron` to the stand-in. The real package would start a download. */
export function resolve(specifier, context, next) {
  return next(specifier === 'electron' ? new URL('module.mjs', import.meta.url).href : specifier, context);
}
