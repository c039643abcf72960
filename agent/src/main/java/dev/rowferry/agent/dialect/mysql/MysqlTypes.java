package dev.rowferry.agent.dialect.mysql;

import com.mysql.cj.result.Field;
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
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

final class MysqlTypes implements TypeMappings {
  private static final int MAX_KEY_BYTES = 3072;

  /** InnoDB keeps a row's short columns in half a page; this leaves room for its overhead. */
  private static final int MAX_INLINE_BYTES = 7000;

  private static final int MAX_ROW_BYTES = 60_000;
  private static final int MAX_DIGITS = 6;
  private static final String GEOMETRY =
      "geometry|(?:multi)?(?:point|linestring|polygon)|geom(?:etry)?collection";

  private static final Pattern WELL_FORMED =
      Pattern.compile(
          "(?:(?:(?:tiny|small|medium|big)?int|decimal|float|double|bit|year|date|datetime|time"
              + "|timestamp|(?:var)?(?:char|binary)|(?:tiny|medium|long)?(?:text|blob)|json|uuid"
              + "|inet[46]|"
              + GEOMETRY
              + ")(?:\\([0-9]{1,5}(?:,[0-9]{1,2})?\\))?(?: unsigned)?(?: zerofill)?"
              + "|(?:enum|set)\\((?:'(?:[^'\\\\]|''|\\\\[\\\\nr0])*+',?)++\\))(?: COLLATE \\w+)?");

  private final Flavor flavor;

  MysqlTypes(Flavor flavor) {
    this.flavor = flavor;
  }

  /** The type's first word. */
  static String base(@Nullable String nativeType) {
    return String.valueOf(nativeType).split("[ (]", 2)[0].toLowerCase(Locale.ROOT);
  }

  static boolean isLarge(Column column) {
    String base = base(column.nativeType());
    return base.endsWith("text") || base.endsWith("blob");
  }

  static boolean isIndexable(Column column) {
    String base = base(column.nativeType());
    return !base.equals("json") && !base.matches(GEOMETRY);
  }

  @Override
  public LogicalType logical(String nativeType) {
    NativeType type = NativeType.parse(nativeType);
    int sign = type.name().contains("unsigned") ? 1 : 0;
    String base = base(nativeType);
    return switch (base) {
      case "tinyint" -> LogicalType.integer(8 + sign);
      case "smallint" -> LogicalType.integer(16 + sign);
      case "mediumint" -> LogicalType.integer(24 + sign);
      case "int", "integer" -> LogicalType.integer(32 + sign);
      case "bigint" -> sign == 0 ? LogicalType.INT64 : LogicalType.decimal(20, 0);
      case "year" -> LogicalType.integer(16);
      case "bit" -> bits(type.sizeOr(1));
      case "decimal" -> LogicalType.decimal(type.sizeOr(10), Math.max(0, type.scale()));
      case "float" -> LogicalType.FLOAT32;
      case "double" -> LogicalType.FLOAT64;
      case "date" -> LogicalType.DATE;
      case "datetime" -> LogicalType.temporal(Kind.TIMESTAMP, type.sizeOr(0));
      case "timestamp" -> LogicalType.temporal(Kind.INSTANT, type.sizeOr(0));
      case "time" -> LogicalType.temporal(Kind.DURATION, type.sizeOr(0));
      case "char" -> new LogicalType(Kind.CHAR, Math.max(1, type.size()), 0);
      case "varchar" -> LogicalType.text(Math.max(1, type.size()));
      case "binary" -> new LogicalType(Kind.FIXED_BINARY, Math.max(1, type.size()), 0);
      case "varbinary" -> LogicalType.binary(Math.max(1, type.size()));
      case "enum" -> LogicalType.text(255);
      case "json" -> LogicalType.JSON;
      case "uuid" -> LogicalType.UUID;
      case "inet4", "inet6" -> LogicalType.text(45);
      default ->
          base.endsWith("text") || base.equals("set") ? LogicalType.TEXT : LogicalType.BINARY;
    };
  }

  private static LogicalType bits(int count) {
    return count == 1
        ? LogicalType.BOOLEAN
        : count < Long.SIZE ? LogicalType.integer(count + 1) : LogicalType.decimal(20, 0);
  }

  @Override
  public String nativeType(ResultSetMetaData result, int column) throws SQLException {
    Field field = ((com.mysql.cj.jdbc.result.ResultSetMetaData) result).getFields()[column - 1];
    String name = field.getMysqlType().getName().toLowerCase(Locale.ROOT);
    int size = result.getPrecision(column);
    int scale = field.getDecimals();
    return switch (field.getMysqlType()) {
      case DECIMAL, DECIMAL_UNSIGNED ->
          "decimal(%d,%d)".formatted(Math.min(65, Math.max(size, scale + 1)), scale);
      case DATETIME, TIMESTAMP, TIME -> name + "(" + Math.min(scale, MAX_DIGITS) + ")";
      case BIT -> "bit(" + field.getLength() + ")";
      // The driver calls an expression's text CHAR too, and its trailing spaces count.
      case CHAR, VARCHAR, ENUM, SET ->
          size > 16_000 ? "longtext" : "varchar(" + Math.max(1, size) + ")";
      case BINARY, VARBINARY -> size > 16_000 ? "longblob" : "varbinary(" + Math.max(1, size) + ")";
      case TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT, NULL -> "longtext";
      case TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB, UNKNOWN, VECTOR -> "longblob";
      default -> name;
    };
  }

  @Override
  public List<String> declare(TableSchema table, Set<String> userTypes) {
    Set<String> indexed = new HashSet<>(table.key());
    table.references().forEach(reference -> indexed.addAll(reference.columns()));
    table.indexes().forEach(index -> indexed.addAll(index.columns()));
    long inline = 0;
    long row = 0;
    List<String> declared = new ArrayList<>();
    for (Column column : table.columns()) {
      boolean inKey = table.key().contains(column.name());
      String own = ownType(table, column);
      LogicalType type = column.type();
      if (own != null && !(inKey && isLarge(column))) {
        declared.add(own);
      } else if (!type.isText() && !type.isBinary()) {
        declared.add(mapped(type));
      } else {
        int unit = type.isText() ? 4 : 1;
        int size = inKey ? keySize(table, type, unit) : type.size();
        long bytes = (long) size * unit;
        long inlineBytes = bytes > 255 ? 40 : bytes;
        boolean fits = inline + inlineBytes <= MAX_INLINE_BYTES - 40L * table.columns().size();
        boolean needed = inKey || (indexed.contains(column.name()) && bytes <= MAX_KEY_BYTES);
        if (size != LogicalType.UNBOUNDED && (needed || (fits && row + bytes <= MAX_ROW_BYTES))) {
          inline += inlineBytes;
          row += bytes;
          declared.add(sized(type, size));
        } else {
          declared.add(type.isText() ? "longtext" + collation() : "longblob");
        }
      }
    }
    return declared;
  }

  /** The source's own type, where this server has it. */
  private @Nullable String ownType(TableSchema table, Column column) {
    String own = column.nativeType();
    boolean sameEngine = table.engine().equals(flavor.engine());
    if (own == null
        || !(sameEngine || table.engine().matches("mysql|mariadb"))
        || !WELL_FORMED.matcher(own).matches()
        || (!sameEngine && base(own).matches("json|uuid|inet[46]"))) {
      return null;
    }
    // The two servers have different collations, and a query's columns come without one.
    String bare = own.replaceFirst(" COLLATE \\w+$", "");
    boolean needsCollation = base(own).matches("(var)?char|\\w*text|enum|set");
    return needsCollation && (!sameEngine || bare.equals(own)) ? bare + collation() : own;
  }

  /** A key's text and binary columns share what the others leave of an index entry. */
  private static int keySize(TableSchema table, LogicalType type, int unit) {
    List<LogicalType> key = table.keyTypes();
    long varying = key.stream().filter(part -> part.isText() || part.isBinary()).count();
    long room = MAX_KEY_BYTES - 160 * (key.size() - varying);
    long wanted =
        key.stream()
            .filter(part -> part.isText() || part.isBinary())
            .mapToLong(part -> part.size() == 0 ? room + 1 : part.size() * (part.isText() ? 4L : 1))
            .sum();
    int share = (int) (room / varying / unit);
    return wanted <= room ? type.size() : type.size() == 0 ? share : Math.min(share, type.size());
  }

  private String sized(LogicalType type, int size) {
    // Never char, which would strip the padding that another engine gave.
    boolean fixed = type.kind() == Kind.FIXED_BINARY && size <= 255;
    String name = (fixed ? "" : "var") + (type.isText() ? "char" : "binary");
    return name + "(" + size + ")" + (type.isText() ? collation() : "");
  }

  private String mapped(LogicalType type) {
    int digits = Math.min(type.scale(), MAX_DIGITS);
    return switch (type.kind()) {
      case BOOLEAN -> "tinyint(1)";
      case INTEGER ->
          type.size() <= 8
              ? "tinyint"
              : type.size() <= 16 ? "smallint" : type.size() <= 32 ? "int" : "bigint";
      case DECIMAL ->
          type.size() == LogicalType.UNBOUNDED
              ? "decimal(65,30)"
              : type.size() <= 65 && type.scale() <= 30
                  ? "decimal(" + type.size() + "," + type.scale() + ")"
                  : "varchar(" + (type.size() + 3) + ")" + collation();
      case FLOAT32 -> "float";
      case FLOAT64 -> "double";
      case UUID -> "char(36)" + collation();
      case DATE -> "date";
      // TIMESTAMP ends in 2038, so an instant is kept as its time in UTC.
      case TIMESTAMP, INSTANT, OFFSET_TIMESTAMP -> "datetime(" + digits + ")";
      case TIME, DURATION -> "time(" + digits + ")";
      case TEXT, CHAR, JSON, BINARY, FIXED_BINARY -> throw new IllegalArgumentException();
    };
  }

  private String collation() {
    return " COLLATE " + flavor.exactCollation();
  }

  @Override
  public Limits limits(Column column) {
    Limits limits = MysqlLimits.of(column);
    return flavor == Flavor.MARIADB && base(column.nativeType()).matches("float|double")
        ? limits.and(Limits.Check.NO_NEGATIVE_ZERO)
        : limits;
  }

  @Override
  public void bind(
      PreparedStatement statement, int parameter, Column column, ColumnVector vector, int row)
      throws SQLException {
    if (vector.isNull(row)) {
      statement.setNull(parameter, Types.NULL);
      return;
    }
    switch (vector.type().kind()) {
      // As text, which no zone or calendar of the driver's can shift.
      case DATE, TIMESTAMP, TIME, DURATION ->
          statement.setString(parameter, ValueText.of(vector, row));
      case INSTANT -> statement.setBigDecimal(parameter, EpochSeconds.of(vector.getLong(row)));
      case FLOAT32 -> statement.setDouble(parameter, vector.getDouble(row));
      default -> TypeMappings.super.bind(statement, parameter, column, vector, row);
    }
  }

  @Override
  public String marker(Column column) {
    return column.type().kind() == Kind.INSTANT ? "FROM_UNIXTIME(?)" : "?";
  }
}
