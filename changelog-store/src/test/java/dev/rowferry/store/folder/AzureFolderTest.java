package dev.rowferry.store.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.testing.TestBucket;
import org.junit.jupiter.api.Test;

class AzureFolderTest extends ObjectFolderContract {
  @Override
  TestBucket.Store store() {
    return TestBucket.Store.AZURITE;
  }

  @Test
  void aTokenGivesJustItsPermissions() {
    try (Folder writing = open(bucket.sasConnection("rcwdl"));
        Folder reading = open(bucket.sasConnection("rl"))) {
      assertThat(writing.create("a", bytes("x"))).isTrue();

      assertThat(reading.read("a", 9)).contains(bytes("x"));
      assertThat(reading.read("b", 9)).isEmpty();
      assertThat(reading.list("")).hasSize(1);
      assertThatThrownBy(() -> reading.replace("a", bytes("y")))
          .hasMessageContaining("access denied")
          .hasMessageNotContaining("sig=");
    }
  }
}
