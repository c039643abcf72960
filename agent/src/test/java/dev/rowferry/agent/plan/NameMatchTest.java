package dev.rowferry.agent.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowferry.store.row.TableName;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class NameMatchTest {
  @Property(seed = "1", tries = 300)
  void quotedNamesReadBackInEveryEnginesQuotes(
      @ForAll @Chars({'a', '.', '"', '[', ']', '`', ' ', '東'}) @StringLength(min = 1, max = 6)
          String schema,
      @ForAll @Chars({'a', '.', '"', '[', ']', '`', ' ', '東'}) @StringLength(min = 1, max = 6)
          String name) {
    String typed = "[" + schema.replace("]", "]]") + "].\"" + name.replace("\"", "\"\"") + "\"";
    assertThat(NameMatch.parse(typed)).isEqualTo(new TableName(schema, name));
    assertThat(NameMatch.parse("`" + name.replace("`", "``") + "`")).isEqualTo(TableName.of(name));
  }

  @Test
  void patternsTakeOnlyStarAndQuestionMarkAsSpecial() {
    assertThat(NameMatch.matches("ORDER?_*", TableName.of("orders_2024"))).isTrue();
    assertThat(NameMatch.matches("a+*", TableName.of("aab"))).isFalse();
    assertThat(NameMatch.matches("sales.*", new TableName("sales", "t"))).isTrue();
  }

  @Test
  void exactCaseWinsAndTwoOtherCasesMatchNothing() {
    List<TableName> tables = List.of(TableName.of("Foo"), TableName.of("foo"));
    assertThat(NameMatch.findTable("foo", tables)).contains(TableName.of("foo"));
    assertThat(NameMatch.findTable("FOO", tables)).isEmpty();
  }
}
