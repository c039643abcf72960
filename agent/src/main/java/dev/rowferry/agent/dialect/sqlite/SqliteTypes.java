package dev.rowferry.agent.dialect.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.agent.dialect.Floats;
import dev.rowferry.agent.dialect.Limits;
import dev.rowferry.agent.dialect.TypeMappings;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.TableSchema;
import dev.rowferry.store.row.Temporals;
import dev.rowferry.store.row.ValueParser;
import dev.rowferry.store.row.ValueText;
import dev.rowferry.store.row.Values;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * SQLite enforces no length, range or type, so logical types are the widest of their kind and each
 * value is checked as it is read.
 */
final class SqliteTypes implements TypeMappings {
  /** The TEXT in its name stops SQLite from making floats of its values. */
  private static final String LONG_DECIMAL = "DECIMAL_TEXT";

  /** A double keeps any decimal of this many digits. */
  private static final int DOUBLE_DIGITS = 15;

  private static final Pattern TYPE =
      Pattern.compile("(?:ANY )?(\\w*)\\s*(?:\\(\\s*(\\d{1,3})\\s*(?:,\\s*(\\d{1,3})\\s*)?\\))?");

  /** One word, because any further one could be a constraint. */
  private static final Pattern PLAIN_TYPE =
      Pattern.compile(
          "(?i)(\\w+|DOUBLE PRECISION|UNSIGNED BIG INT|CHARACTER VARYING|VARYING CHARACTER)"
              + " ?(\\(\\d+(, ?\\d+)?\\))?( COLLATE (NOCASE|RTRIM))?");

  private static final Pattern NUMBER =
      Pattern.compile("\\s*+[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?\\s*+");

  @Override
  public LogicalType logical(String nativeType) {
    Matcher type = TYPE.matcher(nativeType.toUpperCase(Locale.ROOT));
    String name = type.lookingAt() ? type.group(1) : "";
    return switch (name) {
      case "BOOL", "BOOLEAN" -> LogicalType.BOOLEAN;
      case "DEC", "DECIMAL", "NUM", "NUMBER", "NUMERIC", "MONEY", LONG_DECIMAL -> decimal(type);
      case "FLOAT4" -> LogicalType.FLOAT32;
      case "DATE" -> LogicalType.DATE;
      case "DATETIME", "TIMESTAMP" -> temporal(Kind.TIMESTAMP);
      case "TIMESTAMPTZ" -> temporal(Kind.INSTANT);
      case "DATETIMEOFFSET" -> temporal(Kind.OFFSET_TIMESTAMP);
      case "TIME" -> temporal(Kind.TIME);
      case "DURATION" -> temporal(Kind.DURATION);
      case "BINARY", "VARBINARY", "BYTEA" -> LogicalType.BINARY;
      default ->
          switch (Affinity.of(withoutAny(nativeType))) {
            case INTEGER -> LogicalType.INT64;
            case REAL -> LogicalType.FLOAT64;
            case NONE -> name.contains("BLOB") ? LogicalType.BINARY : LogicalType.TEXT;
            case TEXT, NUMERIC -> LogicalType.TEXT;
          };
    };
  }

  private static String withoutAny(String nativeType) {
    return nativeType.replaceFirst("^" + StoredClasses.UNTYPED + " ", "");
  }

  private static LogicalType decimal(Matcher type) {
    int digits = type.group(2) == null ? 0 : Integer.parseInt(type.group(2));
    int scale = type.group(3) == null ? 0 : Integer.parseInt(type.group(3));
    return scale > digits ? LogicalType.DECIMAL : LogicalType.decimal(digits, scale);
  }

  private static LogicalType temporal(Kind kind) {
    return LogicalType.temporal(kind, Temporals.MAX_DIGITS);
  }

  @Override
  public String nativeType(ResultSetMetaData result, int column) throws SQLException {
    return result.getColumnTypeName(column);
  }

  @Override
  public List<String> declare(TableSchema table, Set<String> userTypes) {
    return table.columns().stream()
        .map(
            column -> {
              String own = withoutAny(Objects.requireNonNullElse(column.nativeType(), ""));
              boolean kept =
                  table.engine().equals(SqliteDialect.ENGINE)
                      && isPlain(own)
                      && logical(own).equals(column.type());
              return kept ? own : declare(column.type());
            })
        .toList();
  }

  private static boolean isPlain(String type) {
    return PLAIN_TYPE.matcher(type).matches()
        && !type.matches("(?i)(UNIQUE|NULL|CHECK|DEFAULT|AS|REFERENCES|CONSTRAINT|COLLATE)\\b.*");
  }

  private static String declare(LogicalType type) {
    return switch (type.kind()) {
      case BOOLEAN -> "BOOLEAN";
      case INTEGER -> "INTEGER";
      case DECIMAL -> {
        if (type.size() == LogicalType.UNBOUNDED) {
          yield LONG_DECIMAL;
        }
        boolean fits = type.isLong() && (type.scale() == 0 || type.size() <= DOUBLE_DIGITS);
        yield "%s(%d,%d)".formatted(fits ? "DECIMAL" : LONG_DECIMAL, type.size(), type.scale());
      }
      case FLOAT32 -> "FLOAT4";
      case FLOAT64 -> "REAL";
      case TEXT, CHAR, JSON, UUID -> "TEXT";
      case BINARY, FIXED_BINARY -> "BLOB";
      case DATE -> "DATE";
      case TIMESTAMP -> "DATETIME";
      case INSTANT -> "TIMESTAMPTZ";
      case OFFSET_TIMESTAMP -> "DATETIMEOFFSET";
      case TIME -> "TIME";
      case DURATION -> "DURATION";
    };
  }

  // Not the type of the values that it has now, to which new ones would be converted.
  @Override
  public Column receiving(Column column, LogicalType incoming) {
    if (!String.valueOf(column.nativeType()).startsWith(StoredClasses.UNTYPED)) {
      return column;
    }
    boolean numbers = incoming.equals(LogicalType.DECIMAL);
    String type = StoredClasses.UNTYPED + " " + (numbers ? "NUMERIC" : declare(incoming));
    return new Column(column.name(), logical(type), column.nullable(), type);
  }

  @Override
  public Limits limits(Column column) {
    Limits all = Limits.holding(Limits.Oddity.values());
    boolean makesNumbers = Affinity.of(Objects.requireNonNull(column.nativeType())).makesNumbers();
    return switch (column.type().kind()) {
      case FLOAT32, FLOAT64 ->
          Limits.holding(Limits.Oddity.INFINITIES).checking(Limits.Check.NO_NEGATIVE_ZERO);
      case DECIMAL -> isText(column) ? all : all.checking(SqliteTypes::number);
      case TEXT -> makesNumbers ? all.checking(SqliteTypes::checkStaysText) : all;
      default -> all;
    };
  }

  private static boolean isText(Column decimal) {
    String type = Objects.requireNonNullElse(decimal.nativeType(), "");
    return type.contains("_") && type.toUpperCase(Locale.ROOT).contains(LONG_DECIMAL);
  }

  // Plain integers come back as the same text.
  private static void checkStaysText(ColumnVector vector, int row) {
    String text = Values.string(vector, row);
    if (NUMBER.matcher(text).matches() && !text.matches("0|-?[1-9]\\d{0,17}")) {
      throw new BadValue("would be turned into a number, because the column is not of type TEXT");
    }
  }

  /** A decimal as the Long or Double that reads back as it, or as the text of NaN or infinity. */
  private static Object number(ColumnVector vector, int row) {
    if (!Values.isFinite(vector, row)) {
      return ValueText.of(vector, row);
    }
    BigDecimal value = Values.decimal(vector, row);
    if (BigDecimal.valueOf(value.longValue()).compareTo(value) == 0) {
      return value.longValue();
    }
    double nearest = Double.parseDouble(value.toString());
    if (value.precision() > DOUBLE_DIGITS || Math.abs(value.scale()) > Double.MAX_EXPONENT / 4) {
      // SQLite makes an integer of a float that has no fraction.
      boolean whole = nearest == Math.rint(nearest) && Math.abs(nearest) < 0x1p63;
      if (whole || !Floats.keeps(value)) {
        throw new BadValue(
            "would be rounded to a float, which a column of type " + LONG_DECIMAL + " avoids");
      }
    }
    return nearest;
  }

  @Override
  public void bind(
      PreparedStatement statement, int parameter, Column column, ColumnVector vector, int row)
      throws SQLException {
    if (vector.isNull(row)) {
      statement.setNull(parameter, Types.NULL);
      return;
    }
    statement.setObject(
        parameter,
        switch (vector.type().kind()) {
          case BOOLEAN, INTEGER -> vector.getLong(row);
          case DECIMAL -> isText(column) ? ValueText.of(vector, row) : number(vector, row);
          // The double nearest to its digits, so that 0.1 does not show as 0.10000000149.
          case FLOAT32 -> Double.parseDouble(ValueText.of(vector, row));
          case FLOAT64, TEXT, CHAR, JSON, UUID, BINARY, FIXED_BINARY -> Values.get(vector, row);
          case DATE, TIMESTAMP, INSTANT, OFFSET_TIMESTAMP, TIME, DURATION ->
              ValueText.of(vector, row);
        });
  }

  @Override
  public void read(ResultSet row, int column, ColumnVector into) throws SQLException {
    // The typed getters turn whatever is stored into something, such as 'n/a' into 0.
    Object value = row.getObject(column);
    LogicalType type = into.type();
    if (value instanceof String text) {
      readText(row, column, text, into);
    } else if (value instanceof Number number) {
      boolean typeless =
          type.isText() && Affinity.of(nativeType(row.getMetaData(), column)) != Affinity.NUMERIC;
      if (typeless) {
        throw mixed("a number", type);
      }
      readNumber(number, into);
    } else if (value != null && !type.isBinary()) {
      throw mixed("binary", type);
    } else {
      Values.add(into, value);
    }
  }

  private static void readText(ResultSet row, int column, String text, ColumnVector into)
      throws SQLException {
    LogicalType type = into.type();
    if (type.isBinary()) {
      throw mixed("text", type);
    }
    if (text.indexOf(0xFFFD) >= 0 && !Arrays.equals(row.getBytes(column), text.getBytes(UTF_8))) {
      throw new BadValue("is not valid UTF-8");
    }
    if (type.kind() == Kind.TIMESTAMP && hasOffset(text)) {
      throw new BadValue("has an offset from UTC, which a timestamp would lose");
    }
    ValueParser.add(into, text);
  }

  private static boolean hasOffset(String timestamp) {
    int sign = Math.max(timestamp.lastIndexOf('+'), timestamp.lastIndexOf('-'));
    int clock = timestamp.indexOf(':');
    return clock >= 0 && sign > clock && !timestamp.substring(sign + 1).matches("[0:]+");
  }

  private static void readNumber(Number number, ColumnVector into) {
    LogicalType type = into.type();
    String text = number instanceof Double real ? Floats.text(real) : number.toString();
    switch (type.kind()) {
      case INTEGER, BOOLEAN, DECIMAL, TEXT, CHAR, JSON -> ValueParser.add(into, text);
      case FLOAT64 -> {
        if (!(number instanceof Double) && (long) number.doubleValue() != number.longValue()) {
          throw new BadValue("has more digits than " + type);
        }
        into.addDouble(number.doubleValue());
      }
      case FLOAT32 -> {
        ColumnVector nearest = new ColumnVector(type);
        ValueParser.add(nearest, text);
        double stored = number.doubleValue();
        if (nearest.getDouble(0) != stored
            && Double.parseDouble(ValueText.of(nearest, 0)) != stored) {
          throw new BadValue("has more digits than " + type);
        }
        into.addFrom(nearest, 0);
      }
      default -> throw mixed("a number", type);
    }
  }

  private static BadValue mixed(String stored, LogicalType type) {
    return new BadValue("is stored as " + stored + " in a column of " + type);
  }
}
