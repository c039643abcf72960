package dev.rowferry.agent.dialect.mysql;

import java.util.Comparator;

record BinlogPosition(String file, long offset) implements Comparable<BinlogPosition> {
  private static final int MAGIC_BYTES = 4;

  // A file's name ends in its number, which grows a digit after 999999.
  private static final Comparator<BinlogPosition> ORDER =
      Comparator.<BinlogPosition>comparingInt(position -> position.file.length())
          .thenComparing(BinlogPosition::file)
          .thenComparingLong(BinlogPosition::offset);

  BinlogPosition startOfFile() {
    return new BinlogPosition(file, MAGIC_BYTES);
  }

  @Override
  public int compareTo(BinlogPosition other) {
    return ORDER.compare(this, other);
  }
}
