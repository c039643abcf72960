package dev.rowferry.agent.capture;

import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.dialect.SqlTokens;
import dev.rowferry.agent.dialect.SqlTokens.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * A user's SQL with its run parameters found.
 *
 * @param fragments the text before, between and after the parameters
 */
public record QueryTemplate(List<String> fragments, List<Parameter> parameters) {
  public enum Parameter {
    HIGH_WATERMARK("@highwatermark"),
    LAST_RUN_TIME("$LastRunTime"),
    LAST_RUN_DATE("$LastRunDate");

    private final String spelling;

    Parameter(String spelling) {
      this.spelling = spelling;
    }

    public String spelling() {
      return spelling;
    }
  }

  public static QueryTemplate parse(String sql, Set<SqlTokens.Syntax> syntax) {
    List<Token> tokens = SqlTokens.of(sql, syntax);
    boolean call = !tokens.isEmpty() && tokens.get(0).is("exec", "execute");
    List<String> fragments = new ArrayList<>();
    List<Parameter> parameters = new ArrayList<>();
    int done = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      // In EXEC p @highwatermark = @highwatermark, the first is the procedure's own name for it.
      if (call && i + 1 < tokens.size() && tokens.get(i + 1).is("=")) {
        continue;
      }
      for (Parameter parameter : Parameter.values()) {
        if (token.is(parameter.spelling)) {
          fragments.add(sql.substring(done, token.start()));
          parameters.add(parameter);
          done = token.end();
        }
      }
    }
    fragments.add(sql.substring(done));
    return new QueryTemplate(List.copyOf(fragments), List.copyOf(parameters));
  }

  public Sql bind(Function<Parameter, Sql> values) {
    Sql.Builder sql = Sql.builder().add(fragments.get(0));
    for (int i = 0; i < parameters.size(); i++) {
      sql.add(values.apply(parameters.get(i))).add(fragments.get(i + 1));
    }
    return sql.build();
  }
}
