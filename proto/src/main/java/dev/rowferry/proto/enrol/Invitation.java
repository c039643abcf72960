package dev.rowferry.proto.enrol;

import com.google.protobuf.ByteString;
import dev.rowferry.proto.failure.InvalidInput;
import java.util.Base64;

/**
 * One line that says where a controller is, how to recognise it, and that its bearer may join.
 *
 * @param fingerprint the SHA-256 of the authority's certificate
 */
public record Invitation(Address address, ByteString fingerprint, ByteString token) {
  public static final int TOKEN_BYTES = 24;
  private static final int FINGERPRINT_BYTES = 32;
  private static final int CHECK_BYTES = 4;
  private static final String PREFIX = "rfi1.";

  public static Invitation parse(String text) {
    // Mail programs wrap long lines.
    String line = text.replaceAll("\\s", "");
    if (!line.startsWith(PREFIX)) {
      throw line.matches("rfi[0-9]{1,4}\\..*")
          ? new InvalidInput(
              "The invitation is in format "
                  + line.substring(3, line.indexOf('.'))
                  + ", which this version does not know",
              "Upgrade Rowferry")
          : damaged();
    }
    ByteString bytes;
    try {
      bytes = ByteString.copyFrom(Base64.getUrlDecoder().decode(line.substring(PREFIX.length())));
    } catch (IllegalArgumentException e) {
      throw damaged();
    }
    int secrets = FINGERPRINT_BYTES + TOKEN_BYTES;
    int end = bytes.size() - CHECK_BYTES;
    if (end <= secrets || !check(bytes.substring(0, end)).equals(bytes.substring(end))) {
      throw damaged();
    }
    return new Invitation(
        Address.parse(bytes.substring(secrets, end).toStringUtf8()),
        bytes.substring(0, FINGERPRINT_BYTES),
        bytes.substring(FINGERPRINT_BYTES, secrets));
  }

  public String encode() {
    ByteString body = fingerprint.concat(token).concat(ByteString.copyFromUtf8(address.toString()));
    return PREFIX
        + Base64.getUrlEncoder()
            .withoutPadding()
            .encodeToString(body.concat(check(body)).toByteArray());
  }

  /** Without it, a slip in copying would look like an impostor. */
  private static ByteString check(ByteString body) {
    return Certificates.sha256(body).substring(0, CHECK_BYTES);
  }

  private static InvalidInput damaged() {
    return new InvalidInput(
        "That is not a whole invitation",
        "Copy the entire line that `agent invite` or `user invite` printed");
  }

  @Override
  public String toString() {
    return "invitation to " + address;
  }
}
