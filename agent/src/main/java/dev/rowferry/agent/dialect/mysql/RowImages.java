package dev.rowferry.agent.dialect.mysql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import dev.rowferry.agent.dialect.NativeType;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.Temporals;
import dev.rowferry.store.row.Values;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the rows of one kind of event. The library finds each value's extent; text and times are
 * taken raw, since its own forms pass through this machine's character set and a calendar.
 */
final class RowImages extends AbstractRowsEventDataDeserializer<EventData> {
  interface Sink {
    void change(@Nullable Image before, @Nullable Image after);
  }

  interface Sinks {
    /** Null for a table whose rows are of no interest. */
    @Nullable Sink of(TableMapEventData table);
  }

  /** A row as the log has it, which may be without some columns. */
  static final class Image {
    private final BitSet columns;
    private final Serializable[] values;

    private Image(BitSet columns, Serializable[] values) {
      this.columns = columns;
      this.values = values;
    }

    boolean has(int column) {
      return columns.get(column);
    }

    @Nullable Object get(int column) {
      return has(column) ? values[columns.get(0, column).cardinality()] : null;
    }

    /** Whether this image after an update may differ from the one before it in a column. */
    boolean changes(Image before, int column) {
      return column < 0
          || (has(column)
              && !(before.has(column) && Objects.deepEquals(get(column), before.get(column))));
    }
  }

  /** A date or time as {@link Temporals} holds it. */
  private record Packed(Kind kind, long value) implements Serializable {}

  private static final Set<EventType> WITH_EXTRA_DATA =
      EnumSet.of(EventType.EXT_WRITE_ROWS, EventType.EXT_UPDATE_ROWS, EventType.EXT_DELETE_ROWS);

  private final Map<Long, TableMapEventData> tables;
  private final EventType type;
  private final Sinks sinks;

  private RowImages(Map<Long, TableMapEventData> tables, EventType type, Sinks sinks) {
    super(tables);
    this.tables = tables;
    this.type = type;
    this.sinks = sinks;
  }

  static Map<EventType, EventDataDeserializer<?>> decoders(
      Map<Long, TableMapEventData> tables, Sinks sinks) {
    Map<EventType, EventDataDeserializer<?>> decoders = new EnumMap<>(EventType.class);
    Stream.concat(
            WITH_EXTRA_DATA.stream(),
            Stream.of(EventType.WRITE_ROWS, EventType.UPDATE_ROWS, EventType.DELETE_ROWS))
        .forEach(type -> decoders.put(type, new RowImages(tables, type, sinks)));
    return decoders;
  }

  @Override
  public @Nullable EventData deserialize(ByteArrayInputStream in) throws IOException {
    long table = in.readLong(6);
    Sink sink = sinks.of(requireNonNull(tables.get(table)));
    if (sink == null) {
      return null;
    }
    in.readInteger(2);
    if (WITH_EXTRA_DATA.contains(type)) {
      in.read(in.readInteger(2) - 2);
    }
    int width = in.readPackedInteger();
    BitSet before = EventType.isWrite(type) ? null : in.readBitSet(width, true);
    BitSet after = EventType.isDelete(type) ? null : in.readBitSet(width, true);
    while (in.available() > 0) {
      sink.change(
          before == null ? null : new Image(before, deserializeRow(table, before, in)),
          after == null ? null : new Image(after, deserializeRow(table, after, in)));
    }
    return null;
  }

  @Override
  protected Serializable deserializeCell(
      ColumnType column, int meta, int length, ByteArrayInputStream in) throws IOException {
    return switch (column) {
      case STRING -> in.read(in.readInteger(length < 256 ? 1 : 2));
      case VARCHAR, VAR_STRING -> in.read(in.readInteger(meta < 256 ? 1 : 2));
      case YEAR -> {
        int year = in.readInteger(1);
        yield year == 0 ? 0 : 1900 + year;
      }
      case DATE -> {
        int date = in.readInteger(3);
        yield new Packed(Kind.DATE, Temporals.date(date >> 9, date >> 5 & 15, date & 31));
      }
      case DATETIME_V2 -> {
        long bits = new BigInteger(1, in.read(5)).longValue();
        long ticks =
            Temporals.ticks(
                bits >> 12 & 31, (int) (bits >> 6 & 63), (int) (bits & 63), fraction(meta, in));
        // The server packs a date's digits just as a vector does.
        yield new Packed(Kind.TIMESTAMP, Temporals.timestamp(bits >> 17 & 0x3f_ffff, ticks));
      }
      case TIMESTAMP_V2 -> {
        long seconds = new BigInteger(1, in.read(4)).longValue();
        yield new Packed(Kind.INSTANT, EpochSeconds.toInstant(seconds, fraction(meta, in)));
      }
      default -> super.deserializeCell(column, meta, length, in);
    };
  }

  private long fraction(int digits, ByteArrayInputStream in) throws IOException {
    return deserializeFractionalSeconds(digits, in) * Temporals.TICKS_PER_MICRO;
  }

  /** Adds a key's value just as a query would give it, or throws {@link BadValue}. */
  static void addValue(@Nullable Object value, Column column, ColumnVector into) {
    Kind kind = column.type().kind();
    String base = MysqlTypes.base(column.nativeType());
    boolean unsigned =
        NativeType.parse(String.valueOf(column.nativeType())).name().contains("unsigned");
    if (value == null) {
      into.addNull();
    } else if (value instanceof Packed packed && packed.kind() == kind) {
      into.addLong(packed.value());
    } else if (value instanceof Long number && base.equals("bigint")) {
      Values.add(into, unsigned ? Long.toUnsignedString(number) : number);
    } else if (value instanceof Integer number && kind == Kind.INTEGER) {
      into.addLong(unsigned ? number & ((1L << (column.type().size() - 1)) - 1) : number);
    } else if (value instanceof Integer number && base.equals("enum")) {
      into.addBytes(label(column, number).getBytes(UTF_8));
    } else if (value instanceof BigDecimal number && kind == Kind.DECIMAL) {
      Values.add(into, number.toPlainString());
    } else if (value instanceof byte[] bytes && base.matches("(var)?binary|.*blob")) {
      // The log leaves out the padding.
      into.addBytes(kind == Kind.FIXED_BINARY ? Arrays.copyOf(bytes, column.type().size()) : bytes);
    } else if (value instanceof byte[] bytes && base.matches("(var)?char|.*text")) {
      into.addBytes(utf8(bytes, String.valueOf(column.nativeType())));
    } else {
      throw new BadValue("is of the type " + base);
    }
  }

  private static String label(Column column, int number) {
    List<String> labels = MysqlLimits.members(String.valueOf(column.nativeType()));
    // The catalog shows some characters as a question mark.
    if (number < 1 || number > labels.size() || labels.get(number - 1).contains("?")) {
      throw new BadValue("is an unusual label of an enum");
    }
    return labels.get(number - 1);
  }

  private static byte[] utf8(byte[] text, String nativeType) {
    String latin = new String(text, ISO_8859_1);
    if (nativeType.contains(" COLLATE utf8")
        || (nativeType.matches(".* COLLATE (ascii|latin|cp).*") && isAscii(latin))) {
      return text;
    }
    // Here the server's latin1 and the standard's agree.
    if (nativeType.contains(" COLLATE latin1")
        && latin.chars().allMatch(c -> c < 0x80 || c >= 0xa0)) {
      return latin.getBytes(UTF_8);
    }
    throw new BadValue("is in a character set other than UTF-8");
  }

  static boolean isAscii(String text) {
    return text.chars().allMatch(letter -> letter < 0x80);
  }
}
