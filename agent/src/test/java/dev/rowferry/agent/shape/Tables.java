package dev.rowferry.agent.shape;

import dev.rowferry.agent.shape.expr.Formula;
import dev.rowferry.agent.shape.expr.Scope;
import dev.rowferry.agent.shape.mask.MaskSecret;
import dev.rowferry.proto.job.Expression;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.JobParser;
import dev.rowferry.proto.job.Shaping;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import dev.rowferry.store.row.ValueText;
import dev.rowferry.store.row.Values;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Small tables and shapings, written in a few words. */
public final class Tables {
  public static final MaskSecret SECRET = new MaskSecret("a secret for tests");

  private Tables() {}

  /** The first column is the key. */
  public static TableSchema table(String name, Column... columns) {
    return new TableSchema(
        TableName.of(name),
        "test",
        List.of(columns),
        List.of(columns[0].name()),
        List.of(),
        List.of());
  }

  /** Each row is written like {@code 1|Ann|NULL}. */
  public static RowBatch batch(List<LogicalType> types, String... rows) {
    RowBatch batch = RowBatch.empty(types);
    for (String row : rows) {
      String[] values = row.split("\\|", -1);
      for (int i = 0; i < values.length; i++) {
        Values.add(batch.column(i), values[i].equals("NULL") ? null : values[i]);
      }
    }
    return batch;
  }

  public static List<String> lines(RowBatch batch) {
    return IntStream.range(0, batch.size())
        .mapToObj(
            row ->
                IntStream.range(0, batch.width())
                    .mapToObj(i -> ValueText.of(batch.column(i), row))
                    .collect(Collectors.joining("|")))
        .toList();
  }

  /** The lines stand under a source table, from line 7 of job.yaml on. */
  public static Shaping shaping(String yaml) {
    Job job =
        JobParser.parse(
            "name: test\ntargets: b\nsource:\n  connection: a\n  tables:\n    t:\n"
                + yaml.indent(6),
            "job.yaml");
    return job.source().tables().get(0).shaping();
  }

  public static Shape shape(TableSchema table, String yaml) {
    return new Shapes(() -> SECRET).add(table, shaping(yaml)).compile().get(0);
  }

  /** The expression's value for each of these values of the column x. */
  public static List<String> evaluate(String expression, LogicalType type, String... values) {
    Scope scope = new Scope(List.of(new Column("x", type)), () -> SECRET);
    Formula formula = Formula.value(Expression.of(expression), scope, "a test", LogicalType.TEXT);
    return lines(new RowBatch(formula.evaluate(batch(List.of(type), values))));
  }
}
