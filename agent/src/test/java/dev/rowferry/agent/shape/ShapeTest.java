package dev.rowferry.agent.shape;

import static dev.rowferry.agent.shape.Tables.batch;
import static dev.rowferry.agent.shape.Tables.lines;
import static dev.rowferry.agent.shape.Tables.shape;
import static dev.rowferry.agent.shape.Tables.shaping;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Shaping;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.Index;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.Reference;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShapeTest {
  private static final TableSchema PEOPLE =
      new TableSchema(
          TableName.of("people"),
          "test",
          List.of(
              new Column("id", LogicalType.INT32),
              new Column("email", LogicalType.text(20)),
              new Column("state", LogicalType.text(2))),
          List.of("id"),
          List.of(new Index(List.of("email"), true), new Index(List.of("state"), false)),
          List.of());
  private static final RowBatch ROWS =
      batch(PEOPLE.types(), "3|c@x.io|CA", "1|a@x.io|NY", "2|b@x.io|CA", "4|NULL|NULL");

  @TempDir Path scratch;

  @Test
  void appliesTheStepsInOrderAndCarriesKeyAndIndexes() {
    Shape shape =
        shape(
            PEOPLE,
            """
            filter: STATE = 'CA'
            set: {state: lower(state), was: state}
            rename: {id: number, email: mail}
            select: [was, mail, number, state]
            drop: state
            check: number > 1
            """);
    assertThat(shaped(shape, ROWS)).containsExactly("CA|c@x.io|3", "CA|b@x.io|2");
    assertThat(shape.output().key()).containsExactly("number");
    assertThat(shape.output().indexes()).containsExactly(new Index(List.of("mail"), true));
  }

  @Test
  void namesThePlaceOfAWrongExpression() {
    assertThatThrownBy(() -> shape(PEOPLE, "drop: email\nfilter: stat = 'CA'"))
        .isInstanceOf(InvalidInput.class)
        .hasMessageContainingAll("job.yaml, line 8", "no column stat", "`state`");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          drop: emial                      | `drop` names the column emial
          rename: {email: state}           | two columns named state
          drop: [id, email, state]         | no column
          set: {email: mask_name(email)}   | mask_name could give two rows the same people.email
          set: {email: mask_hash(email)}   | 32 characters or more
          set: {id: mask_redact(id)}       | which is in the key
          set: {emial: mask_email(email)}  | leaves email unmasked
          """)
  void refusesBeforeAnyRow(String yaml, String message) {
    assertThatThrownBy(() -> shape(PEOPLE, yaml))
        .isInstanceOf(InvalidInput.class)
        .hasMessageContaining(message);
  }

  @Test
  void aFailedCheckNamesItsKeyOnlyInTheDetail() {
    Shape shape = shape(PEOPLE, "check: state = 'CA'");
    assertThatThrownBy(() -> shaped(shape, ROWS))
        .isInstanceOfSatisfying(
            Failure.class,
            failure -> {
              assertThat(failure.detail()).isEqualTo("id=1");
              assertThat(failure.problem())
                  .isEqualTo("A row of people fails the check \"state = 'CA'\"");
            });
  }

  @Test
  void badRowsCanBeLeftOut() {
    List<String> rejected = new ArrayList<>();
    List<String> kept = new ArrayList<>();
    shape(PEOPLE, "set: {n: 6 / (id - 2)}\ncheck: state = 'CA'\nselect: [id, state, n]")
        .apply(
            ROWS,
            (input, row, failure) -> rejected.add(lines(input).get(row)),
            rows -> kept.addAll(lines(rows)));
    assertThat(kept).containsExactly("3|CA|6", "4|NULL|3");
    assertThat(rejected).containsExactly("1|a@x.io|NY", "2|b@x.io|CA");
  }

  @Test
  void inADeltaAnUnmatchedRowIsADeleteOfItsShapedKey() {
    Shape shape = shape(PEOPLE, "filter: state = 'CA'\nset: {id: id + 100}\nselect: [state, id]");
    List<String> out = new ArrayList<>();
    BiConsumer<Change, RowBatch> sink =
        (change, rows) -> lines(rows).forEach(line -> out.add(change + " " + line));
    shape.applyToDelta(Change.UPSERT, ROWS, BadRows.STOP, sink);
    shape.applyToDelta(Change.DELETE, batch(PEOPLE.keyTypes(), "9"), BadRows.STOP, sink);
    assertThat(out)
        .containsExactlyInAnyOrder(
            "UPSERT CA|103", "UPSERT CA|102", "DELETE 101", "DELETE 104", "DELETE 109");
  }

  @Test
  void knowsWhatBecomesOfTheKey() {
    assertThat(
            Stream.of(
                    "rename: {id: n}",
                    "set: {id: mask_digits(id)}",
                    "set: {id: id / 2}",
                    "set: {id: length(state)}",
                    "drop: id")
                .map(yaml -> shape(PEOPLE, yaml).keyFate()))
        .containsExactly(
            KeyFate.KEPT, KeyFate.MAPPED, KeyFate.COMPUTED, KeyFate.COMPUTED, KeyFate.DROPPED);
  }

  @Test
  void aMaskFollowsReferencesThroughEveryGeneration() {
    TableSchema accounts = child("accounts", "owner", "people", "email");
    TableSchema notes = child("notes", "account", "accounts", "owner");
    List<Shape> shapes =
        new Shapes(() -> Tables.SECRET)
            .add(notes, Shaping.NONE)
            .add(accounts, shaping("rename: {owner: who}"))
            .add(PEOPLE, shaping("set: {email: mask_email(email)}\nrename: {email: mail}"))
            .compile();
    String masked = shaped(shapes.get(2), ROWS).get(0).split("\\|", -1)[1];
    assertThat(masked).isNotEqualTo("c@x.io");
    for (Shape shape : shapes.subList(0, 2)) {
      assertThat(shaped(shape, batch(notes.types(), "c@x.io"))).containsExactly(masked);
    }
    assertThat(shapes.get(0).output().references())
        .containsExactly(new Reference(List.of("account"), accounts.name(), List.of("who")));
    assertThat(shapes.get(1).output().references())
        .containsExactly(new Reference(List.of("who"), PEOPLE.name(), List.of("mail")));
  }

  private static TableSchema child(String name, String column, String parent, String parentColumn) {
    return new TableSchema(
        TableName.of(name),
        "test",
        List.of(new Column(column, LogicalType.text(30))),
        List.of(column),
        List.of(),
        List.of(new Reference(List.of(column), TableName.of(parent), List.of(parentColumn))));
  }

  @Test
  void aLimitKeepsTheLowestKeysEvenIfTheKeyIsDropped() {
    assertThat(limited(shape(PEOPLE, "limit: 2\nselect: email"), List.of(ROWS)))
        .containsExactly("a@x.io", "b@x.io");
    assertThat(limited(shape(PEOPLE, "limit: 0"), List.of(ROWS))).isEmpty();
    TableSchema wide = Tables.table("wide", new Column("id", LogicalType.decimal(20, 0)));
    assertThat(
            limited(shape(wide, "limit: 2"), List.of(batch(wide.types(), "10", "9", "-3", "100"))))
        .containsExactly("-3", "9");
  }

  @Test
  void aLimitLargerThanMemorySpills() {
    TableSchema table =
        Tables.table(
            "big", new Column("id", LogicalType.INT32), new Column("text", LogicalType.TEXT));
    List<Integer> ids = new ArrayList<>(IntStream.range(0, 6000).boxed().toList());
    Collections.shuffle(ids, new Random(1));
    List<RowBatch> batches = new ArrayList<>();
    BatchBuilder builder = new BatchBuilder(table.types(), batches::add);
    ids.forEach(id -> builder.addRow(batch(table.types(), id + "|" + "x".repeat(10_000)), 0));
    builder.flush();
    assertThat(
            limited(shape(table, "limit: 5000"), batches).stream()
                .map(line -> Integer.valueOf(line.substring(0, line.indexOf('|')))))
        .isEqualTo(IntStream.range(0, 5000).boxed().toList());
    assertThat(scratch).isEmptyDirectory();
  }

  private List<String> shaped(Shape shape, RowBatch rows) {
    return limited(shape, List.of(rows));
  }

  private List<String> limited(Shape shape, List<RowBatch> batches) {
    List<String> out = new ArrayList<>();
    try (RowStream stream = shape.open(scratch, BadRows.STOP, rows -> out.addAll(lines(rows)))) {
      batches.forEach(stream);
      stream.finish();
    }
    return out;
  }
}
