package dev.rowferry.agent.subset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.agent.connect.Database;
import dev.rowferry.agent.dialect.Access;
import dev.rowferry.proto.connection.DatabaseSpec;
import dev.rowferry.proto.job.Source;
import dev.rowferry.proto.job.Subset;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import dev.rowferry.store.row.Values;
import dev.rowferry.testing.Engine;
import dev.rowferry.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class SubsetPropertyTest {
  @Property(tries = 150, seed = "7", shrinking = ShrinkingMode.OFF)
  void picksWhatANaiveSearchPicksAndLeavesNoOrphan(@ForAll long seed) throws IOException {
    RandomSchema schema = new RandomSchema(new Random(seed));
    Subset subset = schema.randomSubset();
    Map<String, List<String>> picked = new TreeMap<>();
    Path scratch = Files.createTempDirectory("subset");
    try (TestDatabase db = TestDatabase.create(Engine.SQLITE)) {
      db.execute(schema.script().toArray(String[]::new));
      try (Database database =
              Database.open(DatabaseSpec.ofUrl("from", db.url(), scratch), Access.READ);
          SubsetSnapshot source =
              SubsetSnapshot.open(
                  database, new Source("from", List.of(), List.of(), subset), scratch)) {
        for (TableSchema table : source.tables().keySet()) {
          List<String> lines = new ArrayList<>();
          source.rows(table.name()).scan(rows -> lines.addAll(lines(rows)));
          assertThat(source.count(table.name()).rows()).isEqualTo(lines.size());
          if (!lines.isEmpty()) {
            picked.put(table.name().name(), lines.stream().sorted().toList());
          }
        }
      }
    } finally {
      Files.delete(scratch);
    }

    assertThat(schema.orphans(picked)).isEmpty();
    assertThat(picked).as("%s of %s", subset, schema.script()).isEqualTo(schema.pick(subset));
  }

  private static List<String> lines(RowBatch rows) {
    return IntStream.range(0, rows.size())
        .mapToObj(
            row ->
                IntStream.range(0, rows.width())
                    .mapToObj(i -> String.valueOf(Values.get(rows.column(i), row)))
                    .collect(Collectors.joining(", ")))
        .toList();
  }
}
