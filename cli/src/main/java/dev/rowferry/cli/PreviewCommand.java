package dev.rowferry.cli;

import dev.rowferry.agent.run.Engine;
import dev.rowferry.agent.run.Inspection.Preview;
import dev.rowferry.agent.subset.SubsetCount;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Job;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableSchema;
import dev.rowferry.store.row.ValueText;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "preview", description = "Show a job's first rows and their types.")
final class PreviewCommand extends JobCommand {
  private static final int MOST_ROWS = 10_000;
  private static final int WIDEST_CELL = 60;

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "Rows for each table. Default: ${DEFAULT-VALUE}.")
  int rows = 10;

  @Override
  ExitCode run(Job job, Engine engine) {
    if (rows < 0 || rows > MOST_ROWS) {
      throw new InvalidInput("--rows is out of range", "Give a number from 0 to " + MOST_ROWS);
    }
    List<Preview> previews = engine.inspect(job).preview(rows);
    if (json.wanted) {
      out()
          .println(
              Json.text(
                  Json.object("tables", previews.stream().map(PreviewCommand::json).toList())));
    } else {
      previews.forEach(preview -> print(preview, out()));
      printCounts(previews);
    }
    return ExitCode.DONE;
  }

  static void print(Preview preview, PrintWriter out) {
    TableSchema schema = preview.schema();
    String key = schema.key().isEmpty() ? "no key" : "key: " + String.join(", ", schema.key());
    String target = preview.target() == null ? "" : " in " + preview.target();
    out.println(Table.printable(schema.name() + target + " (" + key + ")"));
    Table table = new Table(schema.columnNames().toArray(String[]::new));
    table.row(schema.types().toArray());
    for (List<@Nullable String> row : texts(preview.rows())) {
      table.row(row.stream().map(PreviewCommand::cell).toArray());
    }
    table.print(out);
    out.println();
  }

  private void printCounts(List<Preview> previews) {
    Table table = new Table("TABLE", "ROWS", "BROUGHT IN BY");
    for (Preview preview : previews) {
      SubsetCount count = preview.count();
      if (count == null) {
        return;
      }
      List<String> reasons = new ArrayList<>();
      count
          .reasons()
          .forEach(
              (reason, rows) ->
                  reasons.add(
                      rows == count.rows() ? reason : reason + " [" + Table.count(rows) + "]"));
      table.row(preview.schema().name(), count.rows(), String.join("; ", reasons));
    }
    table.print(out());
  }

  private static String cell(@Nullable String text) {
    if (text == null) {
      return "NULL";
    }
    return text.codePointCount(0, text.length()) <= WIDEST_CELL
        ? text
        : text.substring(0, text.offsetByCodePoints(0, WIDEST_CELL - 3)) + "...";
  }

  /** Values are text, since a JSON number would lose digits in most readers. */
  private static Map<String, Object> json(Preview preview) {
    TableSchema schema = preview.schema();
    SubsetCount count = preview.count();
    return Json.object(
        "name", schema.name(),
        "count", count == null ? null : count.rows(),
        "brought_in_by", count == null ? null : count.reasons(),
        "target", preview.target(),
        "key", schema.key(),
        "columns", schema.columns().stream().map(SchemaCommand::json).toList(),
        "rows", texts(preview.rows()));
  }

  private static List<List<@Nullable String>> texts(RowBatch batch) {
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (int row = 0; row < batch.size(); row++) {
      List<@Nullable String> values = new ArrayList<>();
      for (int i = 0; i < batch.width(); i++) {
        ColumnVector column = batch.column(i);
        values.add(column.isNull(row) ? null : ValueText.of(column, row));
      }
      rows.add(values);
    }
    return rows;
  }
}
