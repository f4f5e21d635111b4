// HMAC-SHA256 (RFC 2104 and FIPS 180-4), because plain HTTP has no crypto.subtle.
const primes = [];
for (let n = 2; n < 312; n++) if (primes.every((prime) => n % prime)) primes.push(n);
const fraction = (n) => ((n % 1) * 2 ** 32) | 0;
const rotate = (n, by) => (n >>> by) | (n << -by);
const mix = (n, a, b, c) => rotate(n, a) ^ rotate(n, b) ^ (c < 11 ? n >>> c : rotate(n, c));

function sha256(bytes) {
  const words = new Int32Array((((bytes.length + 8) >> 6) + 1) * 16);
  [...bytes, 128].forEach((byte, n) => (words[n >> 2] |= byte << (24 - n * 8)));
  words[words.length - 1] = bytes.length * 8;
  let hash = primes.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)));
  for (let start = 0; start < words.length; start += 16) {
    const w = [...words.slice(start, start + 16)];
    const state = primes.reduce(([a, b, c, d, e, f, g, h], prime, n) => {
      w[n] ??= (w[n - 16] + mix(w[n - 15], 7, 18, 3) + w[n - 7] + mix(w[n - 2], 17, 19, 10)) | 0;
      h += mix(e, 6, 11, 25) + ((e & f) ^ (~e & g)) + fraction(Math.cbrt(prime)) + w[n];
      const first = h + mix(a, 2, 13, 22) + ((a & b) ^ (a & c) ^ (b & c));
      return [first | 0, a, b, c, (d + h) | 0, e, f, g];
    }, hash);
    hash = hash.map((word, n) => (word + state[n]) | 0);
  }
  return hash.flatMap((word) => [24, 16, 8, 0].map((by) => (word >> by) & 255));
}

/** In hexadecimal. The key is ASCII, and no longer than 64 characters. */
export function sign(key, text) {
  const keyed = (pad, bytes) => sha256([...primes.map((_, n) => key.charCodeAt(n) ^ pad), ...bytes]);
  const digest = keyed(92, keyed(54, new TextEncoder().encode(text)));
  return digest.map((byte) => byte.toString(16).padStart(2, 0)).join("");
}
