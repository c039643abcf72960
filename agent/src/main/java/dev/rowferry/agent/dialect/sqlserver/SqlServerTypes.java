package dev.rowferry.agent.dialect.sqlserver;

import dev.rowferry.agent.dialect.Limits;
import dev.rowferry.agent.dialect.TypeMappings;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.TableSchema;
import dev.rowferry.store.row.Temporals;
import dev.rowferry.store.row.ValueText;
import dev.rowferry.store.row.Values;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

final class SqlServerTypes implements TypeMappings {
  /** Compares by code point, though like every collation it ignores trailing spaces. */
  static final String EXACT_COLLATION = " COLLATE Latin1_General_100_BIN2";

  private static final int MAX_BYTES = 8000;
  private static final int MAX_KEY_BYTES = 900;
  private static final int MAX_DIGITS = 38;
  private static final int DURATION_LENGTH = 24;

  @Override
  public LogicalType logical(String nativeType) {
    return known(SqlServerType.of(nativeType)).orElse(LogicalType.TEXT);
  }

  private static Optional<LogicalType> known(SqlServerType type) {
    int size = type.size();
    return Optional.ofNullable(
        switch (type.name()) {
          case "bit" -> LogicalType.BOOLEAN;
          case "tinyint" -> LogicalType.integer(9);
          case "smallint" -> LogicalType.integer(16);
          case "int" -> LogicalType.INT32;
          case "bigint" -> LogicalType.INT64;
          case "decimal", "numeric" ->
              size <= MAX_DIGITS && type.scale() <= size
                  ? LogicalType.decimal(size, type.scale())
                  : null;
          case "money" -> LogicalType.decimal(19, 4);
          case "smallmoney" -> LogicalType.decimal(10, 4);
          case "real" -> LogicalType.FLOAT32;
          case "float" -> LogicalType.FLOAT64;
          case "char", "nchar" -> new LogicalType(Kind.CHAR, Math.max(1, size), 0);
          case "varchar", "nvarchar", "text", "ntext", "xml" -> LogicalType.text(size);
          case "json" -> LogicalType.JSON;
          case "uniqueidentifier" -> LogicalType.UUID;
          case "binary" -> new LogicalType(Kind.FIXED_BINARY, Math.max(1, size), 0);
          case "timestamp", "rowversion" -> new LogicalType(Kind.FIXED_BINARY, Long.BYTES, 0);
          case "varbinary", "image", "geography", "geometry", "hierarchyid" ->
              LogicalType.binary(size);
          case "date" -> LogicalType.DATE;
          case "smalldatetime" -> temporal(Kind.TIMESTAMP, 0);
          case "datetime" -> temporal(Kind.TIMESTAMP, 3);
          case "datetime2" -> temporal(Kind.TIMESTAMP, size);
          case "datetimeoffset" -> temporal(Kind.OFFSET_TIMESTAMP, size);
          case "time" -> temporal(Kind.TIME, size);
          default -> null;
        });
  }

  private static LogicalType temporal(Kind kind, int digits) {
    return LogicalType.temporal(kind, Math.min(digits, Temporals.MAX_DIGITS));
  }

  @Override
  public String nativeType(ResultSetMetaData result, int column) throws SQLException {
    String name = result.getColumnTypeName(column).toLowerCase(Locale.ROOT);
    int size = result.getPrecision(column);
    return switch (name) {
      case "char", "nchar", "varchar", "nvarchar", "binary", "varbinary" ->
          name + "(" + (size > MAX_BYTES ? "max" : Math.max(1, size)) + ")";
      case "decimal", "numeric" -> name + "(" + size + "," + result.getScale(column) + ")";
      case "time", "datetime2", "datetimeoffset" -> name + "(" + result.getScale(column) + ")";
      default -> name;
    };
  }

  @Override
  public List<String> declare(TableSchema table, Set<String> userTypes) {
    return table.columns().stream()
        .map(
            column -> {
              boolean inKey = table.key().contains(column.name());
              SqlServerType own = SqlServerType.of(column);
              // Without its collation, text could fall outside the code page, or keys be merged.
              boolean kept =
                  table.engine().equals(SqlServerDialect.ENGINE)
                      && known(own).equals(Optional.of(column.type()))
                      && !own.is("timestamp", "rowversion")
                      && (!inKey || own.isIndexable())
                      && (own.collation() != null
                          || !(own.usesCodePage() || (inKey && own.isCharacters())));
              if (kept) {
                return Objects.requireNonNull(column.nativeType());
              }
              return inKey ? declareKey(column.type()) : declare(column.type());
            })
        .toList();
  }

  private static String declareKey(LogicalType type) {
    SqlServerType plain = SqlServerType.of(declare(type));
    if (!plain.is("nvarchar", "varbinary")) {
      return declare(type);
    }
    int most = plain.isCharacters() ? MAX_KEY_BYTES / 2 : MAX_KEY_BYTES;
    return "%s(%d)%s"
        .formatted(
            plain.name(),
            plain.size() == 0 ? most : Math.min(most, plain.size()),
            plain.isCharacters() ? EXACT_COLLATION : "");
  }

  private static String declare(LogicalType type) {
    int size = type.size();
    return switch (type.kind()) {
      case BOOLEAN -> "bit";
      case INTEGER -> size <= Short.SIZE ? "smallint" : size <= Integer.SIZE ? "int" : "bigint";
      case DECIMAL -> {
        if (size == LogicalType.UNBOUNDED || size > MAX_DIGITS) {
          yield nvarchar(size == LogicalType.UNBOUNDED ? size : size + "-0.".length());
        }
        yield "decimal(" + size + "," + type.scale() + ")";
      }
      case FLOAT32 -> "real";
      case FLOAT64 -> "float";
      // The length counts UTF-16 units, and a character may take two.
      case TEXT, CHAR, JSON -> nvarchar(2L * size);
      case UUID -> "uniqueidentifier";
      case BINARY, FIXED_BINARY -> {
        if (size == LogicalType.UNBOUNDED || size > MAX_BYTES) {
          yield "varbinary(max)";
        }
        yield (type.kind() == Kind.BINARY ? "varbinary(" : "binary(") + size + ")";
      }
      case DATE -> "date";
      case TIMESTAMP -> "datetime2(" + type.scale() + ")";
      case INSTANT, OFFSET_TIMESTAMP -> "datetimeoffset(" + type.scale() + ")";
      case TIME -> "time(" + type.scale() + ")";
      case DURATION -> nvarchar(DURATION_LENGTH);
    };
  }

  private static String nvarchar(long units) {
    return units == 0 || units > MAX_BYTES / 2 ? "nvarchar(max)" : "nvarchar(" + units + ")";
  }

  @Override
  public Limits limits(Column column) {
    return SqlServerLimits.of(SqlServerType.of(column));
  }

  @Override
  public void read(ResultSet row, int column, ColumnVector into) throws SQLException {
    if (into.type().kind() == Kind.OFFSET_TIMESTAMP) {
      // The driver's instants before October 1582 are Julian, and so days out. Its text is right,
      // but for the ten days that its calendar skips.
      String time = row.getString(column);
      if (time != null && time.startsWith("1582-10")) {
        throw new BadValue(
            "is in October 1582, which the driver shifts unless a query casts it to text");
      }
      Values.add(into, time);
      return;
    }
    if (!into.type().isText()) {
      TypeMappings.super.read(row, column, into);
      return;
    }
    String text = row.getString(column);
    if (text != null && (into.type().size() == 0 || text.indexOf(0xFFFD) >= 0)) {
      String type = row.getMetaData().getColumnTypeName(column);
      if (type.equals("sql_variant")) {
        throw new BadValue("is a sql_variant, which has no one type unless a query casts it");
      }
      // What the driver puts for a byte that Java's table of the code page lacks.
      if (text.indexOf(0xFFFD) >= 0 && SqlServerType.of(type).usesCodePage()) {
        throw new BadValue("has a byte outside its code page, unless a query casts it to nvarchar");
      }
    }
    Values.add(into, text);
  }

  @Override
  public String marker(Column column) {
    SqlServerType type = SqlServerType.of(column);
    if (type.isClr()) {
      return "CAST(? AS " + type.name() + ")";
    }
    if (type.is("char", "varchar") && type.size() > 0 && type.collation() != null) {
      // Compared with nvarchar, the column would be converted and its index left unused.
      return "CAST(? COLLATE %s AS varchar(%d))".formatted(type.collation(), MAX_BYTES);
    }
    return switch (column.type().kind()) {
      case DATE -> "CAST(? AS date)";
      // As a datetime2, a datetime's .003 is .0033333 and so does not equal itself.
      case TIMESTAMP ->
          type.is("datetime") ? "CAST(CAST(? AS datetime2) AS datetime)" : "CAST(? AS datetime2)";
      case INSTANT, OFFSET_TIMESTAMP -> "CAST(? AS datetimeoffset)";
      case TIME -> "CAST(? AS time)";
      case UUID -> "CAST(? AS uniqueidentifier)";
      // Style 1 keeps white space between elements.
      default -> type.is("xml") ? "CONVERT(xml, ?, 1)" : "?";
    };
  }

  @Override
  public void bind(
      PreparedStatement statement, int parameter, Column column, ColumnVector vector, int row)
      throws SQLException {
    Object value = value(vector, row);
    if (value instanceof String text) {
      statement.setNString(parameter, text);
    } else if (value != null) {
      statement.setObject(parameter, value);
    } else {
      statement.setNull(parameter, vector.type().isBinary() ? Types.VARBINARY : Types.NVARCHAR);
    }
  }

  /**
   * A value as the driver should get it. Times are text, because the driver's own encoding passes
   * through the JVM's zone and calendar; with a T, because that reads the same in every language.
   */
  static @Nullable Object value(ColumnVector vector, int row) {
    if (vector.isNull(row)) {
      return null;
    }
    return switch (vector.type().kind()) {
      case DATE, TIMESTAMP, INSTANT, OFFSET_TIMESTAMP, TIME, DURATION ->
          ValueText.of(vector, row).replace(' ', 'T');
      default -> Values.get(vector, row);
    };
  }
}
