package dev.rowferry.agent.dialect;

import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Index;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A catalog that is read with an engine's own queries. Each takes a schema as its first parameter,
 * and those that have a {@code %s} take a list of table names there.
 */
public abstract class QueryCatalog implements Catalog {
  private static final int NAMES_PER_QUERY = 1000;

  /**
   * The queries, by what each row of their results holds.
   *
   * @param tables name; whether it is a view
   * @param columns table; name; native type; whether it is nullable, an identity, generated, and
   *     has a default. In the columns' order.
   * @param indexes table; index; whether it is primary, and unique; column, or NULL where the index
   *     is on an expression, a prefix or some rows only. In the order of each index's columns.
   * @param foreignKeys the child's schema, table and column; the parent's; name; whether it
   *     cascades; definition. In the order of each key's columns, for the keys whose child (first
   *     parameter) or parent (second) is in the schema.
   */
  public record Queries(String tables, String columns, String indexes, String foreignKeys) {}

  private record IndexColumn(
      String index, boolean primary, boolean unique, @Nullable String name) {}

  private record Attribute(Column column, boolean identity, boolean generated, boolean defaulted) {}

  protected final Connection connection;
  private final TypeMappings types;
  private final Queries queries;
  private final String ownSchema;

  protected QueryCatalog(
      Connection connection, TypeMappings types, Queries queries, String ownSchema) {
    this.connection = connection;
    this.types = types;
    this.queries = queries;
    this.ownSchema = ownSchema;
  }

  @Override
  public final String ownSchema() {
    return ownSchema;
  }

  @Override
  public final List<Entry> list(@Nullable String schema) throws SQLException {
    return Jdbc.query(
        connection,
        queries.tables(),
        List.of(schema == null ? ownSchema : schema),
        row -> new Entry(name(schema, row.getString(1)), row.getBoolean(2)));
  }

  @Override
  public final Map<TableName, CatalogTable> describe(Collection<TableName> tables)
      throws SQLException {
    Map<TableName, CatalogTable> found = new HashMap<>();
    for (Map.Entry<String, List<String>> schema : bySchema(tables).entrySet()) {
      List<String> names = schema.getValue();
      for (int from = 0; from < names.size(); from += NAMES_PER_QUERY) {
        List<String> some = names.subList(from, Math.min(names.size(), from + NAMES_PER_QUERY));
        describe(schema.getKey(), some, found);
      }
    }
    found.keySet().retainAll(new HashSet<>(tables));
    return found;
  }

  private void describe(String schema, List<String> names, Map<TableName, CatalogTable> found)
      throws SQLException {
    Map<String, List<Attribute>> columns = byTable(queries.columns(), schema, names, this::column);
    Map<String, List<IndexColumn>> indexes =
        byTable(
            queries.indexes(),
            schema,
            names,
            row ->
                new IndexColumn(
                    row.getString(2), row.getBoolean(3), row.getBoolean(4), row.getString(5)));
    for (Map.Entry<String, List<Attribute>> table : columns.entrySet()) {
      TableName name = name(schema, table.getKey());
      found.put(
          name, table(name, table.getValue(), indexes.getOrDefault(table.getKey(), List.of())));
    }
  }

  /** A table's columns, with whatever the queries could not tell of them. */
  protected List<Column> complete(TableName table, List<Column> columns) throws SQLException {
    return columns;
  }

  private Attribute column(ResultSet row) throws SQLException {
    String nativeType = row.getString(3);
    return new Attribute(
        new Column(row.getString(2), types.logical(nativeType), row.getBoolean(4), nativeType),
        row.getBoolean(5),
        row.getBoolean(6),
        row.getBoolean(7));
  }

  private CatalogTable table(
      TableName name, List<Attribute> attributes, List<IndexColumn> indexColumns)
      throws SQLException {
    List<String> primaryKey = List.of();
    List<Index> indexes = new ArrayList<>();
    for (List<IndexColumn> index : group(indexColumns, IndexColumn::index).values()) {
      List<String> columns =
          index.stream().map(IndexColumn::name).filter(Objects::nonNull).toList();
      if (columns.size() < index.size()) {
        continue;
      }
      if (index.get(0).primary()) {
        primaryKey = columns;
      } else {
        indexes.add(new Index(columns, index.get(0).unique()));
      }
    }
    return new CatalogTable(
        name,
        complete(name, attributes.stream().map(Attribute::column).toList()),
        primaryKey,
        indexes,
        names(attributes, Attribute::identity),
        names(attributes, Attribute::generated),
        names(attributes, Attribute::defaulted));
  }

  @Override
  public final List<ForeignKey> foreignKeys(Collection<TableName> tables) throws SQLException {
    Set<TableName> wanted = new HashSet<>(tables);
    Set<ForeignKey> found = new LinkedHashSet<>();
    for (String schema : bySchema(tables).keySet()) {
      List<ForeignKey> pairs =
          Jdbc.query(connection, queries.foreignKeys(), List.of(schema, schema), this::columnPair);
      ForeignKey.ofColumnPairs(pairs).stream()
          .filter(key -> wanted.contains(key.child()) || wanted.contains(key.parent()))
          .forEach(found::add);
    }
    return List.copyOf(found);
  }

  private ForeignKey columnPair(ResultSet row) throws SQLException {
    return new ForeignKey(
        row.getString(7),
        name(row.getString(1), row.getString(2)),
        new Reference(
            List.of(row.getString(3)),
            name(row.getString(4), row.getString(5)),
            List.of(row.getString(6))),
        row.getBoolean(8),
        row.getString(9));
  }

  private <T> Map<String, List<T>> byTable(
      String query, String schema, List<String> names, Jdbc.RowMapper<T> mapper)
      throws SQLException {
    List<String> parameters = Stream.concat(Stream.of(schema), names.stream()).toList();
    String marks = String.join(", ", Collections.nCopies(names.size(), "?"));
    Map<String, List<T>> rows = new HashMap<>();
    for (Map.Entry<String, T> row :
        Jdbc.query(
            connection,
            query.replace("%s", marks),
            parameters,
            row -> Map.entry(row.getString(1), mapper.map(row)))) {
      rows.computeIfAbsent(row.getKey(), table -> new ArrayList<>()).add(row.getValue());
    }
    return rows;
  }

  private Map<String, List<String>> bySchema(Collection<TableName> tables) {
    return tables.stream()
        .collect(
            Collectors.groupingBy(
                table -> Objects.requireNonNullElse(table.schema(), ownSchema),
                TreeMap::new,
                Collectors.mapping(TableName::name, Collectors.toList())));
  }

  private static <K, T> Map<K, List<T>> group(List<T> items, Function<T, K> key) {
    return items.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
  }

  private static Set<String> names(List<Attribute> attributes, Predicate<Attribute> test) {
    return attributes.stream().filter(test).map(a -> a.column().name()).collect(Collectors.toSet());
  }
}
