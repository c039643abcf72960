package dev.rowferry.agent.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.agent.capture.QueryTemplate.Parameter;
import dev.rowferry.agent.dialect.Dialects;
import dev.rowferry.agent.dialect.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class QueryTemplateTest {
  private static final String ANY = "@highwatermark $LastRunTime $LastRunDate";

  /** Pieces of SQL that hide the parameters in them, on each engine. */
  private static final Map<String, List<String>> HIDING =
      Map.of(
          "mysql",
          List.of("'a\\' %s'", "\"a\\\" %s\"", "`a`` %s`", "# ' %s\n", "/* /* %s */", "1--1"),
          "postgresql",
          List.of(
              "E'a\\' %s'",
              "'\\'", "$$ ' %s $$", "$a$ $$ %s $a$", "/* /* */ %s */", "a[1] #> b", "--%s\n"),
          "sqlserver",
          List.of("N'\\'", "[a]] ' %s]", "/* /* */ %s */", "#temp", "--%s\n"),
          "sqlite",
          List.of("'\\'", "[' %s]", "`%s`", "/* /* %s */"));

  private static final List<String> EVERYWHERE =
      List.of(
          "'it''s %s'",
          "\"a\"\" %s\"",
          "-- ' %s\n",
          "/* \" %s */",
          "''",
          "@@highwatermark",
          "@highwatermark2",
          "a$LastRunTime",
          "$LastRunTimes",
          "x > (1)");

  private static QueryTemplate parse(String engine, String sql) {
    return QueryTemplate.parse(sql, Dialects.named(engine).increments().syntax());
  }

  @Provide
  Arbitrary<String> engines() {
    return Arbitraries.of(new TreeSet<>(HIDING.keySet()));
  }

  @Provide
  Arbitrary<String> noise() {
    return Arbitraries.of(
            "'", "\"", "`", "[", "]", "\\", "$", "E", "-", "/*", "*/", "#", " ", "\n", "@", ANY)
        .list()
        .map(pieces -> String.join("", pieces));
  }

  @Property(seed = "5", tries = 500)
  void findsEveryParameterThatIsNotQuotedOrCommented(
      @ForAll("engines") String engine, @ForAll long seed) {
    Random random = new Random(seed);
    List<String> pieces = new ArrayList<>(EVERYWHERE);
    pieces.addAll(HIDING.get(engine));
    StringBuilder sql = new StringBuilder("SELECT ");
    StringBuilder bound = new StringBuilder(sql);
    for (int i = random.nextInt(20); i > 0; i--) {
      String piece = pieces.get(random.nextInt(pieces.size())).replace("%s", ANY) + ",";
      Parameter parameter = List.of(Parameter.values()).get(random.nextInt(3));
      String spelling = parameter.spelling();
      sql.append(piece)
          .append(i % 2 == 0 ? spelling : spelling.toUpperCase(Locale.ROOT))
          .append("+");
      bound.append(piece).append(parameter).append("+");
    }
    assertThat(parse(engine, sql.toString()).bind(use -> Sql.of(use.parameter().name())))
        .isEqualTo(Sql.of(bound.toString()));
  }

  @Property(seed = "5", tries = 500)
  void keepsAllOtherTextEvenOfBrokenSql(
      @ForAll("engines") String engine, @ForAll("noise") String sql) {
    assertThat(parse(engine, sql).bind(use -> Sql.of(use.parameter().spelling())))
        .isEqualTo(Sql.of(sql));
  }

  @Test
  void leavesTheNameOfAProceduresArgument() {
    assertThat(parse("sqlserver", "EXEC changes @highwatermark = @highwatermark").fragments())
        .containsExactly("EXEC changes @highwatermark = ", "");
  }
}
