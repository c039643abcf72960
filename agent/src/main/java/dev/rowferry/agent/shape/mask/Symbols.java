package dev.rowferry.agent.shape.mask;

/** A list of small numbers, each below its own radix, to be permuted as a whole. */
final class Symbols {
  private final Permutation permutation;
  private int[] values = new int[64];
  private int[] radixes = new int[64];
  private long[] words = new long[66];
  private long[] bounds = new long[66];
  private int[] wordEnds = new int[66];
  private int size;

  Symbols(Permutation permutation) {
    this.permutation = permutation;
  }

  /** Empties the list, and makes room for this many. */
  void reset(int capacity) {
    size = 0;
    if (capacity > values.length) {
      values = new int[capacity];
      radixes = new int[capacity];
      words = new long[capacity / 2 + 2];
      bounds = new long[words.length];
      wordEnds = new int[words.length];
    }
  }

  void add(int value, int radix) {
    values[size] = value;
    radixes[size++] = radix;
  }

  int get(int index) {
    return values[index];
  }

  void permute() {
    int middle = pack(0, size / 2, 0);
    int end = pack(size / 2, size, middle);
    permutation.apply(words, bounds, middle, end);
    for (int word = end - 1, at = size - 1; word >= 0; word--) {
      long rest = words[word];
      for (int start = word == 0 ? 0 : wordEnds[word - 1]; at >= start; at--) {
        int radix = radixes[at];
        // Division by a constant is a multiplication, and several times quicker.
        long next = radix == 26 ? rest / 26 : radix == 10 ? rest / 10 : rest / radix;
        values[at] = (int) (rest - next * radix);
        rest = next;
      }
    }
  }

  /** Packs symbols into one word or more, and returns the index after the last of them. */
  private int pack(int start, int end, int firstWord) {
    int word = firstWord;
    int at = start;
    do {
      long value = 0;
      long bound = 1;
      for (; at < end && fits(bound, radixes[at]); at++) {
        value = value * radixes[at] + values[at];
        bound *= radixes[at];
      }
      words[word] = value;
      bounds[word] = bound;
      wordEnds[word++] = at;
    } while (at < end);
    return word;
  }

  private static boolean fits(long bound, int radix) {
    return bound < 1L << 40 || bound <= Permutation.MAX_BOUND / radix;
  }
}
