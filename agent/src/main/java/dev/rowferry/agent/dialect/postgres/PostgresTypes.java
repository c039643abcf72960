package dev.rowferry.agent.dialect.postgres;

import dev.rowferry.agent.dialect.Limits;
import dev.rowferry.agent.dialect.NativeType;
import dev.rowferry.agent.dialect.TypeMappings;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.TableSchema;
import dev.rowferry.store.row.ValueText;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

final class PostgresTypes implements TypeMappings {
  static final String ENGINE = "postgresql";

  private static final int MAX_DIGITS = 6;
  private static final int MAX_LENGTH = 10_485_760;
  private static final String COLLATE = " COLLATE ";

  private static final Pattern BUILT_IN =
      Pattern.compile(
          "(?:smallint|integer|bigint|real|double precision|numeric|money|boolean|text|character"
              + "|character varying|bytea|uuid|jsonb?|jsonpath|xml|date|time|timestamp|interval|bit"
              + "|bit varying|inet|cidr|macaddr8?|point|line|lseg|box|path|polygon|circle|tsvector"
              + "|tsquery|oid|pg_lsn|name|(?:int4|int8|num|ts|tstz|date)(?:multi)?range)"
              + "(?: (?:year|month|day|hour|minute|second|to))*(?:\\([0-9]+(?:,-?[0-9]+)?\\))?"
              + "(?: with(?:out)? time zone)?(?:\\[])?");
  private static final Pattern USER_TYPE = Pattern.compile("(.+?)(?:\\([\\w,]+\\))?(?:\\[])?");

  /** A column's native type without its collation, as a cast takes it. */
  static String bare(Column column) {
    return bare(String.valueOf(column.nativeType()));
  }

  private static String bare(String nativeType) {
    int collation = nativeType.indexOf(COLLATE);
    return collation < 0 ? nativeType : nativeType.substring(0, collation);
  }

  /** The type's name alone, without sizes. */
  static String name(Column column) {
    return NativeType.parse(bare(column)).name();
  }

  @Override
  public LogicalType logical(String nativeType) {
    NativeType type = NativeType.parse(bare(nativeType));
    int digits = type.sizeOr(MAX_DIGITS);
    return switch (type.name()) {
      case "boolean" -> LogicalType.BOOLEAN;
      case "smallint" -> LogicalType.integer(16);
      case "integer" -> LogicalType.INT32;
      case "oid" -> LogicalType.integer(33);
      case "bigint" -> LogicalType.INT64;
      case "real" -> LogicalType.FLOAT32;
      case "double precision" -> LogicalType.FLOAT64;
      case "numeric" ->
          type.size() < 0 || type.scale() < 0 || type.scale() > type.size()
              ? LogicalType.DECIMAL
              : LogicalType.decimal(type.size(), type.scale());
      case "money" -> LogicalType.decimal(19, 2);
      case "character varying" -> LogicalType.text(type.sizeOr(LogicalType.UNBOUNDED));
      case "character" -> new LogicalType(Kind.CHAR, type.sizeOr(1), 0);
      case "bytea" -> LogicalType.BINARY;
      case "uuid" -> LogicalType.UUID;
      case "json", "jsonb" -> LogicalType.JSON;
      case "date" -> LogicalType.DATE;
      case "timestamp without time zone" -> LogicalType.temporal(Kind.TIMESTAMP, digits);
      case "timestamp with time zone" -> LogicalType.temporal(Kind.INSTANT, digits);
      case "time without time zone" -> LogicalType.temporal(Kind.TIME, digits);
      // Every other type has a text that reads back as the same value.
      default -> LogicalType.TEXT;
    };
  }

  @Override
  public String nativeType(ResultSetMetaData result, int column) throws SQLException {
    String name = result.getColumnTypeName(column);
    int size = result.getPrecision(column);
    int scale = result.getScale(column);
    return name.startsWith("_")
        ? spelled(name.substring(1), 0, MAX_DIGITS) + "[]"
        : spelled(name, size > MAX_LENGTH ? 0 : size, scale);
  }

  private static String spelled(String name, int size, int scale) {
    return switch (name) {
      case "bool" -> "boolean";
      case "int2", "smallserial" -> "smallint";
      case "int4", "serial" -> "integer";
      case "int8", "bigserial" -> "bigint";
      case "float4" -> "real";
      case "float8" -> "double precision";
      case "numeric" -> size == 0 || scale > size ? name : name + "(" + size + "," + scale + ")";
      case "varchar" -> size == 0 ? "text" : "character varying(" + size + ")";
      case "bpchar" -> size == 0 ? "text" : "character(" + size + ")";
      case "bit", "varbit" -> "bit varying";
      case "timestamp", "time" -> name + "(" + scale + ") without time zone";
      case "timestamptz", "timetz" -> name.replace("tz", "(" + scale + ") with time zone");
      default -> name;
    };
  }

  @Override
  public List<String> declare(TableSchema table, Set<String> userTypes) {
    List<String> declared = new ArrayList<>();
    for (Column column : table.columns()) {
      String own = column.nativeType();
      if (own != null && table.engine().equals(ENGINE) && exists(bare(own), userTypes)) {
        String collation = own.substring(bare(own).length()).strip();
        declared.add(userTypes.contains(collation) ? own : bare(own));
      } else {
        boolean inKey = table.key().contains(column.name());
        declared.add(inKey && column.type().kind() == Kind.JSON ? "text" : mapped(column.type()));
      }
    }
    return declared;
  }

  private static boolean exists(String type, Set<String> userTypes) {
    Matcher userType = USER_TYPE.matcher(type);
    return BUILT_IN.matcher(type).matches()
        || (userType.matches() && userTypes.contains(userType.group(1)));
  }

  private static String mapped(LogicalType type) {
    int size = type.size();
    int digits = Math.min(type.scale(), MAX_DIGITS);
    return switch (type.kind()) {
      case BOOLEAN -> "boolean";
      case INTEGER -> size <= 16 ? "smallint" : size <= 32 ? "integer" : "bigint";
      case DECIMAL -> spelled("numeric", size, type.scale());
      case FLOAT32 -> "real";
      case FLOAT64 -> "double precision";
      // Not char, which would pad what another engine gave without padding.
      case TEXT, CHAR -> spelled("varchar", size > MAX_LENGTH ? 0 : size, 0);
      // Unlike jsonb, it keeps the document as it was written.
      case JSON -> "json";
      case UUID -> "uuid";
      case BINARY, FIXED_BINARY -> "bytea";
      case DATE -> "date";
      case TIMESTAMP -> spelled("timestamp", 0, digits);
      case INSTANT, OFFSET_TIMESTAMP -> spelled("timestamptz", 0, digits);
      case TIME -> spelled("time", 0, digits);
      case DURATION -> "interval";
    };
  }

  @Override
  public Limits limits(Column column) {
    return PostgresLimits.of(column);
  }

  @Override
  public void bind(
      PreparedStatement statement, int parameter, Column column, ColumnVector vector, int row)
      throws SQLException {
    statement.setObject(
        parameter, vector.isNull(row) ? null : ValueText.of(vector, row), Types.OTHER);
  }

  /** What to cast a value to, so that it compares with the column and is not cut to fit it. */
  static String castType(Column column) {
    String type = column.nativeType() == null ? mapped(column.type()) : bare(column);
    return type.replaceFirst("\\([0-9,-]+\\)", "")
        .replaceFirst("^character(?! varying)", "bpchar")
        .replaceFirst("^bit(?! varying)", "varbit");
  }
}
