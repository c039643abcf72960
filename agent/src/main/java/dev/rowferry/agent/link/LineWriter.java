package dev.rowferry.agent.link;

import java.io.Writer;
import java.util.function.Consumer;

/** Hands on what is written a line at a time, each with its line feed, and long lines in pieces. */
final class LineWriter extends Writer {
  private static final int LONGEST = 32 << 10;

  private final StringBuilder pending = new StringBuilder();
  private final Consumer<String> sink;

  LineWriter(Consumer<String> sink) {
    this.sink = sink;
  }

  @Override
  public void write(char[] text, int offset, int length) {
    for (int i = offset; i < offset + length; i++) {
      pending.append(text[i]);
      if (text[i] == '\n' || (pending.length() >= LONGEST && !Character.isHighSurrogate(text[i]))) {
        close();
      }
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    if (!pending.isEmpty()) {
      sink.accept(pending.toString());
      pending.setLength(0);
    }
  }
}
