package dev.rowferry.controller.console;

import dev.rowferry.proto.wire.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;

/** One bar for each run, with the newest on the right. */
public record Chart(String title, String highest, int barWidth, List<Bar> bars) {
  public static final int WIDTH = 560;
  public static final int HEIGHT = 110;
  private static final int FEWEST_SLOTS = 20;

  public record Bar(int x, int height, Health health, String label) {}

  public static Chart of(
      String title,
      List<Run> newestFirst,
      ToLongFunction<Run> measure,
      LongFunction<String> words) {
    long highest = newestFirst.stream().mapToLong(measure).max().orElse(0);
    int slot = WIDTH / Math.max(FEWEST_SLOTS, newestFirst.size());
    List<Bar> bars = new ArrayList<>();
    for (Run run : newestFirst) {
      long value = measure.applyAsLong(run);
      bars.add(
          new Bar(
              WIDTH - slot * (bars.size() + 1),
              // A run that moved nothing still shows.
              (int) Math.max(3, (double) HEIGHT * value / Math.max(1, highest)),
              Health.of(run),
              Words.time(run.getStartedAt()) + " UTC: " + words.apply(value)));
    }
    return new Chart(title, words.apply(highest), slot - 3, bars);
  }
}
