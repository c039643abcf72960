package dev.rowferry.agent.dialect.generic;

import dev.rowferry.agent.dialect.Limits;
import dev.rowferry.agent.dialect.NativeType;
import dev.rowferry.agent.dialect.TypeMappings;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.TableSchema;
import dev.rowferry.store.row.Temporals;
import dev.rowferry.store.row.Values;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Types by their names in standard SQL, and values through plain JDBC. */
public abstract class StandardTypes implements TypeMappings {
  /** Where a type stands, since keys cannot be large objects. */
  protected enum Use {
    KEY,
    VALUE
  }

  /** As text, with its sign and seven digits after the second. */
  protected static final LogicalType DURATION_TEXT = LogicalType.text(24);

  protected static final LogicalType UUID_TEXT = LogicalType.text(36);

  private final JdbcTimes times = new JdbcTimes();

  /** The type that holds every value of a logical one. */
  protected abstract String declare(LogicalType type, Use use);

  /** A decimal too long for the engine, as text. */
  protected static LogicalType digitsOf(LogicalType decimal) {
    return decimal.size() == LogicalType.UNBOUNDED
        ? LogicalType.TEXT
        : LogicalType.text(decimal.size() + "-0.".length());
  }

  // Native types are not kept: no list of them is at hand to check a stranger's text against.
  @Override
  public final List<String> declare(TableSchema table, Set<String> userTypes) {
    return table.columns().stream()
        .map(c -> declare(c.type(), table.key().contains(c.name()) ? Use.KEY : Use.VALUE))
        .toList();
  }

  @Override
  public final LogicalType logical(String nativeType) {
    return known(NativeType.parse(nativeType)).orElse(LogicalType.TEXT);
  }

  /** Empty for a type that is read as its driver's text, and never written. */
  protected Optional<LogicalType> known(NativeType type) {
    return Optional.ofNullable(standard(type.name(), type));
  }

  protected static @Nullable LogicalType standard(String name, NativeType type) {
    int size = type.sizeOr(LogicalType.UNBOUNDED);
    return switch (name) {
      case "boolean" -> LogicalType.BOOLEAN;
      case "tinyint" -> LogicalType.integer(9);
      case "smallint" -> LogicalType.integer(16);
      case "int", "integer" -> LogicalType.INT32;
      case "bigint" -> LogicalType.INT64;
      case "decimal", "numeric", "number" ->
          size > 1000 || type.scale() < 0 || type.scale() > size
              ? LogicalType.DECIMAL
              : LogicalType.decimal(size, type.scale());
      case "decfloat" -> LogicalType.DECIMAL;
      case "real" -> LogicalType.FLOAT32;
      case "float", "double", "double precision" -> LogicalType.FLOAT64;
      case "char", "character", "nchar" -> new LogicalType(Kind.CHAR, Math.max(1, size), 0);
      case "varchar", "character varying", "nvarchar" -> LogicalType.text(size);
      case "clob", "nclob", "character large object" -> LogicalType.TEXT;
      case "uuid" -> LogicalType.UUID;
      case "binary" -> new LogicalType(Kind.FIXED_BINARY, Math.max(1, size), 0);
      case "varbinary", "binary varying" -> LogicalType.binary(size);
      case "blob", "binary large object" -> LogicalType.BINARY;
      case "date" -> LogicalType.DATE;
      case "time" -> temporal(Kind.TIME, type.sizeOr(0));
      case "timestamp" -> temporal(Kind.TIMESTAMP, type.sizeOr(6));
      case "timestamp with time zone" -> temporal(Kind.OFFSET_TIMESTAMP, type.sizeOr(6));
      default -> null;
    };
  }

  protected static LogicalType temporal(Kind kind, int digits) {
    return LogicalType.temporal(kind, Math.min(digits, Temporals.MAX_DIGITS));
  }

  @Override
  public String nativeType(ResultSetMetaData result, int column) throws SQLException {
    String name = result.getColumnTypeName(column);
    int size = result.getPrecision(column);
    int scale = result.getScale(column);
    return switch (result.getColumnType(column)) {
      case Types.DECIMAL, Types.NUMERIC ->
          size <= 0 || scale < 0 || name.equalsIgnoreCase("decfloat")
              ? name
              : sized(name, size + "," + scale);
      case Types.CHAR, Types.NCHAR, Types.VARCHAR, Types.NVARCHAR, Types.BINARY, Types.VARBINARY ->
          size <= 0 || name.equalsIgnoreCase("uuid") ? name : sized(name, String.valueOf(size));
      case Types.TIME, Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE ->
          name.equalsIgnoreCase("date") ? name : sized(name, String.valueOf(scale));
      default -> name;
    };
  }

  /** A type's name with its arguments, which go before any words that qualify it. */
  protected String sized(String name, String arguments) {
    return name.replaceFirst(" ?\\(.*?\\)", "")
        .replaceFirst("(?i)(?= WITH| FOR |$)", "(" + arguments + ")");
  }

  /** Whether the length of text may count an emoji twice. */
  protected boolean countsUtf16Units() {
    return true;
  }

  @Override
  public Limits limits(Column column) {
    Limits plain = Limits.holding(Limits.Oddity.PADDING);
    if (known(NativeType.parse(String.valueOf(column.nativeType()))).isEmpty()) {
      return plain.checking(
          (vector, row) -> {
            throw new BadValue(
                "would go into the type " + column.nativeType() + ", which Rowferry only reads");
          });
    }
    return switch (column.type().kind()) {
      case FLOAT32, FLOAT64 -> plain.checking(Limits.Check.NO_NEGATIVE_ZERO);
      case TEXT, CHAR ->
          countsUtf16Units()
              ? plain.checking(Limits.Check.utf16Units(column.type().size()))
              : plain;
      default -> plain;
    };
  }

  @Override
  public final void read(ResultSet row, int column, ColumnVector into) throws SQLException {
    if (JdbcTimes.handles(into.type())) {
      Values.add(into, times.read(row, column, into.type().kind()));
      return;
    }
    if (into.type().equals(LogicalType.TEXT)) {
      int type = row.getMetaData().getColumnType(column);
      // Their text may be no more than a class and an address.
      if (type == Types.ARRAY
          || type == Types.STRUCT
          || type == Types.REF
          || type == Types.JAVA_OBJECT) {
        throw new BadValue("is an array or an object, which a query must turn into text");
      }
    }
    TypeMappings.super.read(row, column, into);
  }

  @Override
  public final void bind(
      PreparedStatement statement, int parameter, Column column, ColumnVector vector, int row)
      throws SQLException {
    Object value = Values.get(vector, row);
    if (value == null) {
      statement.setNull(parameter, jdbcType(vector.type()));
    } else if (JdbcTimes.handles(vector.type())) {
      times.bind(statement, parameter, value);
    } else {
      statement.setObject(parameter, value);
    }
  }

  private static int jdbcType(LogicalType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Types.BOOLEAN;
      case INTEGER -> Types.BIGINT;
      case DECIMAL -> Types.DECIMAL;
      case FLOAT32, FLOAT64 -> Types.DOUBLE;
      case TEXT, CHAR, JSON, UUID, DURATION ->
          type.equals(LogicalType.TEXT) ? Types.CLOB : Types.VARCHAR;
      case BINARY, FIXED_BINARY -> type.equals(LogicalType.BINARY) ? Types.BLOB : Types.VARBINARY;
      case DATE -> Types.DATE;
      case TIME -> Types.TIME;
      case TIMESTAMP, INSTANT, OFFSET_TIMESTAMP -> Types.TIMESTAMP;
    };
  }
}
