package dev.rowferry.agent.apply;

import dev.rowferry.agent.connect.Database;
import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.Move;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.OtherRows;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Keys;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a target holds for one plan, as of one moment, in the columns that the plan writes.
 * Rows outside its scope, and those stamped as deleted, are not among them.
 */
public final class HeldRows implements AutoCloseable {
  /** The table is not such that its rows can be compared. */
  public static final class Flaw extends Failure {
    public Flaw(String problem, @Nullable String key) {
      super(problem, "Run `verify` with --repair", key, null);
    }
  }

  private final Database database;
  private final Binding binding;
  private final @Nullable TableName writtenKeys;
  private final Respelling respelling;
  private final Statements sql;
  private final Connection connection;
  private boolean reading;

  private HeldRows(
      Database database, Binding binding, @Nullable TableName writtenKeys, Respelling respelling) {
    this.database = database;
    this.binding = binding;
    this.writtenKeys = writtenKeys;
    this.respelling = respelling;
    sql = database.dialect().statements();
    connection = database.connection();
    try {
      database.dialect().sessions().beginRead(connection);
    } catch (SQLException e) {
      database.discard(connection);
      throw database.failure("read " + binding.table().name(), e);
    }
  }

  /**
   * For each plan, what opens its rows or throws a {@link Flaw}.
   *
   * @param writable the same database, asked for only if a value must be tried in a stage
   */
  public static List<Supplier<HeldRows>> of(
      Database database, Supplier<Database> writable, WriterId writer, List<TargetPlan> plans) {
    return Session.borrow(
        database,
        "look at the tables",
        session -> {
          List<TableName> names = Survey.names(session, plans);
          Map<TableName, CatalogTable> tables = session.catalog().describe(names);
          List<Supplier<HeldRows>> all = new ArrayList<>();
          for (int i = 0; i < plans.size(); i++) {
            TargetPlan plan = plans.get(i);
            CatalogTable table = tables.get(names.get(i));
            all.add(() -> open(database, writable, writer, plan, table));
          }
          return all;
        });
  }

  private static HeldRows open(
      Database database,
      Supplier<Database> writable,
      WriterId writer,
      TargetPlan plan,
      @Nullable CatalogTable table) {
    if (table == null) {
      throw new Flaw("The table is not there", null);
    }
    for (String column : plan.schema().columnNames()) {
      if (Binding.find(column, plan.schema(), table.columns()).isEmpty()) {
        throw new Flaw("The table has no column " + column, null);
      }
    }
    Binding binding = new Binding(database.spec().name(), plan, table, database.dialect().types());
    TableName keys = null;
    if (plan.options().otherRows() == OtherRows.KEEP) {
      TableName name = Claim.of(plan, table.name(), writer).writtenKeys(binding.key());
      boolean exists =
          Session.borrow(
              database,
              "look at the tables",
              session -> !session.catalog().describe(List.of(name)).isEmpty());
      keys = exists ? name : null;
    }
    return new HeldRows(
        database, binding, keys, new Respelling(writable, writer, binding.columns()));
  }

  /** The target's own columns, which every batch here has. */
  public List<Column> columns() {
    return binding.columns();
  }

  public List<Column> key() {
    return binding.key();
  }

  /** Whether the column says no more than that the row is not deleted. */
  public boolean isStamp(Column column) {
    SoftDelete softDelete = binding.softDelete();
    return softDelete != null && softDelete.column().equals(column);
  }

  /** See {@link Binding#convertFit}. */
  public Converted convert(Change change, RowBatch shaped, BiConsumer<Integer, Failure> unfit) {
    return binding.convertFit(change, shaped, unfit);
  }

  public Respelling respelling() {
    return respelling;
  }

  /** The rows that are the job's own. */
  public void scan(Consumer<RowBatch> sink) {
    if (binding.plan().options().otherRows() != OtherRows.KEEP) {
      read(Sql.of(Move.ALL_ROWS), sink);
    } else if (writtenKeys != null) {
      String own = "EXISTS (SELECT 1 FROM %s k WHERE %s)";
      read(Sql.of(own.formatted(sql.table(writtenKeys), sql.matches("k", "t", key()))), sink);
    }
  }

  /** The rows whose keys the target takes as equal to these, whoever wrote them. */
  public void find(RowBatch keys, Consumer<RowBatch> sink) {
    int most = sql.keysAtOnce(keys.width());
    for (int from = 0; from < keys.size(); from += most) {
      read(sql.keyIn(key(), keys, from, Math.min(keys.size(), from + most)), sink);
    }
  }

  private void read(Sql condition, Consumer<RowBatch> sink) {
    SoftDelete softDelete = binding.softDelete();
    Sql query =
        Sql.builder()
            .add(sql.select(columns(), Sql.of(sql.table(binding.table().name()) + " t WHERE ")))
            .add(binding.scope("t.", sql))
            .add(softDelete == null ? "" : " AND " + softDelete.isLive("t.", sql))
            .add(condition.between(" AND ", ""))
            .build();
    BatchBuilder rows = new BatchBuilder(columns().stream().map(Column::type).toList(), sink);
    reading = true;
    try {
      database.dialect().reader().read(connection, query, rows);
    } catch (SQLException e) {
      throw database.failure("read " + binding.table().name(), e);
    } catch (BadValue e) {
      RowBatch pending = rows.pending();
      int[] key = key().stream().mapToInt(columns()::indexOf).toArray();
      List<String> names = key().stream().map(Column::name).toList();
      throw new Flaw(
          "A value of " + columns().get(pending.firstUnfilled()).name() + " " + e.reason(),
          Keys.describe(pending, key, names, pending.column(pending.width() - 1).size()));
    }
    reading = false;
    rows.flush();
  }

  @Override
  public void close() {
    if (reading) {
      database.discard(connection);
    } else {
      database.endRead(connection);
    }
  }
}
