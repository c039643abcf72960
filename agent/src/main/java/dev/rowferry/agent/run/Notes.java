package dev.rowferry.agent.run;

import dev.rowferry.agent.plan.TablePlan;
import dev.rowferry.agent.read.SourceSnapshot;
import dev.rowferry.agent.shape.MaskRecord;
import dev.rowferry.agent.shape.Shape;
import dev.rowferry.agent.shape.document.DocumentSurvey;
import dev.rowferry.agent.shape.document.Unfolding;
import dev.rowferry.agent.shape.mask.MaskSecret;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.log.Feed;
import dev.rowferry.store.row.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a reader must remember even if its state is lost, and so writes into each manifest. */
final class Notes {
  /** The record of the masks on the source's tables. A direct job's targets keep it too. */
  static final String SOURCE_MASKS = "masks";

  /** The record of a target's own masks, which only it keeps. */
  static final String TARGET_MASKS = "target-masks";

  private final Run run;
  private final @Nullable Feed feed;
  private @Nullable Map<String, String> last;

  /** Nothing is read from the feed for a job without masks or documents. */
  Notes(Run run, @Nullable Feed feed) {
    this.run = run;
    this.feed = feed;
  }

  private Map<String, String> last() {
    if (last == null) {
      last =
          Optional.ofNullable(feed)
              .flatMap(known -> known.head().flatMap(head -> known.read(head.sequence())))
              .map(log -> log.manifest().notes())
              .orElse(Map.of());
    }
    return last;
  }

  /** Reads each table that has documents, to find their fields. */
  Map<TableName, Unfolding> surveyDocuments(SourceSnapshot source) {
    Map<TableName, Unfolding> found = new HashMap<>();
    source
        .tables()
        .forEach(
            (table, options) -> {
              if (options.document() != null) {
                DocumentSurvey survey =
                    new DocumentSurvey(table, options.document(), last().get(fields(table.name())));
                source.rows(table.name()).scan(survey);
                found.put(table.name(), survey.unfolding(options.key()));
              }
            });
    return found;
  }

  private static String fields(TableName table) {
    return "fields " + table;
  }

  /** The notes of the next log. It throws if the masks' record does not allow these plans. */
  Map<String, String> next(List<TablePlan> plans, String origin) {
    Map<String, String> notes = new HashMap<>();
    for (TablePlan plan : plans) {
      if (plan.unfolding() != null) {
        notes.put(fields(plan.name()), plan.unfolding().savedFields());
      }
    }
    List<Shape> shapes = plans.stream().map(TablePlan::shape).toList();
    if (shapes.stream().anyMatch(Shape::hasMasks)) {
      notes.put(SOURCE_MASKS, masks(shapes, origin));
    }
    return notes;
  }

  // A direct job's feed is in its home, which may be new, or behind another agent's.
  private String masks(List<Shape> shapes, String origin) {
    MaskSecret secret = run.maskSecret(null);
    Failure refusal = null;
    for (int target = -1; target < run.job().targets().size(); target++) {
      String record =
          (target < 0 ? last() : run.openTarget(target, origin).notes()).get(SOURCE_MASKS);
      try {
        if (record != null) {
          return MaskRecord.next(record, shapes, secret, run.options());
        }
      } catch (Failure e) {
        refusal = refusal == null ? e : refusal;
      }
    }
    if (refusal != null) {
      throw refusal;
    }
    return MaskRecord.next(null, shapes, secret, run.options());
  }

  /** Whether these need a log to carry them, even if no row has changed. */
  boolean areNew(Map<String, String> notes) {
    return !notes.isEmpty() && !notes.equals(last());
  }
}
