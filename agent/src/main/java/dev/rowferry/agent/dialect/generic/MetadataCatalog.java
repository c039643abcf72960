package dev.rowferry.agent.dialect.generic;

import dev.rowferry.agent.dialect.BulkReader;
import dev.rowferry.agent.dialect.Catalog;
import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.ForeignKey;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.dialect.TypeMappings;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Index;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.TableName;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A catalog that is read through JDBC's metadata, which takes several round trips a table. */
final class MetadataCatalog implements Catalog {
  private record Part(String group, int place, @Nullable String column, boolean unique) {}

  private record Pair(int place, ForeignKey key) {}

  private final Connection connection;
  private final DatabaseMetaData metadata;
  private final TypeMappings types;
  private final Statements statements;
  private final @Nullable String catalog;
  private final String ownSchema;

  MetadataCatalog(Connection connection, TypeMappings types, Statements statements)
      throws SQLException {
    this.connection = connection;
    this.types = types;
    this.statements = statements;
    metadata = connection.getMetaData();
    catalog = connection.getCatalog();
    ownSchema = currentSchema(connection);
  }

  private static String currentSchema(Connection connection) throws SQLException {
    try {
      return Objects.requireNonNullElse(connection.getSchema(), "");
    } catch (SQLFeatureNotSupportedException | AbstractMethodError e) {
      // Before JDBC 4.1 there is no way to ask, and by the standard it is the user's.
      return connection.getMetaData().getUserName();
    }
  }

  @Override
  public String ownSchema() {
    return ownSchema;
  }

  // Nothing tells a user's schemas from the system's.
  @Override
  public List<String> otherSchemas() {
    return List.of();
  }

  @Override
  public boolean hasSchema(String schema) throws SQLException {
    return schema.equals(ownSchema)
        || rows(metadata.getSchemas(), row -> row.getString("TABLE_SCHEM")).contains(schema);
  }

  @Override
  public List<Entry> list(@Nullable String schema) throws SQLException {
    String[] kinds = {"TABLE", "BASE TABLE", "VIEW"};
    return rows(
        metadata.getTables(catalog, pattern(schemaOf(schema)), "%", kinds),
        row ->
            new Entry(
                name(schema, row.getString("TABLE_NAME")),
                row.getString("TABLE_TYPE").equals("VIEW")));
  }

  @Override
  public Map<TableName, CatalogTable> describe(Collection<TableName> tables) throws SQLException {
    Map<TableName, CatalogTable> found = new HashMap<>();
    for (TableName table : tables) {
      Set<String> identities = new HashSet<>();
      Set<String> generated = new HashSet<>();
      Set<String> defaulted = new HashSet<>();
      Set<String> required = new HashSet<>();
      String schema = pattern(schemaOf(table.schema()));
      boolean exists = false;
      try (ResultSet row = metadata.getColumns(catalog, schema, pattern(table.name()), "%")) {
        int width = row.getMetaData().getColumnCount();
        // By position and in order: older drivers lack the last two, and some stream the default.
        for (; row.next(); exists = true) {
          String name = row.getString(4);
          addIf(row.getInt(11) == DatabaseMetaData.columnNoNulls, required, name);
          addIf(row.getString(13) != null, defaulted, name);
          addIf(width >= 23 && "YES".equals(row.getString(23)), identities, name);
          addIf(width >= 24 && "YES".equals(row.getString(24)), generated, name);
        }
      }
      if (exists) {
        generated.removeAll(identities);
        defaulted.addAll(identities);
        List<Column> columns =
            columns(table).stream()
                .map(c -> required.contains(c.name()) ? c.notNull() : c)
                .toList();
        List<String> key = primaryKey(table);
        found.put(
            table,
            new CatalogTable(
                table, columns, key, indexes(table, key), identities, generated, defaulted));
      }
    }
    return found;
  }

  private static void addIf(boolean condition, Set<String> names, String name) {
    if (condition) {
      names.add(name);
    }
  }

  /** From an empty result, so that tables and queries are typed in one way. */
  private List<Column> columns(TableName table) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet none =
            statement.executeQuery("SELECT * FROM " + statements.table(table) + " WHERE 1 = 0")) {
      return BulkReader.columns(none.getMetaData(), types);
    }
  }

  private List<String> primaryKey(TableName table) throws SQLException {
    return columnsOf(
        rows(
            metadata.getPrimaryKeys(catalog, schemaOf(table.schema()), table.name()),
            row -> new Part("", row.getInt("KEY_SEQ"), row.getString("COLUMN_NAME"), true)));
  }

  private List<Index> indexes(TableName table, List<String> key) throws SQLException {
    List<Part> parts =
        rows(
            metadata.getIndexInfo(catalog, schemaOf(table.schema()), table.name(), false, true),
            row ->
                new Part(
                    String.valueOf(row.getString("INDEX_NAME")),
                    row.getInt("ORDINAL_POSITION"),
                    row.getString("FILTER_CONDITION") == null ? row.getString("COLUMN_NAME") : null,
                    !row.getBoolean("NON_UNIQUE")));
    return parts.stream()
        .collect(Collectors.groupingBy(Part::group, TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .filter(index -> index.stream().allMatch(part -> part.column() != null))
        .map(index -> new Index(columnsOf(index), index.get(0).unique()))
        .filter(index -> !index.columns().equals(key))
        .distinct()
        .toList();
  }

  private static List<String> columnsOf(List<Part> parts) {
    return parts.stream().sorted(Comparator.comparing(Part::place)).map(Part::column).toList();
  }

  @Override
  public List<ForeignKey> foreignKeys(Collection<TableName> tables) throws SQLException {
    Set<Pair> pairs = new LinkedHashSet<>();
    for (TableName table : tables) {
      String schema = schemaOf(table.schema());
      pairs.addAll(rows(metadata.getImportedKeys(catalog, schema, table.name()), this::pair));
      pairs.addAll(rows(metadata.getExportedKeys(catalog, schema, table.name()), this::pair));
    }
    return ForeignKey.ofColumnPairs(
        pairs.stream().sorted(Comparator.comparing(Pair::place)).map(Pair::key).toList());
  }

  private Pair pair(ResultSet row) throws SQLException {
    TableName parent = name(row.getString("PKTABLE_SCHEM"), row.getString("PKTABLE_NAME"));
    return new Pair(
        row.getInt("KEY_SEQ"),
        new ForeignKey(
            Objects.requireNonNullElse(row.getString("FK_NAME"), parent.toString()),
            name(row.getString("FKTABLE_SCHEM"), row.getString("FKTABLE_NAME")),
            new Reference(
                List.of(row.getString("FKCOLUMN_NAME")),
                parent,
                List.of(row.getString("PKCOLUMN_NAME"))),
            acts(row.getInt("UPDATE_RULE")) || acts(row.getInt("DELETE_RULE")),
            null));
  }

  private static boolean acts(int rule) {
    return rule != DatabaseMetaData.importedKeyRestrict
        && rule != DatabaseMetaData.importedKeyNoAction;
  }

  private @Nullable String schemaOf(@Nullable String schema) {
    return schema != null ? schema : ownSchema.isEmpty() ? null : ownSchema;
  }

  private @Nullable String pattern(@Nullable String name) throws SQLException {
    String escape = Objects.requireNonNullElse(metadata.getSearchStringEscape(), "");
    return name == null || escape.isEmpty()
        ? name
        : name.replace(escape, escape + escape)
            .replace("_", escape + "_")
            .replace("%", escape + "%");
  }

  private static <T> List<T> rows(ResultSet result, Jdbc.RowMapper<T> mapper) throws SQLException {
    try (result) {
      return Jdbc.map(result, mapper);
    }
  }
}
