package dev.rowferry.proto.enrol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowferry.proto.Home;
import dev.rowferry.proto.wire.StoredCredential;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CredentialTest {
  @Test
  void readsTheFirstFormatAndNamesALaterOne(@TempDir Path folder) throws IOException {
    Home home = Home.at(folder);
    Path file = home.folder("fleet").resolve("user.credential");
    // Issued by a controller that was made for this sample and is gone.
    try (InputStream sample = CredentialTest.class.getResourceAsStream("/user-1.credential")) {
      Files.copy(sample, file);
    }
    Credential credential = Credential.find(home, Credential.Kind.USER).orElseThrow();
    assertThat(credential.member().getName()).isEqualTo("admin");
    assertThat(credential.address().host()).isEqualTo("127.0.0.1");
    assertThatThrownBy(
            () ->
                Credential.load(
                    home,
                    Credential.Kind.USER,
                    Clock.fixed(credential.expiry().plusSeconds(1), ZoneOffset.UTC)))
        .hasMessageContaining("expired");

    MessageFiles.write(file, StoredCredential.newBuilder().setFormat(2).build());
    assertThatThrownBy(() -> Credential.find(home, Credential.Kind.USER))
        .hasMessageContaining("is in format 2");
  }
}
