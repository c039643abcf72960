package dev.rowferry.agent.dialect.mysql;

import com.mysql.cj.MysqlType;
import com.mysql.cj.result.Field;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.Temporals;
import dev.rowferry.store.row.ValueParser;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.sql.SQLException;

/** Decodes rows of the binary protocol straight into vectors. */
final class BinaryRows {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** How a value is laid out in a packet. */
  private enum Wire {
    INT8,
    INT16,
    INT32,
    INT64,
    FLOAT,
    DOUBLE,
    DATE_TIME,
    TIME,
    BITS,
    BYTES,
    EPOCH_TEXT,
    TEXT
  }

  private final Wire[] wires;
  private final boolean[] unsigned;
  private final BatchBuilder rows;
  private byte[] packet = new byte[0];
  private int at;

  BinaryRows(Field[] fields, BatchBuilder rows) throws SQLException {
    this.rows = rows;
    if (fields.length != rows.pending().width()) {
      throw changed();
    }
    wires = new Wire[fields.length];
    unsigned = new boolean[fields.length];
    for (int i = 0; i < fields.length; i++) {
      wires[i] = wire(fields[i], rows.column(i).type());
      unsigned[i] = fields[i].isUnsigned();
    }
  }

  private static SQLException changed() {
    return new SQLException("its columns changed while the job ran", "40000");
  }

  private static Wire wire(Field field, LogicalType type) throws SQLException {
    Kind kind = type.kind();
    Wire wire =
        switch (field.getMysqlTypeId()) {
          case MysqlType.FIELD_TYPE_TINY -> Wire.INT8;
          case MysqlType.FIELD_TYPE_SHORT, MysqlType.FIELD_TYPE_YEAR -> Wire.INT16;
          case MysqlType.FIELD_TYPE_LONG, MysqlType.FIELD_TYPE_INT24 -> Wire.INT32;
          case MysqlType.FIELD_TYPE_LONGLONG -> Wire.INT64;
          case MysqlType.FIELD_TYPE_FLOAT -> Wire.FLOAT;
          case MysqlType.FIELD_TYPE_DOUBLE -> Wire.DOUBLE;
          case MysqlType.FIELD_TYPE_DATE,
              MysqlType.FIELD_TYPE_DATETIME,
              MysqlType.FIELD_TYPE_TIMESTAMP ->
              Wire.DATE_TIME;
          case MysqlType.FIELD_TYPE_TIME -> Wire.TIME;
          case MysqlType.FIELD_TYPE_BIT -> Wire.BITS;
          default ->
              type.isText() || type.isBinary()
                  ? Wire.BYTES
                  : kind == Kind.INSTANT ? Wire.EPOCH_TEXT : Wire.TEXT;
        };
    boolean agrees =
        switch (wire) {
          case INT8, INT16, INT32, INT64, BITS ->
              kind == Kind.INTEGER
                  || kind == Kind.BOOLEAN
                  || kind == Kind.DECIMAL
                  || kind == Kind.INSTANT;
          case FLOAT, DOUBLE -> kind == Kind.FLOAT32 || kind == Kind.FLOAT64;
          case DATE_TIME -> kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.INSTANT;
          case TIME -> kind == Kind.DURATION;
          case BYTES, EPOCH_TEXT, TEXT -> true;
        };
    if (!agrees) {
      throw changed();
    }
    return wire;
  }

  void add(byte[] row) {
    packet = row;
    // A zero byte, then a bit for each NULL, which start at the third.
    at = 1 + (wires.length + 9) / 8;
    for (int i = 0; i < wires.length; i++) {
      ColumnVector into = rows.column(i);
      if ((row[1 + ((i + 2) >> 3)] & (1 << ((i + 2) & 7))) != 0) {
        into.addNull();
      } else {
        value(i, into);
      }
    }
    rows.endRow();
  }

  private void value(int column, ColumnVector into) {
    switch (wires[column]) {
      case INT8 -> integer(unsigned[column] ? u8() : (byte) u8(), false, into);
      case INT16 -> integer(unsigned[column] ? u16() : (short) u16(), false, into);
      case INT32 -> integer(unsigned[column] ? Integer.toUnsignedLong(i32()) : i32(), false, into);
      case INT64 -> integer(i64(), unsigned[column], into);
      case FLOAT -> into.addDouble(Float.intBitsToFloat(i32()));
      case DOUBLE -> into.addLong(i64());
      case DATE_TIME -> dateTime(into);
      case TIME -> time(into);
      case BITS -> bits(into);
      case EPOCH_TEXT -> epochText(into);
      case BYTES -> {
        int length = length();
        into.addBytes(packet, at, length);
        at += length;
      }
      case TEXT -> {
        int length = length();
        ValueParser.add(into, packet, at, at + length);
        at += length;
      }
    }
  }

  private static void integer(long value, boolean unsigned, ColumnVector into) {
    Kind kind = into.type().kind();
    if (kind == Kind.INSTANT) {
      into.addLong(EpochSeconds.toInstant(value, 0));
    } else if (kind == Kind.DECIMAL || (unsigned && value < 0)) {
      ValueParser.add(into, unsigned ? Long.toUnsignedString(value) : Long.toString(value));
    } else {
      into.addLong(value);
    }
  }

  private void bits(ColumnVector into) {
    long value = 0;
    for (int left = length(); left > 0; left--) {
      value = value << 8 | u8();
    }
    integer(value, true, into);
  }

  private void dateTime(ColumnVector into) {
    int length = u8();
    long date = length == 0 ? 0 : Temporals.date(u16(), u8(), u8());
    long ticks = length <= 4 ? 0 : Temporals.ticks(u8(), u8(), u8(), micros(length > 7));
    into.addLong(into.type().kind() == Kind.DATE ? date : Temporals.timestamp(date, ticks));
  }

  private void time(ColumnVector into) {
    int length = u8();
    boolean negative = length > 0 && u8() == 1;
    long ticks =
        length == 0 ? 0 : Temporals.ticks(i32() * 24L + u8(), u8(), u8(), micros(length > 8));
    into.addLong(negative ? -ticks : ticks);
  }

  private long micros(boolean present) {
    return present ? i32() * Temporals.TICKS_PER_MICRO : 0;
  }

  private void epochText(ColumnVector into) {
    int length = length();
    int end = at + length;
    long seconds = 0;
    while (at < end && packet[at] != '.') {
      seconds = seconds * 10 + u8() - '0';
    }
    long fraction = 0;
    for (long unit = Temporals.TICKS_PER_SECOND / 10; ++at < end; unit /= 10) {
      fraction += (packet[at] - '0') * unit;
    }
    at = end;
    into.addLong(EpochSeconds.toInstant(seconds, fraction));
  }

  private int length() {
    int first = u8();
    return switch (first) {
      case 252 -> u16();
      case 253 -> u16() | u8() << 16;
      case 254 -> Math.toIntExact(i64());
      default -> first;
    };
  }

  private int u8() {
    return packet[at++] & 0xff;
  }

  private int u16() {
    return u8() | u8() << 8;
  }

  private int i32() {
    at += Integer.BYTES;
    return (int) INTS.get(packet, at - Integer.BYTES);
  }

  private long i64() {
    at += Long.BYTES;
    return (long) LONGS.get(packet, at - Long.BYTES);
  }
}
