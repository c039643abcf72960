package dev.rowferry.agent.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.store.log.Position;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import dev.rowferry.store.row.Values;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The diff and its state, against a map. */
class DiffTest {
  private static final TableSchema SCHEMA =
      new TableSchema(
          TableName.of("t"),
          "",
          List.of(
              new Column("k", LogicalType.TEXT),
              new Column("a", LogicalType.TEXT),
              new Column("b", LogicalType.TEXT)),
          List.of("k"),
          List.of(),
          List.of());
  private static final UUID FEED = new UUID(1, 2);

  @TempDir Path folder;
  private final Map<String, List<String>> published = new HashMap<>();
  private long sequence;

  private static Position position(long sequence) {
    return new Position(FEED, sequence, "hash", 0);
  }

  private static RowBatch batch(List<LogicalType> types, Stream<List<String>> rows) {
    RowBatch batch = RowBatch.empty(types);
    rows.forEach(
        row ->
            IntStream.range(0, row.size()).forEach(i -> Values.add(batch.column(i), row.get(i))));
    return batch;
  }

  /** One run, whose changes go to {@link #published}. Returns how many there were. */
  private int run(Collection<List<String>> rows, Coverage coverage, Collection<String> asked) {
    int[] changes = {0};
    try (StateStore store = StateStore.open(folder.resolve("state.db"))) {
      store.resume(sequence == 0 ? null : position(sequence));
      TableState state = store.carryOn(SCHEMA).orElseGet(() -> store.startAgain(SCHEMA));
      BiConsumer<Change, RowBatch> out =
          (change, batch) -> {
            changes[0] += batch.size();
            apply(change, batch, published);
          };
      try (Diff diff = new Diff(SCHEMA, state, coverage, folder, out)) {
        diff.asked(batch(SCHEMA.keyTypes(), asked.stream().map(List::of)));
        diff.add(batch(SCHEMA.types(), rows.stream()));
        diff.finish();
      }
      assertThat(state.rows()).isEqualTo(published.size());
      store.save(position(++sequence));
      store.promote();
    }
    return changes[0];
  }

  private int run(Collection<List<String>> rows) {
    return run(rows, Coverage.ALL, List.of());
  }

  private static void apply(Change change, RowBatch batch, Map<String, List<String>> table) {
    for (int i = 0; i < batch.size(); i++) {
      int row = i;
      List<String> values =
          IntStream.range(0, batch.width())
              .mapToObj(c -> (String) Values.get(batch.column(c), row))
              .toList();
      table.compute(values.get(0), (key, old) -> change == Change.UPSERT ? values : null);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void publishesExactlyWhatChanged(int seed) {
    Random random = new Random(seed);
    int keys = 1 << (3 * seed - 2);
    String padding = "x".repeat(seed == 4 ? 700 : 0);
    Map<String, List<String>> source = new HashMap<>();
    for (int round = 0; round < 8; round++) {
      Map<String, List<String>> before = new HashMap<>(source);
      Set<String> touched = new HashSet<>();
      for (int left = random.nextInt(round % 3 == 0 ? keys : 20); left >= 0; left--) {
        String key = random.nextInt(keys) + "\0" + padding;
        touched.add(key);
        source.compute(
            key,
            (k, old) -> random.nextInt(4) == 0 ? null : List.of(k, "" + random.nextInt(2), ""));
      }
      long expected =
          touched.stream().filter(k -> !Objects.equals(before.get(k), source.get(k))).count();
      int changes =
          random.nextBoolean()
              ? run(source.values())
              : run(
                  touched.stream().map(source::get).filter(Objects::nonNull).toList(),
                  Coverage.SOME,
                  touched);
      assertThat(changes).as("round %d", round).isEqualTo(expected);
      assertThat(published.equals(source)).as("round %d", round).isTrue();
    }
    assertThat(run(source.values())).isZero();
  }

  @Test
  void valuesThatRunTogetherAlikeAreChanges() {
    run(List.of(List.of("1", "ab", "c"), List.of("2", "", "")));
    assertThat(run(List.of(List.of("1", "a", "bc"), Arrays.asList("2", null, "")))).isEqualTo(2);
  }

  @Test
  void duplicateIsNamedWhetherOrNotItsRowsChanged() {
    List<String> old = List.of("1", "a", "a");
    List<String> changed = List.of("1", "b", "b");
    run(List.of(old));
    for (List<List<String>> rows :
        List.of(List.of(old, old), List.of(old, changed), List.of(changed, changed))) {
      assertThatThrownBy(() -> run(rows)).hasMessageContainingAll("duplicate", "k='1'");
    }
    assertThat(run(List.of(old))).isZero();
  }

  @Test
  void savedStateIsDroppedIfItsLogWasNeverPublished() {
    run(List.of(List.of("1", "a", "a")));
    try (StateStore store = StateStore.open(folder.resolve("state.db"))) {
      store.resume(position(1));
      try (Diff diff =
          new Diff(
              SCHEMA, store.carryOn(SCHEMA).orElseThrow(), Coverage.ALL, folder, (c, b) -> {})) {
        diff.add(batch(SCHEMA.types(), Stream.of(List.of("1", "b", "b"))));
        diff.finish();
      }
      store.save(position(2));
    }
    assertThat(run(List.of(List.of("1", "b", "b")))).isEqualTo(1);
  }

  @Test
  void sorterOrdersMoreEntriesThanItCanHold() {
    Random random = new Random(1);
    byte[] key = new byte[2000];
    int count = 0;
    try (EntrySorter sorter = new EntrySorter(folder)) {
      // All in one partition, so that it is dealt again.
      while (count < 4000) {
        ByteBuffer.wrap(key).putLong(random.nextLong());
        long hash = Entries.hash(key, 0, key.length);
        if (hash >>> 57 == 0) {
          sorter.add(hash, key, 0, key.length, 0, 0, count++);
        }
      }
      List<Long> hashes = new ArrayList<>();
      sorter.drain(run -> IntStream.range(0, run.size()).forEach(i -> hashes.add(run.keyHash(i))));
      assertThat(hashes).hasSize(count).isSorted();
    }
  }

  @Test
  void netChangeGivesWhatTheChangesGiveInOrder() {
    Random random = new Random(7);
    Map<String, List<String>> inOrder = new HashMap<>(Map.of("1", List.of("1", "", "")));
    Map<String, List<String>> folded = new HashMap<>(inOrder);
    try (NetChange net = new NetChange(SCHEMA, folder)) {
      for (int log = 0; log < 60; log++) {
        Change change = random.nextInt(3) == 0 ? Change.DELETE : Change.UPSERT;
        List<String> row = List.of("" + log, "y".repeat(200));
        RowBatch batch =
            batch(
                change == Change.UPSERT ? SCHEMA.types() : SCHEMA.keyTypes(),
                random
                    .ints(1500, 0, 30_000)
                    .mapToObj(
                        k ->
                            change == Change.UPSERT
                                ? List.of("" + k, row.get(0), row.get(1))
                                : List.of("" + k)));
        apply(change, batch, inOrder);
        net.add(change, batch);
      }
      net.finish((change, batch) -> apply(change, batch, folded));
    }
    assertThat(folded.equals(inOrder)).isTrue();
  }
}
