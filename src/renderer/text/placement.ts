/** "broker i mod 3". Once a broker has been removed, the result is a place in the list and no longer an id. */
export function brokerModulo(term: string, brokers: readonly { id: number }[]): string {
  const hasGaps = brokers.some(({ id }, place) => id !== place);
  return `${hasGaps ? 'the broker in place' : 'broker'} ${term} mod ${brokers.length}`;
}
