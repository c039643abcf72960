package dev.rowferry.store.log;

import dev.rowferry.proto.failure.InvalidInput;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a feed's files are in its drop. Paths are made of numbers, never of a log's text. */
record Layout(String feed) {
  static final int RUN_BYTES = 8;

  private static final Pattern FEED = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}._-]{0,127}");
  private static final Pattern MANIFEST = Pattern.compile("[^/]+/log/0{2}(\\d{18})\\.manifest");
  private static final Pattern DATA = Pattern.compile("[^/]+/data/0{2}(\\d{18})-\\p{XDigit}+/.+");

  Layout {
    if (!isFeedName(feed)) {
      throw new InvalidInput(
          "A feed cannot be named " + feed,
          "Use up to 128 letters, digits, dots, dashes and underscores");
    }
  }

  static boolean isFeedName(String name) {
    return FEED.matcher(name).matches();
  }

  String heartbeat() {
    return feed + "/heartbeat";
  }

  String manifests() {
    return feed + "/log/";
  }

  String manifest(long sequence) {
    return manifests() + padded(sequence) + ".manifest";
  }

  String data() {
    return feed + "/data/";
  }

  /** The prefix of every run that tried to make this log. */
  String runs(long sequence) {
    return data() + padded(sequence) + "-";
  }

  String run(long sequence, String run) {
    return runs(sequence) + run + "/";
  }

  static String part(String runPrefix, int number) {
    return runPrefix + number + ".part";
  }

  static int partNumber(String path) {
    return Integer.parseInt(path, path.lastIndexOf('/') + 1, path.lastIndexOf('.'), 10);
  }

  static OptionalLong manifestSequence(String path) {
    return sequence(MANIFEST.matcher(path));
  }

  static OptionalLong dataSequence(String path) {
    return sequence(DATA.matcher(path));
  }

  private static OptionalLong sequence(Matcher path) {
    return path.matches() ? OptionalLong.of(Long.parseLong(path.group(1))) : OptionalLong.empty();
  }

  private static String padded(long sequence) {
    String digits = Long.toString(sequence);
    return "0".repeat(20 - digits.length()) + digits;
  }
}
