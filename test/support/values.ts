export const hex = (digits: string) => Buffer.from(digits.replaceAll(' ', ''), 'hex');

export const range = (from: number, until: number) =>
  Array.from({ length: until - from }, (_, at) => from + at);
