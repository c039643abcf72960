package dev.rowferry.agent.dialect;

import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.ColumnVector;

/** The escapes of the tab-separated text that several engines' bulk loaders share. */
public final class TabText {
  private TabText() {}

  public static void putNull(Bytes out) {
    out.put('\\');
    out.put('N');
  }

  public static void putEscaped(ColumnVector vector, int row, Bytes out) {
    byte[] text = vector.array();
    int plain = vector.offset(row);
    int end = vector.offset(row + 1);
    for (int at = plain; at < end; at++) {
      byte next = text[at];
      if (next == '\\' || next == '\t' || next == '\n' || next == '\r') {
        out.put(text, plain, at - plain);
        out.put('\\');
        out.put(next == '\t' ? 't' : next == '\n' ? 'n' : next == '\r' ? 'r' : '\\');
        plain = at + 1;
      }
    }
    out.put(text, plain, end - plain);
  }
}
