package dev.rowferry.agent.connect;

import dev.rowferry.agent.dialect.Access;
import dev.rowferry.agent.dialect.Catalog;
import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.Dialects;
import dev.rowferry.agent.dialect.ForeignKey;
import dev.rowferry.proto.connection.ConnectionSpec;
import dev.rowferry.proto.connection.DatabaseSpec;
import dev.rowferry.proto.connection.FolderSpec;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.folder.Folders;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.TableName;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Looks at what a connection leads to, and changes nothing there. */
public final class Explorer {
  public record Found(CatalogTable table, boolean view, List<Reference> references) {}

  private Explorer() {}

  /** What answered, in a few words. A webhook is not called, since that would notify someone. */
  public static String probe(ConnectionSpec spec) {
    if (spec instanceof FolderSpec folderSpec) {
      try (Folder folder = Folders.open(folderSpec)) {
        folder.list("rowferry-connection-test", entry -> {});
        return "folder";
      }
    }
    if (!(spec instanceof DatabaseSpec databaseSpec)) {
      return "webhook, not called";
    }
    try (Database database = Database.open(databaseSpec, Access.READ)) {
      try (Connection connection = database.connection()) {
        // A file that is no database opens all the same.
        database.dialect().catalog(connection).list(null);
        DatabaseMetaData server = connection.getMetaData();
        return server.getDatabaseProductName() + " " + server.getDatabaseProductVersion();
      } catch (SQLException e) {
        throw database.failure("read the catalog", e);
      }
    }
  }

  /** Where it points, from whichever folder it is named. It does not connect. */
  public static String place(ConnectionSpec spec) {
    return spec instanceof DatabaseSpec database
        ? Database.place(database, Dialects.of(database).sessions().address(database, Access.READ))
        : spec.address();
  }

  /** The tables and views that the user may see, by name. */
  public static List<Found> tables(DatabaseSpec spec) {
    try (Database database = Database.open(spec, Access.READ)) {
      try (Connection connection = database.connection()) {
        return tables(database.dialect().catalog(connection));
      } catch (SQLException e) {
        throw database.failure("read the catalog", e);
      }
    }
  }

  private static List<Found> tables(Catalog catalog) throws SQLException {
    List<Catalog.Entry> entries = new ArrayList<>(catalog.list(null));
    for (String schema : catalog.otherSchemas()) {
      entries.addAll(catalog.list(schema));
    }
    entries.sort(Comparator.comparing(entry -> entry.name().toString()));
    List<TableName> names = entries.stream().map(Catalog.Entry::name).toList();
    Map<TableName, CatalogTable> described = catalog.describe(names);
    Map<TableName, List<Reference>> references =
        catalog.foreignKeys(names).stream()
            .collect(
                Collectors.groupingBy(
                    ForeignKey::child,
                    Collectors.mapping(ForeignKey::reference, Collectors.toList())));
    List<Found> found = new ArrayList<>();
    for (Catalog.Entry entry : entries) {
      CatalogTable table = described.get(entry.name());
      if (table != null) {
        found.add(new Found(table, entry.view(), references.getOrDefault(entry.name(), List.of())));
      }
    }
    return found;
  }
}
