package dev.rowferry.agent.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.Amount;
import dev.rowferry.proto.job.Job;
import dev.rowferry.store.crypto.Keyring;
import dev.rowferry.store.crypto.PublicKey;
import dev.rowferry.store.folder.LocalFolder;
import dev.rowferry.store.log.Content;
import dev.rowferry.store.log.Feed;
import dev.rowferry.store.log.LogDraft;
import dev.rowferry.store.log.TableDraft;
import dev.rowferry.store.log.TableHeader;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Index;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import dev.rowferry.store.row.Values;
import dev.rowferry.testing.Engine;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What an accepted publisher writes in a schema stays text in the writer's database and folders.
 */
class PartnersNamesTest extends TwoCompanies {
  private static final String NAME = "x\"`]'; DROP TABLE kept; -- /../../y";

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "POSTGRESQL", "SQLITE"})
  void namesAndNativeTypesNeverBecomeSql(Engine engine) {
    Company writer = partner("writer", engine);
    writer.database.execute("CREATE TABLE kept (id INT)", "INSERT INTO kept VALUES (1)");
    publish(TableName.of(NAME), engine, writer);

    writer.apply();

    assertThat(writer.database.lines("SELECT * FROM " + engine.quote(NAME)))
        .containsExactly("7|text");
    assertThat(writer.database.lines("SELECT * FROM kept")).containsExactly("1");
  }

  @Test
  void aLogCannotWriteTheWritersOwnTables() {
    for (String name : List.of("rowferry_position", "ROWFERRY_claim")) {
      Company writer = partner(name, Engine.SQLITE);
      publish(TableName.of(name), Engine.SQLITE, writer);
      Job job =
          writer.job(
              "subscribe: {drop: drop, feed: shop}\ntargets: [{connection: db, other_rows: delete}]");

      assertThatThrownBy(() -> writer.run(job))
          .isInstanceOf(Failure.class)
          .hasMessageContaining("Rowferry's own");
    }
  }

  @Test
  void aTablesNameNeverLeadsOutOfAFolderTarget() {
    publish(TableName.of("../../escaped"), Engine.SQLITE, buyer);
    Job job = buyer.job("subscribe: {drop: drop, feed: shop}\ntargets: files");

    buyer.run(job);

    assertThat(new LocalFolder(directory).list(""))
        .filteredOn(file -> file.path().contains("escaped"))
        .isNotEmpty()
        .allMatch(file -> file.path().startsWith("buyer/files/"));
  }

  private void publish(TableName table, Engine engine, Company recipient) {
    List<Column> columns =
        List.of(
            new Column(NAME, LogicalType.INT32, false, "int); DROP TABLE kept; --"),
            new Column("b", LogicalType.text(9), true, "varchar(9), smuggled int DEFAULT 1"));
    String engineName = Names.of(engine);
    TableSchema schema =
        new TableSchema(
            table,
            engineName,
            columns,
            List.of(NAME),
            List.of(new Index(List.of("b", NAME), false)),
            List.of());
    RowBatch row = RowBatch.empty(schema.types());
    Values.add(row.column(0), 7L);
    Values.add(row.column(1), "text");
    Feed feed =
        new Feed(
            drop,
            "shop",
            new Keyring(seller.home),
            List.of(PublicKey.parse(recipient.key())),
            List.of(),
            Clock.systemUTC());
    try (LogDraft draft = feed.draft(feed.head().orElse(null), 0)) {
      TableDraft rows =
          draft.table(
              new TableHeader(schema, Content.SNAPSHOT, false, Amount.parse("90%"), false),
              part -> {});
      rows.add(Change.UPSERT, row);
      draft.seal(true, List.of(rows.finish()), Map.of());
      draft.publish();
    }
  }
}
