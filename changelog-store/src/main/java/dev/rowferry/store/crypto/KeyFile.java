package dev.rowferry.store.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowferry.proto.failure.InvalidInput;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A keyring as text: a title with the version, the mask secret, key pairs, and a checksum. */
record KeyFile(List<KeyPair> keys, String maskSecret) {
  private static final String TITLE = "rowferry-secret-keys";
  private static final String VERSION = "1";

  static KeyFile generate() {
    return new KeyFile(
        List.of(KeyPair.generate()),
        Base64.getEncoder().encodeToString(Tink.random(Tink.KEY_BYTES)));
  }

  // Split into words, because mail, editors and secret stores change the white space.
  static KeyFile parse(String text, String origin) {
    List<String> words = List.of(text.replace("\uFEFF", "").strip().split("\\s+", -1));
    String remedy =
        "Use the whole output of `rowferry key export`, saved as UTF-8, or a backup of the home";
    if (words.size() < 2 || !words.get(0).equals(TITLE) || !words.get(1).matches("\\d{1,9}")) {
      throw new InvalidInput(origin + " does not hold Rowferry's secret keys", remedy);
    }
    if (!words.get(1).equals(VERSION)) {
      throw new InvalidInput(
          origin + " holds keys of version " + words.get(1) + ", and this program reads " + VERSION,
          "Upgrade Rowferry");
    }
    int last = words.size() - 1;
    if (last < 5 || last % 2 == 0 || !words.get(last).equals(checksum(words.subList(0, last)))) {
      throw new InvalidInput("The keys in " + origin + " are cut short or altered", remedy);
    }
    List<KeyPair> keys = new ArrayList<>();
    for (int i = 3; i < last; i += 2) {
      keys.add(KeyPair.parse(words.get(i), words.get(i + 1)));
    }
    return new KeyFile(keys, words.get(2));
  }

  String text() {
    List<String> lines = new ArrayList<>(List.of(TITLE + " " + VERSION, maskSecret));
    keys.forEach(key -> lines.add(key.publicKey() + " " + key.secretText()));
    return String.join("\n", lines) + "\n" + checksum(lines) + "\n";
  }

  private static String checksum(List<String> words) {
    return Sha256.hex(String.join(" ", words).getBytes(UTF_8)).substring(0, 16);
  }

  @Override
  public String toString() {
    return keys.size() + " keys";
  }
}
