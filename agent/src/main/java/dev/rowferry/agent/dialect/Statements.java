package dev.rowferry.agent.dialect;

import static java.util.stream.Collectors.joining;

import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Index;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * Whole statements, in standard SQL unless an engine overrides them. Every name is quoted here, and
 * every column given to them has its native type.
 */
public abstract class Statements {
  // Names

  public String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public String table(TableName table) {
    return (table.schema() == null ? "" : quote(table.schema()) + ".") + quote(table.name());
  }

  /** Whether the engine keeps a name whole. */
  public abstract boolean fitsName(String name);

  public boolean hasSchemas() {
    return true;
  }

  /** Where a table goes that was in this schema elsewhere, if the job does not say. */
  public TableName place(TableName table) {
    return table;
  }

  /** Columns with commas between, each after a prefix such as {@code "s."}. */
  public final String list(String prefix, List<Column> columns) {
    return columns.stream().map(column -> prefix + quote(column.name())).collect(joining(", "));
  }

  public final String names(List<String> names) {
    return names.stream().map(this::quote).collect(joining(", "));
  }

  // Reading

  /** What to select so that the dialect's reader gets a column's exact value. */
  public String read(String column, Column type) {
    return column;
  }

  /** These columns of a table or of a subquery, ready for a WHERE. */
  public final Sql select(List<Column> columns, Sql from) {
    return from.between(
        columns.stream()
            .map(column -> read(quote(column.name()), column))
            .collect(joining(", ", "SELECT ", " FROM ")),
        "");
  }

  /** A user's query as something to select from. The line break ends a trailing comment. */
  public Sql subquery(Sql query) {
    return query.between("(", "\n) q");
  }

  /** All of a user's query, which is wrapped only if it must be: not every query can be. */
  public final Sql selectAll(List<Column> columns, Sql query) {
    boolean plain = columns.stream().allMatch(column -> read("c", column).equals("c"));
    return plain ? query : select(columns, subquery(query));
  }

  /** What keeps these tables as the snapshot saw them, where a snapshot alone does not. */
  public List<String> hold(Collection<TableName> tables) {
    return List.of();
  }

  /** The first rows of a statement that starts with SELECT. */
  public String limit(String select, long rows) {
    return select + " LIMIT " + rows;
  }

  /** The most values that {@link #keyIn} may be given at once. */
  public int maxValues() {
    return 2000;
  }

  /** The most keys of so many columns for one {@link #keyIn}. A chain of ORs has a limit too. */
  public final int keysAtOnce(int columns) {
    return columns == 1 ? maxValues() : Math.min(maxValues() / columns, 400);
  }

  /** A condition that these columns equal one of the rows from {@code from} up to {@code to}. */
  public Sql keyIn(List<Column> key, RowBatch keys, int from, int to) {
    if (key.size() > 1) {
      return equalsAny(key, keys, from, to);
    }
    Sql.Builder sql = Sql.builder().add(quote(key.get(0).name()) + " IN (");
    for (int row = from; row < to; row++) {
      sql.add(row == from ? "" : ", ").add(new Sql.Value(key.get(0), keys.column(0), row));
    }
    return sql.add(")").build();
  }

  /** {@link #keyIn}, without IN. */
  protected final Sql equalsAny(List<Column> key, RowBatch keys, int from, int to) {
    Sql.Builder sql = Sql.builder();
    for (int row = from; row < to; row++) {
      for (int i = 0; i < key.size(); i++) {
        sql.add(i > 0 ? " AND " : row == from ? "((" : ") OR (")
            .add(quote(key.get(i).name()) + " = ")
            .add(new Sql.Value(key.get(i), keys.column(i), row));
      }
    }
    return sql.add("))").build();
  }

  /** These rows as they follow VALUES. */
  protected final Sql valueRows(List<Column> columns, RowBatch rows, int from, int to) {
    Sql.Builder sql = Sql.builder();
    for (int row = from; row < to; row++) {
      for (int i = 0; i < columns.size(); i++) {
        sql.add(i > 0 ? ", " : row == from ? "(" : "), (")
            .add(new Sql.Value(columns.get(i), rows.column(i), row));
      }
    }
    return sql.add(")").build();
  }

  // Tables

  /** Whether a rollback undoes DDL. Where it does not, DDL also ends the transaction. */
  public boolean hasTransactionalDdl() {
    return true;
  }

  /**
   * Where DDL ends the transaction, what makes other writers of this id wait until {@link #unlock}.
   * The id is hex digits.
   */
  public List<String> lock(String id) {
    return List.of();
  }

  public List<String> unlock(String id) {
    return List.of();
  }

  public String createSchema(String schema) {
    return "CREATE SCHEMA " + quote(schema);
  }

  /** Whether a table is better made without its key, which {@link #addKey} gives it when full. */
  public boolean addsKeyAfterLoad() {
    return false;
  }

  /**
   * Makes a table, with a primary key unless the key is empty.
   *
   * @param references for engines whose {@link #addReference} cannot add them later
   */
  public String createTable(
      TableName table, List<Column> columns, List<String> key, List<Reference> references) {
    Stream<String> primaryKey =
        key.isEmpty() ? Stream.of() : Stream.of("PRIMARY KEY (" + names(key) + ")");
    return Stream.concat(columns.stream().map(this::definition), primaryKey)
        .collect(joining(",\n  ", "CREATE TABLE " + table(table) + " (\n  ", "\n)"));
  }

  protected String definition(Column column) {
    return quote(column.name())
        + " "
        + column.nativeType()
        + (column.nullable() ? " NULL" : " NOT NULL");
  }

  public String addKey(TableName table, List<String> key) {
    return "ALTER TABLE " + table(table) + " ADD PRIMARY KEY (" + names(key) + ")";
  }

  /** Nothing, if the engine cannot index such columns. */
  public List<String> createIndex(CatalogTable table, String name, Index index) {
    return List.of(
        "CREATE %sINDEX %s ON %s (%s)"
            .formatted(
                index.unique() ? "UNIQUE " : "",
                quote(name),
                table(table.name()),
                names(index.columns())));
  }

  public List<String> addReference(TableName table, String name, Reference reference) {
    return List.of(
        "ALTER TABLE %s ADD CONSTRAINT %s %s"
            .formatted(table(table), quote(name), foreignKey(reference)));
  }

  protected final String foreignKey(Reference reference) {
    return "FOREIGN KEY (%s) REFERENCES %s (%s)"
        .formatted(
            names(reference.columns()),
            table(reference.parent()),
            names(reference.parentColumns()));
  }

  public String addColumn(TableName table, Column column) {
    return "ALTER TABLE " + table(table) + " ADD " + definition(column);
  }

  /**
   * Gives a column a wider type, or lets it be NULL. {@link Alterations} keeps all else about it.
   */
  public abstract List<String> alterColumn(CatalogTable table, Column from, Column to);

  public String dropTable(TableName table) {
    return "DROP TABLE " + table(table);
  }

  // Stages: tables that only this connection sees, which are made without ending the transaction

  /** False where they are ordinary tables, whose making would end the transaction. */
  public boolean hasPrivateStages() {
    return true;
  }

  /** How a stage is written in SQL. The name is lower-case letters, digits and underscores. */
  public String stage(String name) {
    return name;
  }

  /** Makes a stage whose columns are all nullable, and that is quick to join on the key. */
  public abstract List<String> createStage(String stage, List<Column> columns, List<Column> key);

  /** What to run once a stage is full, so that joins with it are planned well. */
  public List<String> staged(String stage, List<Column> key) {
    return List.of();
  }

  public String dropStage(String stage) {
    return "DROP TABLE " + stage;
  }

  // Applying

  /**
   * A condition, never unknown, that two values of a column are both NULL or the very same,
   * whatever its collation.
   */
  public abstract String identical(String left, String right, Column column);

  /** {@link #identical}, for engines that have no operator for it. */
  protected static String bothNullOr(String left, String right, String equal) {
    return "(%s IS NULL AND %s IS NULL OR %1$s IS NOT NULL AND %2$s IS NOT NULL AND %3$s)"
        .formatted(left, right, equal);
  }

  /** That the rows with these two aliases have keys which the engine takes as equal. */
  public final String matches(String left, String right, List<Column> key) {
    return key.stream()
        .map(column -> quote(column.name()))
        .map(name -> left + "." + name + " = " + right + "." + name)
        .collect(joining(" AND "));
  }

  public final String identicalRows(String left, String right, List<Column> columns) {
    return allOf(
        columns.stream()
            .map(c -> identical(left + "." + quote(c.name()), right + "." + quote(c.name()), c))
            .toList());
  }

  // Halved, because engines limit how deep an expression may be.
  private static String allOf(List<String> conditions) {
    int half = conditions.size() / 2;
    return conditions.size() <= 16
        ? "(" + (conditions.isEmpty() ? Move.ALL_ROWS : String.join(" AND ", conditions)) + ")"
        : allOf(
            List.of(
                allOf(conditions.subList(0, half)),
                allOf(conditions.subList(half, conditions.size()))));
  }

  /** Updates the rows that differ and inserts those that are missing. */
  public List<String> upsert(Move move) {
    return Stream.concat(update(move).stream(), insertMissing(move).stream()).toList();
  }

  /** Updates the rows that differ. */
  public final List<String> update(Move move) {
    return move.updated().isEmpty()
        ? List.of()
        : List.of(updateJoined(move, matches("t", "s", move.key()), needsUpdate(move)));
  }

  protected String needsUpdate(Move move) {
    return move.condition() + " AND NOT " + identicalRows("t", "s", move.updated());
  }

  protected String updateJoined(Move move, String on, String where) {
    return "UPDATE %s AS t SET %s FROM %s AS s WHERE %s AND %s"
        .formatted(move.table(), assignments("", move), move.stage(), on, where);
  }

  protected final String assignments(String prefix, Move move) {
    return move.updated().stream()
        .map(column -> prefix + quote(column.name()) + " = s." + quote(column.name()))
        .collect(joining(", "));
  }

  public final List<String> insertMissing(Move move) {
    return insert(
        move.where(
            "%s AND NOT EXISTS (SELECT 1 FROM %s t WHERE %s)"
                .formatted(move.condition(), move.table(), matches("t", "s", move.key()))));
  }

  /** Inserts staged rows, with their own values for identities. */
  public List<String> insert(Move move) {
    return List.of(insertSelect(move, ""));
  }

  /** How an insert starts that fails on a conflict. */
  public String insertInto() {
    return "INSERT INTO";
  }

  protected final String insertSelect(Move move, String beforeSelect) {
    return "%s %s (%s) %sSELECT %s FROM %s s WHERE %s"
        .formatted(
            insertInto(),
            move.table(),
            list("", move.columns()),
            beforeSelect,
            list("s.", move.columns()),
            move.stage(),
            move.condition());
  }

  /** {@link #upsert} as the standard's one statement, for the engines that prefer it. */
  public final String merge(Move move) {
    String update =
        move.updated().isEmpty()
            ? ""
            : " WHEN MATCHED AND NOT %s THEN UPDATE SET %s"
                .formatted(identicalRows("t", "s", move.updated()), assignments("", move));
    return ("MERGE INTO %s AS t USING (SELECT * FROM %s s WHERE %s) AS s ON %s%s"
            + " WHEN NOT MATCHED THEN INSERT (%s) VALUES (%s)")
        .formatted(
            move.table(),
            move.stage(),
            move.condition(),
            matches("t", "s", move.key()),
            update,
            list("", move.columns()),
            list("s.", move.columns()));
  }

  /** Deletes the rows of a table {@code t} that join a row of another, {@code s}. */
  public String deleteJoined(String table, String other, String on) {
    return "DELETE FROM %s AS t WHERE EXISTS (SELECT 1 FROM %s s WHERE %s)"
        .formatted(table, other, on);
  }

  /** Makes an identity's next value one that no row has, where inserts do not see to that. */
  public List<String> advanceIdentity(TableName table, Column identity) {
    return List.of();
  }

  /** False where writers run with foreign keys off, and must look for orphans themselves. */
  public boolean checksReferences() {
    return true;
  }

  /**
   * Stops these foreign keys from being checked and from cascading, within the transaction, until
   * {@link #restoreReferences}.
   */
  public abstract List<String> suspendReferences(List<ForeignKey> keys);

  public abstract List<String> restoreReferences(List<ForeignKey> keys);

  /** Checks now the constraints that would wait for the commit. */
  public List<String> checkDeferred() {
    return List.of();
  }
}
