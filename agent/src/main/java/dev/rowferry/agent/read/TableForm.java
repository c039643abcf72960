package dev.rowferry.agent.read;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.capture.QueryForm;
import dev.rowferry.agent.capture.RunParameters;
import dev.rowferry.agent.dialect.Catalog;
import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.Increments;
import dev.rowferry.agent.dialect.SqlTokens;
import dev.rowferry.agent.dialect.SqlTokens.Token;
import dev.rowferry.agent.plan.NameMatch;
import dev.rowferry.agent.plan.Selection;
import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.store.row.TableName;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the SQL of a job's table allows.
 *
 * @param takesCondition whether it is plain enough that every engine lets a WHERE be put around it
 * @param table the one table, not a view, of whose rows it gives one each. It is looked for only
 *     where the job asks for a watermark or a log.
 * @param isSteady whether a row's key and presence change only when the table's row does
 */
public record TableForm(
    boolean isCall, boolean takesCondition, @Nullable CatalogTable table, boolean isSteady) {

  /** Finds the forms of one job's tables. */
  static final class Finder {
    private final Catalog catalog;
    private final Map<TableName, CatalogTable> described;
    private final Increments engine;
    private final Map<Optional<String>, List<TableName>> realTables = new HashMap<>();

    Finder(Catalog catalog, Map<TableName, CatalogTable> described, Increments engine) {
      this.catalog = catalog;
      this.described = described;
      this.engine = engine;
    }

    TableForm of(Selection selection, List<String> key) throws SQLException {
      SourceTable options = selection.options();
      boolean wanted = RunParameters.areNeeded(options, engine);
      boolean steady = QueryForm.isSteady(tokens(options.where()));
      if (options.query() == null) {
        return new TableForm(
            false, true, wanted ? find(requireNonNull(selection.table())) : null, steady);
      }
      QueryForm form = QueryForm.of(tokens(options.query())).orElse(null);
      if (form == null) {
        return new TableForm(QueryForm.isCall(options, engine), false, null, false);
      }
      List<String> name = form.table();
      return new TableForm(
          false,
          true,
          wanted && name.size() <= 2
              ? find(catalog.name(name.size() == 2 ? name.get(0) : null, name.get(name.size() - 1)))
              : null,
          steady && QueryForm.isSteady(form.where()) && key.stream().allMatch(form::passesOn));
    }

    private List<Token> tokens(@Nullable String sql) {
      return sql == null ? List.of() : SqlTokens.of(sql, engine.syntax());
    }

    private @Nullable CatalogTable find(TableName typed) throws SQLException {
      Optional<String> schema = Optional.ofNullable(typed.schema());
      if (!realTables.containsKey(schema)) {
        realTables.put(
            schema,
            catalog.list(typed.schema()).stream()
                .filter(entry -> !entry.view())
                .map(Catalog.Entry::name)
                .toList());
      }
      TableName name =
          NameMatch.find(typed.name(), requireNonNull(realTables.get(schema)), TableName::name)
              .orElse(null);
      if (name == null) {
        return null;
      }
      return (described.containsKey(name) ? described : catalog.describe(List.of(name))).get(name);
    }
  }
}
