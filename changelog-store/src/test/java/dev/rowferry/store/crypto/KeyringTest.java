package dev.rowferry.store.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.proto.failure.InvalidInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyringTest {
  @TempDir Path homes;

  private Keyring keyring(String home) {
    return new Keyring(homes.resolve(home));
  }

  @Test
  void firstUsesAtOnceAgreeOnOnePrivateKey() throws IOException {
    List<CompletableFuture<PublicKey>> uses =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> keyring("a").current().publicKey(), work -> new Thread(work).start()))
            .limit(4)
            .toList();

    assertThat(uses.stream().map(CompletableFuture::join).distinct()).hasSize(1);
    assertThat(Files.getPosixFilePermissions(homes.resolve("a/keys/keyring")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void rotationKeepsOldKeysAndTheMaskSecret() {
    Keyring keyring = keyring("a");
    String secret = keyring.maskSecret();
    PublicKey old = keyring.current().publicKey();
    byte[] wrapped = DataKey.generate().wrapFor(old);

    assertThat(keyring.rotate()).isNotEqualTo(old);

    assertThat(keyring.current().unwrap(wrapped)).isEmpty();
    assertThat(keyring.all().get(1).unwrap(wrapped)).isPresent();
    assertThat(keyring.maskSecret()).isEqualTo(secret);
  }

  @Test
  void anImportSurvivesAnEditorAndLosesNoKey() {
    PublicKey own = keyring("b").current().publicKey();
    String saved = "\uFEFF" + keyring("a").export().replace("\n", " \r\n\r\n");

    keyring("b").importKeys(saved, "saved.txt");
    keyring("b").importKeys(saved, "saved.txt");

    assertThat(keyring("b").all())
        .extracting(KeyPair::publicKey)
        .containsExactly(keyring("a").current().publicKey(), own);
    assertThat(keyring("b").maskSecret()).isEqualTo(keyring("a").maskSecret());
  }

  @Test
  void refusesAnImportThatIsCutNewerOrSomethingElse() {
    String good = keyring("a").export();

    assertRefused(good.substring(0, good.length() - 30), "cut short or altered");
    assertRefused(good.replaceFirst("keys 1", "keys 2"), "version 2");
    assertRefused(keyring("a").current().publicKey().toString(), "does not hold");
    assertThat(homes.resolve("b")).doesNotExist();
  }

  private void assertRefused(String text, String words) {
    assertThatThrownBy(() -> keyring("b").importKeys(text, "saved.txt"))
        .isInstanceOf(InvalidInput.class)
        .hasMessageContainingAll("saved.txt", words);
  }

  @Test
  void aPublicKeyWithAnyCharacterWrongIsRefused() {
    PublicKey key = keyring("a").current().publicKey();
    String text = key.toString();
    assertThat(PublicKey.parse(" " + text + "\n")).isEqualTo(key);

    for (int at = 0; at < text.length(); at++) {
      String typo =
          new StringBuilder(text)
              .replace(at, at + 1, text.charAt(at) == 'A' ? "B" : "A")
              .toString();
      assertThatThrownBy(() -> PublicKey.parse(typo)).isInstanceOf(InvalidInput.class);
    }
  }
}
