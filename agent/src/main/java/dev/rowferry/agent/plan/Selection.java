package dev.rowferry.agent.plan;

import dev.rowferry.agent.dialect.Catalog;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Source;
import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.store.row.TableName;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One table that a job reads.
 *
 * @param name what it is called in logs
 * @param table the source's table or view of that name; for a query, there may be none
 */
public record Selection(TableName name, SourceTable options, @Nullable TableName table) {
  /** The tables that Rowferry keeps in a target, which may be another job's source. */
  private static final Pattern OWN_TABLE =
      Pattern.compile("(?i)rowferry_(position|claim|[a-z]+_[0-9a-f]{16})");

  public static boolean isOwn(TableName table) {
    return OWN_TABLE.matcher(table.name()).matches();
  }

  /** Resolves a job's names and patterns against what the source has. */
  public static List<Selection> of(Source source, List<Catalog.Entry> entries, String ownSchema) {
    List<SourceTable> wanted =
        source.tables().isEmpty() ? List.of(SourceTable.named("*")) : source.tables();
    List<TableName> names = entries.stream().map(Catalog.Entry::name).toList();
    Map<TableName, Selection> chosen = new LinkedHashMap<>();
    Set<TableName> exact = new HashSet<>();
    for (SourceTable options : wanted) {
      String typed = withoutSchema(options.name(), ownSchema, names);
      Optional<TableName> table = NameMatch.findTable(typed, names);
      if (options.query() != null || table.isPresent()) {
        TableName name = options.query() == null ? table.orElseThrow() : nameOf(typed, table);
        if (!exact.add(name)) {
          throw new InvalidInput(
              "The table " + name + " is listed twice", "Keep one of its entries");
        }
        chosen.put(name, new Selection(name, options, table.orElse(null)));
      } else if (NameMatch.isPattern(typed)) {
        List<TableName> matched = matching(typed, entries);
        if (matched.isEmpty() && !typed.equals("*")) {
          throw new InvalidInput(
              "No table of `" + source.connection() + "` matches `" + typed + "`",
              "Correct the pattern; `rowferry schema` lists the tables");
        }
        matched.forEach(name -> chosen.putIfAbsent(name, new Selection(name, options, name)));
      } else {
        throw new InvalidInput(
            "`" + source.connection() + "` has no table `" + typed + "` that its user may read",
            Names.suggest(typed, names.stream().map(TableName::toString).toList()));
      }
    }
    for (String excluded : source.exclude()) {
      String typed = withoutSchema(excluded, ownSchema, names);
      // A misspelt name would publish the very table that was to be kept back.
      if (!chosen.keySet().removeIf(name -> NameMatch.matches(typed, name))
          && !NameMatch.isPattern(typed)
          && NameMatch.findTable(typed, names).isEmpty()) {
        throw new InvalidInput(
            "`exclude` names `" + typed + "`, which `" + source.connection() + "` does not have",
            Names.suggest(typed, names.stream().map(TableName::toString).toList()));
      }
    }
    if (chosen.isEmpty()) {
      throw new InvalidInput(
          "There is no table to read in `" + source.connection() + "`",
          "Check the database in its URL, its user's grants, and the job's `exclude`");
    }
    return List.copyOf(chosen.values());
  }

  private static TableName nameOf(String typed, Optional<TableName> table) {
    return table.filter(name -> name.toString().equals(typed)).orElse(NameMatch.parse(typed));
  }

  private static List<TableName> matching(String pattern, List<Catalog.Entry> entries) {
    return entries.stream()
        .filter(entry -> !entry.view())
        .map(Catalog.Entry::name)
        .filter(name -> !isOwn(name))
        .filter(name -> NameMatch.matches(pattern, name))
        .toList();
  }

  /** Tables of the connection's own schema go by their bare names. */
  private static String withoutSchema(String typed, String ownSchema, List<TableName> names) {
    TableName parsed = NameMatch.parse(typed);
    return ownSchema.equalsIgnoreCase(parsed.schema()) && !names.contains(TableName.of(typed))
        ? parsed.name()
        : typed;
  }
}
