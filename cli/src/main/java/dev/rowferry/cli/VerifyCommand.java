package dev.rowferry.cli;

import dev.rowferry.agent.run.Engine;
import dev.rowferry.agent.run.VerifyReport;
import dev.rowferry.agent.verify.Finding;
import dev.rowferry.agent.verify.Finding.Kind;
import dev.rowferry.agent.verify.Verdict;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Job;
import dev.rowferry.store.row.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "verify",
    description = "Compare a job's targets with what they should hold, value by value.",
    footer = {"", "Exits 3 if they differ. Example:", "  rowferry verify customers.yaml --repair"})
final class VerifyCommand extends JobCommand {
  private static final int MOST_ROWS = 10_000;

  @Option(names = "--repair", description = "Mend the rows that differ.")
  boolean repair;

  @Option(
      names = "--allow-deletes",
      description = "Let a repair go past the guard against mass deletes.")
  boolean allowDeletes;

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description = "Only this table or pattern. May be repeated.")
  List<String> tables = new ArrayList<>();

  @Option(
      names = "--rows",
      paramLabel = "N",
      description =
          "Rows to list for each table and kind of difference. Default: ${DEFAULT-VALUE}.")
  int rows = 20;

  @Override
  ExitCode run(Job job, Engine engine) {
    if (rows < 0 || rows > MOST_ROWS) {
      throw new InvalidInput("--rows is out of range", "Give a number from 0 to " + MOST_ROWS);
    }
    if (allowDeletes && !repair) {
      throw new InvalidInput(
          "--allow-deletes applies only to a repair", "Add --repair, or leave it out");
    }
    if (!tables.isEmpty()) {
      TableChoice.check(
          tables, engine.inspect(job).schemas().stream().map(TableSchema::name).toList());
    }
    VerifyReport report = verify(job, engine);
    if (json.wanted) {
      out().println(Json.text(json(report)));
    } else {
      print(report);
    }
    return report.right() ? ExitCode.DONE : ExitCode.DIFFERENT;
  }

  private VerifyReport verify(Job job, Engine engine) {
    RunFlags flags = new RunFlags();
    flags.allowDeletes = allowDeletes;
    try (ProgressDisplay display = new ProgressDisplay(invocation(), System::nanoTime)) {
      RunProgress progress = new RunProgress(display);
      if (!repair) {
        return engine.verify(job, flags.options(tables), rows, progress);
      }
      List<VerifyReport> report = new ArrayList<>();
      RunObservers.around(
          invocation(),
          job,
          flags.options(tables),
          options -> {
            report.add(engine.repair(job, options, rows, progress));
            return report.get(0).asRun();
          });
      return report.get(0);
    }
  }

  private static Map<String, Object> json(VerifyReport report) {
    return Json.object(
        "status",
        !report.right() ? "different" : report.foundDifferences() ? "repaired" : "ok",
        "tables",
        report.tables().stream().map(VerifyCommand::json).toList());
  }

  private static Map<String, Object> json(Verdict table) {
    return Json.object(
        "target", table.target(),
        "name", table.table(),
        "rows", table.expectedRows(),
        "missing", table.count(Kind.MISSING),
        "extra", table.count(Kind.EXTRA),
        "different", table.count(Kind.DIFFERENT),
        "unfit", table.count(Kind.UNFIT),
        "problem", table.flaw().map(VerifyCommand::text).orElse(null),
        "differences", table.findings().stream().map(VerifyCommand::json).toList());
  }

  private static Map<String, Object> json(Finding row) {
    return Json.object(
        "kind", row.kind(),
        "key", row.key(),
        "columns", row.columns().isEmpty() ? null : row.columns(),
        "reason", row.reason());
  }

  private static String text(Failure flaw) {
    return flaw.problem() + (flaw.detail() == null ? "" : " (" + flaw.detail() + ")");
  }

  private void print(VerifyReport report) {
    Table counts = new Table("TARGET", "TABLE", "ROWS", "MISSING", "EXTRA", "DIFFERENT", "UNFIT");
    for (Verdict table : report.tables()) {
      Stream<Long> numbers =
          Stream.concat(
              Stream.of(table.expectedRows()), Stream.of(Kind.values()).map(table::count));
      counts.row(
          Stream.concat(
                  Stream.of(table.target(), table.table()),
                  numbers.map(number -> table.flaw().isPresent() ? "?" : number))
              .toArray());
    }
    counts.print(out());
    report.tables().stream().filter(table -> !table.isEqual()).forEach(this::print);
    out().println();
    out().println(summary(report));
  }

  private void print(Verdict table) {
    out().println();
    out().println(Table.printable(table.table() + " in " + table.target() + ":"));
    table.flaw().ifPresent(flaw -> out().println("  " + Table.printable(text(flaw))));
    for (Finding row : table.findings()) {
      String why = row.reason() == null ? String.join(", ", row.columns()) : row.reason();
      String line = "  %-9s  %s".formatted(Names.of(row.kind()), row.key());
      out().println(Table.printable(why.isEmpty() ? line : line + ": " + why));
    }
    long unlisted =
        Stream.of(Kind.values()).mapToLong(table::count).sum() - table.findings().size();
    if (unlisted > 0) {
      out().println("  and " + Table.count(unlisted) + " more; --rows lists more");
    }
  }

  private String summary(VerifyReport report) {
    if (!report.foundDifferences()) {
      return "No differences.";
    }
    if (!repair) {
      return "The target differs. A run brings what has changed since the last; --repair mends the rest.";
    }
    return report.right()
        ? "Repaired."
        : "Repaired in part: the job cannot write or remove some of these rows, which must be mended by hand.";
  }
}
