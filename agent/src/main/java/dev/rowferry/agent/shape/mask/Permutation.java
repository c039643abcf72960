package dev.rowferry.agent.shape.mask;

/**
 * A keyed permutation of lists of numbers, each below its own bound: a Feistel network that adds
 * modulo the bounds, as format-preserving ciphers do. It is one-to-one whatever the hash gives.
 */
final class Permutation {
  /** No bound may be greater. */
  static final long MAX_BOUND = 1L << 58;

  // With few possible halves, each round hides less.
  private static final long SMALL_BOUND = 1 << 10;
  private static final int ROUNDS_WHEN_SMALL = 10;
  private static final int ROUNDS = 6;

  private final SipHash key;

  Permutation(SipHash key) {
    this.key = key;
  }

  /** Permutes the numbers from 0 up to the count, which may be any positive long. */
  long apply(long value, long count) {
    long lowBound = (long) Math.ceil(Math.sqrt((double) count));
    long highBound = (count - 1) / lowBound + 1;
    long high = value / lowBound;
    long low = value % lowBound;
    long tweak = count << Byte.SIZE;
    int rounds = rounds(highBound);
    // The halves can spell a few numbers past the count; going on from those stays one-to-one.
    do {
      for (int round = 0; round < rounds; round += 2) {
        high = add(high, key.hash(low, tweak + round), highBound);
        low = add(low, key.hash(high, tweak + round + 1), lowBound);
      }
    } while (Long.compareUnsigned(high * lowBound + low, count) >= 0);
    return high * lowBound + low;
  }

  /** Permutes in place. The halves are the words before the middle, and those up to the end. */
  void apply(long[] words, long[] bounds, int middle, int end) {
    long tweak = (bounds[0] * 31 + bounds[middle]) << Byte.SIZE;
    int rounds = rounds(bounds[0]);
    for (int round = 0; round < rounds; round += 2) {
      spread(digest(words, middle, end, tweak + round), words, bounds, 0, middle);
      spread(digest(words, 0, middle, tweak + round + 1), words, bounds, middle, end);
    }
  }

  private long digest(long[] words, int start, int end, long tweak) {
    long digest = tweak;
    for (int i = start; i < end; i++) {
      digest = key.hash(words[i], digest);
    }
    return digest;
  }

  private void spread(long digest, long[] words, long[] bounds, int start, int end) {
    for (int i = start; i < end; i++) {
      words[i] = add(words[i], end - start == 1 ? digest : key.hash(digest, i), bounds[i]);
    }
  }

  private static int rounds(long bound) {
    return bound < SMALL_BOUND ? ROUNDS_WHEN_SMALL : ROUNDS;
  }

  private static long add(long value, long hash, long bound) {
    long sum = value + Math.multiplyHigh(hash >>> 1, bound << 1) - bound;
    return sum + (bound & sum >> 63);
  }
}
