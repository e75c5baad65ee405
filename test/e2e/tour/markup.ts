/** Text that clients choose, written so that it leaves an element and an error if it is ever taken for HTML. */
const markup = (name: string) => `<img src=${name} onerror=reportError(1)>`;

export const MARKUP = {
  key: markup('key'),
  value: `<script>reportError(1)</script>${markup('value')}`,
  headerName: markup('name'),
  headerValue: markup('header'),
  group: markup('group'),
  client: markup('client'),
  instance: markup('instance'),
  transaction: markup('transaction'),
};
export const MARKUP_TOPIC = 'shop.checkout.abandoned-baskets.v2';
export const INJECTED = 'img[onerror], body script:not([src])';
