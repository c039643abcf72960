package dev.rowferry.agent.dialect.postgres;

import dev.rowferry.store.row.Bytes;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.Temporals;
import dev.rowferry.store.row.ValueText;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes rows in COPY's binary format, which spares the server from parsing them. */
final class BinaryCopy {
  private static final byte[] HEADER = {
    'P', 'G', 'C', 'O', 'P', 'Y', '\n', (byte) 0xff, '\r', '\n', 0, 0, 0, 0, 0, 0, 0, 0, 0
  };
  private static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();
  private static final long MICROS_PER_DAY = Temporals.TICKS_PER_DAY / Temporals.TICKS_PER_MICRO;

  private enum Layout {
    BOOLEAN,
    INT16,
    INT32,
    INT64,
    FLOAT32,
    NUMERIC,
    BYTES,
    JSONB,
    UUID,
    DATE,
    TIMESTAMP,
    TIME
  }

  private final Layout[] layouts;
  private final Bytes digits = new Bytes(32);

  private BinaryCopy(Layout[] layouts) {
    this.layouts = layouts;
  }

  static Optional<BinaryCopy> of(List<Column> columns) {
    Layout[] layouts = new Layout[columns.size()];
    for (int i = 0; i < layouts.length; i++) {
      Layout layout = layout(columns.get(i));
      if (layout == null) {
        return Optional.empty();
      }
      layouts[i] = layout;
    }
    return Optional.of(new BinaryCopy(layouts));
  }

  private static @Nullable Layout layout(Column column) {
    return switch (PostgresTypes.name(column)) {
      case "boolean" -> Layout.BOOLEAN;
      case "smallint" -> Layout.INT16;
      case "integer" -> Layout.INT32;
      case "bigint", "double precision" -> Layout.INT64;
      case "real" -> Layout.FLOAT32;
      case "numeric" -> Layout.NUMERIC;
      case "text", "character", "character varying", "json", "bytea" -> Layout.BYTES;
      case "jsonb" -> Layout.JSONB;
      case "uuid" -> Layout.UUID;
      case "date" -> Layout.DATE;
      case "timestamp without time zone", "timestamp with time zone" -> Layout.TIMESTAMP;
      case "time without time zone" -> Layout.TIME;
      default -> null;
    };
  }

  void write(RowBatch rows, Bytes out) {
    out.put(HEADER);
    for (int row = 0; row < rows.size(); row++) {
      out.putShort(layouts.length);
      for (int i = 0; i < layouts.length; i++) {
        ColumnVector column = rows.column(i);
        out.putInt(-1);
        if (!column.isNull(row)) {
          int start = out.length();
          value(layouts[i], column, row, out);
          out.setInt(start - Integer.BYTES, out.length() - start);
        }
      }
    }
    out.putShort(-1);
  }

  private void value(Layout layout, ColumnVector column, int row, Bytes out) {
    switch (layout) {
      case BOOLEAN -> out.put((int) column.getLong(row));
      case INT16 -> out.putShort((int) column.getLong(row));
      case INT32 -> out.putInt((int) column.getLong(row));
      case INT64 -> out.putLong(column.getLong(row));
      case FLOAT32 -> out.putInt(Float.floatToIntBits((float) column.getDouble(row)));
      case NUMERIC -> numeric(column, row, out);
      case BYTES -> out.put(column.array(), column.offset(row), column.length(row));
      case JSONB -> {
        out.put(1);
        out.put(column.array(), column.offset(row), column.length(row));
      }
      case UUID -> uuid(column.array(), column.offset(row), out);
      case DATE -> out.putInt(date(column.getLong(row)));
      case TIMESTAMP -> out.putLong(timestamp(column.getLong(row)));
      case TIME -> out.putLong(column.getLong(row) / Temporals.TICKS_PER_MICRO);
    }
  }

  private static int date(long date) {
    if (Temporals.isInfinite(date)) {
      return date > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
    }
    return Math.toIntExact(Temporals.toLocalDate(date).toEpochDay() - EPOCH_DAY);
  }

  private static long timestamp(long timestamp) {
    return Temporals.isInfinite(timestamp)
        ? timestamp
        : date(Temporals.dateOf(timestamp)) * MICROS_PER_DAY
            + Temporals.ticksOf(timestamp) / Temporals.TICKS_PER_MICRO;
  }

  private static void uuid(byte[] text, int start, Bytes out) {
    for (int at = start; at < start + 36; at += 2) {
      at += text[at] == '-' ? 1 : 0;
      out.put(HexFormat.fromHexDigit(text[at]) << 4 | HexFormat.fromHexDigit(text[at + 1]));
    }
  }

  /** Four digits to a group, either side of the point. The server trims groups of zeros. */
  private void numeric(ColumnVector column, int row, Bytes out) {
    digits.setLength(0);
    ValueText.write(column, row, digits);
    byte[] text = digits.array();
    int end = digits.length();
    int start = text[0] == '-' ? 1 : 0;
    if (text[end - 1] > '9') {
      out.putInt(0);
      out.putShort(text[0] == 'N' ? 0xc000 : start == 0 ? 0xd000 : 0xf000);
      out.putShort(0);
      return;
    }
    int point = start;
    while (point < end && text[point] != '.') {
      point++;
    }
    int scale = Math.max(0, end - point - 1);
    int whole = (point - start + 3) / 4;
    out.putShort(whole + (scale + 3) / 4);
    out.putShort(whole - 1);
    out.putShort(start == 0 ? 0 : 0x4000);
    out.putShort(scale);
    for (int at = point - 4 * whole; at < end; at += 4) {
      if (at == point && ++at == end) {
        break;
      }
      int group = 0;
      for (int i = at; i < at + 4; i++) {
        group = group * 10 + (i >= start && i < end ? text[i] - '0' : 0);
      }
      out.putShort(group);
    }
  }
}
