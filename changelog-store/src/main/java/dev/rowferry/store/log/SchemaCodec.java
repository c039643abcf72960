package dev.rowferry.store.log;

import static dev.rowferry.store.log.Malformed.require;

import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Index;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table's schema in a manifest. One that is read names no column that it lacks. */
final class SchemaCodec {
  private SchemaCodec() {}

  static void write(TableSchema schema, WireOut out) {
    write(schema.name(), out);
    out.text(schema.engine());
    out.list(schema.columns(), column -> write(column, out));
    out.list(schema.key(), out::text);
    out.list(schema.indexes(), index -> out.list(index.columns(), out::text).flag(index.unique()));
    out.list(
        schema.references(),
        reference -> {
          out.list(reference.columns(), out::text);
          write(reference.parent(), out);
          out.list(reference.parentColumns(), out::text);
        });
  }

  private static void write(TableName name, WireOut out) {
    writeOptional(name.schema(), out);
    out.text(name.name());
  }

  private static void write(Column column, WireOut out) {
    LogicalType type = column.type();
    out.text(column.name()).text(type.kind().name()).u32(type.size()).u32(type.scale());
    writeOptional(column.nativeType(), out.flag(column.nullable()));
  }

  private static void writeOptional(@Nullable String text, WireOut out) {
    out.flag(text != null);
    if (text != null) {
      out.text(text);
    }
  }

  static TableSchema read(WireIn in) {
    TableName name = tableName(in);
    String engine = in.text();
    List<Column> columns = in.list(Limits.COLUMNS, "columns in a table", () -> column(in));
    Set<String> known = new HashSet<>();
    columns.forEach(column -> require(known.add(column.name()), "a table has a column twice"));
    require(!columns.isEmpty(), "a table has no columns");
    List<String> key = ownColumns(in, known);
    require(new HashSet<>(key).size() == key.size(), "a key has a column twice");
    return new TableSchema(
        name,
        engine,
        columns,
        key,
        in.list(Limits.COLUMNS, "indexes on a table", () -> index(in, known)),
        in.list(Limits.COLUMNS, "references from a table", () -> reference(in, known)));
  }

  private static TableName tableName(WireIn in) {
    return new TableName(in.flag() ? in.name() : null, in.name());
  }

  private static Column column(WireIn in) {
    return new Column(in.name(), type(in), in.flag(), in.flag() ? in.text() : null);
  }

  private static LogicalType type(WireIn in) {
    try {
      return new LogicalType(
          in.word(LogicalType.Kind.class),
          in.u32(Integer.MAX_VALUE, "in a type's size"),
          in.u32(Integer.MAX_VALUE, "in a type's scale"));
    } catch (IllegalArgumentException e) {
      throw new Malformed("a column's type has an impossible size or scale");
    }
  }

  private static Index index(WireIn in, Set<String> known) {
    Index index = new Index(ownColumns(in, known), in.flag());
    require(!index.columns().isEmpty(), "an index has no columns");
    return index;
  }

  private static Reference reference(WireIn in, Set<String> known) {
    List<String> columns = ownColumns(in, known);
    Reference reference = new Reference(columns, tableName(in), names(in));
    require(
        !columns.isEmpty() && columns.size() == reference.parentColumns().size(),
        "the two sides of a reference do not match");
    return reference;
  }

  private static List<String> ownColumns(WireIn in, Set<String> known) {
    List<String> names = names(in);
    require(known.containsAll(names), "a key, index or reference names an unknown column");
    return names;
  }

  private static List<String> names(WireIn in) {
    return in.list(Limits.COLUMNS, "columns in a key", in::name);
  }
}
