/** Kafka's "no id". Ids travel as Kafka prints them: 16 bytes in 22 characters of base64url. */
export const ZERO_UUID = 'AAAAAAAAAAAAAAAAAAAAAA';
