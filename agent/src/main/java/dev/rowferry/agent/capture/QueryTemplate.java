package dev.rowferry.agent.capture;

import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.dialect.SqlTokens;
import dev.rowferry.agent.dialect.SqlTokens.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A user's SQL with its run parameters found.
 *
 * @param fragments the text before, between and after the parameters
 */
public record QueryTemplate(List<String> fragments, List<Use> uses) {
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

  /**
   * One place where a parameter stands.
   *
   * @param column the name on the other side of a comparison with it, if there is one
   */
  public record Use(Parameter parameter, @Nullable String column) {}

  public static QueryTemplate parse(String sql, Set<SqlTokens.Syntax> syntax) {
    List<Token> tokens = SqlTokens.of(sql, syntax);
    boolean call = !tokens.isEmpty() && tokens.get(0).is("exec", "execute");
    List<String> fragments = new ArrayList<>();
    List<Use> uses = new ArrayList<>();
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
          String before = comparedWith(tokens, i, -1);
          uses.add(new Use(parameter, before == null ? comparedWith(tokens, i, 1) : before));
          done = token.end();
        }
      }
    }
    fragments.add(sql.substring(done));
    return new QueryTemplate(List.copyOf(fragments), List.copyOf(uses));
  }

  private static @Nullable String comparedWith(List<Token> tokens, int parameter, int step) {
    int at = parameter + step;
    while (at >= 0 && at < tokens.size() && tokens.get(at).is("<", ">", "=", "between")) {
      at += step;
    }
    if (at == parameter + step) {
      return null;
    }
    while (step > 0 && at + 2 < tokens.size() && tokens.get(at + 1).is(".")) {
      at += 2;
    }
    return at >= 0 && at < tokens.size() && tokens.get(at).isName() ? tokens.get(at).name() : null;
  }

  public Sql bind(Function<Use, Sql> values) {
    Sql.Builder sql = Sql.builder().add(fragments.get(0));
    for (int i = 0; i < uses.size(); i++) {
      sql.add(values.apply(uses.get(i))).add(fragments.get(i + 1));
    }
    return sql.build();
  }
}
