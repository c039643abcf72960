package dev.rowferry.agent.plan;

import dev.rowferry.agent.dialect.Catalog;
import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.ForeignKey;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Index;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table and those that are joined to it, along declared foreign keys.
 *
 * @param table the joined rows, as if they were a table
 * @param select the query, ready for a WHERE in which the tables have their own names
 * @param origins for each column of another table, where it comes from, so that masks follow it
 */
public record Join(CatalogTable table, String select, List<Reference> origins) {

  /** Reads from the catalog what the join of these tables needs. */
  public static Join of(
      CatalogTable first, List<String> joined, Catalog catalog, Statements statements)
      throws SQLException {
    List<CatalogTable> tables = new ArrayList<>(List.of(first));
    List<String> waiting = new ArrayList<>(joined);
    Set<TableName> children = new HashSet<>();
    StringBuilder from = new StringBuilder(statements.table(first.name()));
    while (!waiting.isEmpty()) {
      List<TableName> present = tables.stream().map(CatalogTable::name).toList();
      ForeignKey link = next(waiting, present, catalog.foreignKeys(present), catalog.ownSchema());
      boolean toParent = present.contains(link.child());
      TableName name = toParent ? link.parent() : link.child();
      CatalogTable table = catalog.describe(List.of(name)).get(name);
      if (table == null) {
        throw new Failure(
            "Cannot read the table " + name, "Grant SELECT on it to the connection's user");
      }
      tables.add(table);
      if (!toParent) {
        children.add(name);
      }
      // A row without a parent stays. One without a child would have no key.
      from.append(toParent ? " LEFT JOIN " : " JOIN ")
          .append(statements.table(name))
          .append(" ON ")
          .append(on(link, statements));
    }
    return columns(tables, children, from.toString(), statements);
  }

  /** Takes from the waiting names the first that a foreign key leads to, and returns that key. */
  private static ForeignKey next(
      List<String> waiting, List<TableName> present, List<ForeignKey> keys, String ownSchema) {
    List<TableName> near =
        keys.stream()
            .flatMap(key -> Stream.of(key.child(), key.parent()))
            .filter(name -> !present.contains(name))
            .distinct()
            .toList();
    for (String typed : waiting) {
      TableName parsed = NameMatch.parse(typed);
      Optional<TableName> found =
          NameMatch.findTable(
              ownSchema.equalsIgnoreCase(parsed.schema()) ? parsed.name() : typed, near);
      if (found.isPresent()) {
        waiting.remove(typed);
        return link(found.get(), present, keys);
      }
    }
    throw new InvalidInput(
        "No foreign key joins `" + waiting.get(0) + "` to " + present.get(0),
        near.isEmpty()
            ? "Write the join in a `query`"
            : Names.suggest(waiting.get(0), near.stream().map(TableName::toString).toList())
                + "; or write the join in a `query`");
  }

  /** The key to the earliest table that has one, and of those a key to a parent before another. */
  private static ForeignKey link(TableName table, List<TableName> present, List<ForeignKey> keys) {
    for (TableName other : present) {
      for (List<TableName> ends : List.of(List.of(other, table), List.of(table, other))) {
        List<ForeignKey> links =
            keys.stream().filter(key -> List.of(key.child(), key.parent()).equals(ends)).toList();
        if (links.stream().map(ForeignKey::reference).distinct().count() > 1) {
          throw new InvalidInput(
              "%s has several foreign keys to %s, on %s"
                  .formatted(
                      ends.get(0),
                      ends.get(1),
                      links.stream()
                          .map(key -> String.join(", ", key.reference().columns()))
                          .sorted()
                          .collect(Collectors.joining(" and on "))),
              "Write the join in a `query`");
        } else if (!links.isEmpty()) {
          return links.get(0);
        }
      }
    }
    throw new IllegalStateException("no key leads to " + table);
  }

  private static String on(ForeignKey key, Statements statements) {
    Reference reference = key.reference();
    return IntStream.range(0, reference.columns().size())
        .mapToObj(
            i ->
                qualified(key.child(), reference.columns().get(i), statements)
                    + " = "
                    + qualified(key.parent(), reference.parentColumns().get(i), statements))
        .collect(Collectors.joining(" AND "));
  }

  private static String qualified(TableName table, String column, Statements statements) {
    return statements.table(table) + "." + statements.quote(column);
  }

  private static Join columns(
      List<CatalogTable> tables, Set<TableName> children, String from, Statements statements) {
    CatalogTable first = tables.get(0);
    List<Column> columns = new ArrayList<>();
    List<String> key = new ArrayList<>();
    List<Reference> origins = new ArrayList<>();
    StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM " + from);
    boolean keyed = true;
    for (CatalogTable table : tables) {
      boolean other = !table.equals(first);
      UnaryOperator<String> named = column -> other ? name(column, table, tables) : column;
      for (Column column : table.columns()) {
        String name = named.apply(column.name());
        if (columns.stream().anyMatch(earlier -> other && earlier.name().equalsIgnoreCase(name))) {
          throw new InvalidInput(
              "The join of " + first.name() + " would have two columns named " + name,
              "Write the join in a `query`");
        }
        columns.add(other ? column.named(name).orNull() : column);
        select.add(
            qualified(table.name(), column.name(), statements) + " AS " + statements.quote(name));
        if (other) {
          origins.add(new Reference(List.of(name), table.name(), List.of(column.name())));
        }
      }
      if (!other || children.contains(table.name())) {
        keyed &= !table.primaryKey().isEmpty();
        table.primaryKey().stream().map(named).forEach(key::add);
      }
    }
    List<Index> indexes =
        first.indexes().stream()
            .map(index -> new Index(index.columns(), index.unique() && children.isEmpty()))
            .toList();
    return new Join(
        new CatalogTable(
            first.name(), columns, keyed ? key : List.of(), indexes, Set.of(), Set.of(), Set.of()),
        select.toString(),
        origins);
  }

  // The prefix is repeated where it must be: event.venue_id and venue.id are the usual case.
  private static String name(String column, CatalogTable table, List<CatalogTable> tables) {
    String name = column;
    while (isTaken(name, tables.stream().filter(other -> !other.equals(table)))
        || (!name.equals(column) && isTaken(name, Stream.of(table)))) {
      name = table.name().name() + "_" + name;
    }
    return name;
  }

  private static boolean isTaken(String name, Stream<CatalogTable> tables) {
    return tables.anyMatch(table -> table.columnNames().stream().anyMatch(name::equalsIgnoreCase));
  }
}
