package dev.rowferry.agent.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class RejectTest {
  private static final String VERSION_1 =
      """
      {"version":1,"retry":true,"problem":"p","remedy":"r","row":{"row":"\\u00E9","version":null}}\
      """;

  @Test
  void readsAndWritesTheFirstFormat() {
    Reject reject = Reject.parse(VERSION_1);
    assertThat(reject.row()).containsEntry("row", "é").containsEntry("version", null);
    assertThat(reject.stored()).isEqualTo(VERSION_1);
  }

  @Test
  void refusesAnUnknownFormatByName() {
    assertThatThrownBy(() -> Reject.parse(VERSION_1.replace(":1,", ":2,")))
        .hasMessageContaining("format version 2");
  }
}
