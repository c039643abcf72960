package dev.rowferry.agent.shape;

import dev.rowferry.agent.shape.mask.MaskSecret;
import dev.rowferry.agent.work.Fingerprint;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.row.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a job with masks has been allowed to send: the secret's fingerprint, and a hash of each
 * accepted column's name. It is kept with the feed or the target, never only in the state.
 */
public final class MaskRecord {
  private static final String VERSION = "1";
  private static final String FOLLOWS = "+";
  private static final int ID_LENGTH = 12;
  private static final int MOST_NAMED = 10;

  private MaskRecord() {}

  /**
   * The record to keep after sending these shapes' rows.
   *
   * @param last null for a first run, which accepts what it finds
   * @throws Failure if the secret has changed or there is a new column, and the run was not told
   */
  public static String next(
      @Nullable String last, List<Shape> shapes, MaskSecret secret, RunOptions options) {
    Set<String> accepted = new TreeSet<>();
    if (last != null) {
      List<String> words = List.of(last.split(" ", -1));
      if (words.size() < 2 || !words.get(0).equals(VERSION)) {
        throw new Failure(
            "The job's masks were recorded in format version %.10s, and this release reads version %s"
                .formatted(words.get(0), VERSION),
            "Use the release that wrote it, or a later one");
      }
      if (!words.get(1).equals(secret.fingerprint())
          && !options.hasForAll(RunOptions.Flag.RESYNC)) {
        throw new Failure(
            "The mask secret is not the one that this job's rows were masked with",
            "Restore the `mask_secret`, or the home's own with `rowferry key import`; or mask every row anew with --resync");
      }
      accepted.addAll(words.subList(2, words.size()));
    }
    List<String> waiting = new ArrayList<>();
    for (Shape shape : shapes) {
      TableName table = shape.input().name();
      List<String> added =
          shape.columnsSent().stream().filter(column -> accept(shape, column, accepted)).toList();
      if (last != null && !added.isEmpty() && !options.has(RunOptions.Flag.ACCEPT_COLUMNS, table)) {
        boolean whole = added.size() == shape.columnsSent().size();
        waiting.addAll(
            whole
                ? List.of("the table " + table)
                : added.stream().map(column -> table + "." + column).toList());
      }
    }
    if (!waiting.isEmpty()) {
      throw new Failure(
          "This job has masks, and has not yet been allowed to send "
              + waiting.stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
              + (waiting.size() > MOST_NAMED
                  ? " and " + (waiting.size() - MOST_NAMED) + " more"
                  : ""),
          "Mask or drop what is personal, and then run it with --accept-columns");
    }
    return VERSION
        + " "
        + secret.fingerprint()
        + accepted.stream().map(id -> " " + id).collect(Collectors.joining());
  }

  /**
   * Returns whether the column is new. One that follows a mask is accepted only as such, since it
   * would go out unmasked if the source dropped its foreign key.
   */
  private static boolean accept(Shape shape, String column, Set<String> accepted) {
    String id = id(shape.input().name(), column);
    if (!shape.follows(column)) {
      return accepted.add(id);
    }
    boolean known = accepted.remove(id);
    return accepted.add(id + FOLLOWS) && !known;
  }

  private static String id(TableName table, String column) {
    return Fingerprint.of(Fingerprint.of(table), column).substring(0, ID_LENGTH);
  }
}
