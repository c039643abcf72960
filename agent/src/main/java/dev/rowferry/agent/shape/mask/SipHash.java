package dev.rowferry.agent.shape.mask;

/** SipHash-1-3 with a 128-bit key: a keyed hash that is quick on short input. */
final class SipHash {
  private static final int FINAL_ROUNDS = 3;

  private final long k0;
  private final long k1;

  SipHash(long k0, long k1) {
    this.k0 = k0;
    this.k1 = k1;
  }

  long hash(byte[] data, int start, int end) {
    State state = new State(k0, k1);
    long word = 0;
    int shift = 0;
    for (int at = start; at < end; at++) {
      word |= (data[at] & 0xffL) << shift;
      shift += Byte.SIZE;
      if (shift == Long.SIZE) {
        state.absorb(word);
        word = 0;
        shift = 0;
      }
    }
    return state.finish(word | (long) (end - start) << 56);
  }

  /** The hash of 15 bytes: the word, and then the low 7 bytes of the tweak, both little-endian. */
  long hash(long word, long tweak) {
    State state = new State(k0, k1);
    state.absorb(word);
    return state.finish((tweak & -1L >>> Byte.SIZE) | 15L << 56);
  }

  private static final class State {
    private long v0;
    private long v1;
    private long v2;
    private long v3;

    State(long k0, long k1) {
      v0 = k0 ^ 0x736f6d6570736575L;
      v1 = k1 ^ 0x646f72616e646f6dL;
      v2 = k0 ^ 0x6c7967656e657261L;
      v3 = k1 ^ 0x7465646279746573L;
    }

    void absorb(long word) {
      v3 ^= word;
      round();
      v0 ^= word;
    }

    long finish(long last) {
      absorb(last);
      v2 ^= 0xff;
      for (int i = 0; i < FINAL_ROUNDS; i++) {
        round();
      }
      return v0 ^ v1 ^ v2 ^ v3;
    }

    private void round() {
      v0 += v1;
      v2 += v3;
      v1 = Long.rotateLeft(v1, 13) ^ v0;
      v3 = Long.rotateLeft(v3, 16) ^ v2;
      v0 = Long.rotateLeft(v0, 32) + v3;
      v2 += v1;
      v1 = Long.rotateLeft(v1, 17) ^ v2;
      v3 = Long.rotateLeft(v3, 21) ^ v0;
      v2 = Long.rotateLeft(v2, 32);
    }
  }
}
