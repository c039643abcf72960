package dev.rowferry.proto.enrol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class InvitationTest {
  private static Invitation invitation(byte[] bytes, String host, int port) {
    return new Invitation(
        new Address(host, port),
        ByteString.copyFrom(bytes, 0, 32),
        ByteString.copyFrom(bytes, 32, 24));
  }

  @Property(tries = 100, seed = "1")
  void readsBackAlsoWhenWrapped(
      @ForAll @Size(56) byte[] bytes,
      @ForAll @IntRange(max = 65_535) int port,
      @ForAll boolean ipv6) {
    Invitation invitation = invitation(bytes, ipv6 ? "::1" : "hq.example", port);
    assertThat(Invitation.parse(invitation.encode().replaceAll(".{40}", "$0\r\n")))
        .isEqualTo(invitation);
  }

  @Property(tries = 200, seed = "1")
  void aCutOrMistypedOneIsRefused(
      @ForAll @Size(56) byte[] bytes, @ForAll @IntRange(min = 5, max = 95) int at) {
    String line = invitation(bytes, "hq.example", 7433).encode();
    for (String damaged :
        List.of(
            line.substring(0, at),
            line.substring(0, at)
                + (line.charAt(at) == 'A' ? 'B' : 'A')
                + line.substring(at + 1))) {
      assertThatThrownBy(() -> Invitation.parse(damaged))
          .hasMessageContaining("not a whole invitation");
    }
  }

  @Test
  void namesAnUnknownFormat() {
    assertThatThrownBy(() -> Invitation.parse("rfi2.AAAA")).hasMessageContaining("format 2");
  }
}
