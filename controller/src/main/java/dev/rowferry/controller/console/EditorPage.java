package dev.rowferry.controller.console;

import static java.util.Objects.requireNonNull;

import dev.rowferry.controller.Services;
import dev.rowferry.proto.enrol.Problems;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.Job;
import dev.rowferry.proto.job.JobParser;
import dev.rowferry.proto.wire.Applied;
import dev.rowferry.proto.wire.ApplyRequest;
import dev.rowferry.proto.wire.Command;
import dev.rowferry.proto.wire.Definition;
import dev.rowferry.proto.wire.JobFile;
import dev.rowferry.proto.wire.Problem;
import dev.rowferry.proto.wire.Role;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Edits a job's YAML, tries the unsaved text on its agent, and saves it. */
public final class EditorPage {
  private static final Pattern LINE = Pattern.compile("\\.yaml, line ([0-9]{1,9}): (.*)");

  /**
   * The editor with what its last button led to.
   *
   * @param version the one that saving may replace, or 0 for a new job
   * @param output what the agent printed, or empty
   */
  public record Page(
      String name,
      int version,
      String text,
      @Nullable Problem problem,
      @Nullable Applied checked,
      String output) {
    static Page of(String name, int version, String text) {
      return new Page(name, version, text, null, null, "");
    }

    Page with(@Nullable Problem problem, @Nullable Applied checked, String output) {
      return new Page(name, version, text, problem, checked, output);
    }

    /** The problem, under the number of the line that it names. */
    public Map<Integer, String> faults() {
      Matcher place =
          LINE.matcher(problem == null ? "" : problem.getProblem() + ". " + problem.getRemedy());
      return place.find() ? Map.of(Integer.parseInt(place.group(1)), place.group(2)) : Map.of();
    }

    public long lines() {
      return text.lines().count() + 1;
    }
  }

  private final Services services;

  EditorPage(Services services) {
    this.services = services;
  }

  void open(Visit visit) {
    services.access().require(visit.user(), Role.ADMIN);
    Definition job = services.jobs().get(visit.user(), visit.pathPart("name")).getDefinition();
    visit.show("editor", Page.of(job.getName(), job.getVersion(), job.getText()));
  }

  void submit(Visit visit) {
    services.access().require(visit.user(), Role.ADMIN);
    Page page =
        Page.of(
            visit.field("name"),
            visit.number("version", 0),
            visit.field("text").replace("\r\n", "\n"));
    try {
      switch (visit.field("action")) {
        case "blank" -> visit.show("editor", page);
        case "save" -> save(visit, page);
        case "preview", "ddl" -> visit.show("editor", page.with(null, null, tryOut(visit, page)));
        default -> visit.show("editor", page.with(null, check(visit, page), ""));
      }
    } catch (Failure e) {
      visit.show("editor", page.with(Problems.of(e), null, ""));
    }
  }

  private String tryOut(Visit visit, Page page) {
    Job job = JobParser.parseRemote(page.text(), page.name() + ".yaml");
    return Answer.to(
        Command.newBuilder()
            .setVerb(visit.field("action"))
            .setSubject(job.name())
            .setAgent(requireNonNull(job.agent()))
            .setDraft(page.text()),
        services,
        visit.user());
  }

  private Applied check(Visit visit, Page page) {
    return services.jobs().apply(visit.user(), request(page).setDryRun(true).build()).getJobs(0);
  }

  private void save(Visit visit, Page page) {
    Applied planned;
    boolean unseen;
    synchronized (services.fleet()) {
      planned = check(visit, page);
      unseen =
          planned.getEffect() == Applied.Effect.CHANGED
              && !(planned.getName().equals(page.name())
                  && planned.getVersion() == page.version() + 1);
      if (!unseen) {
        services.jobs().apply(visit.user(), request(page).build());
      }
    }
    if (unseen) {
      int current = planned.getVersion() - 1;
      Failure conflict =
          new Failure(
              "Nothing was saved, because this would replace version "
                  + current
                  + " of `"
                  + planned.getName()
                  + "`, which you did not start from",
              "Look at the difference below. To replace that version, save again");
      visit.show(
          "editor",
          Page.of(planned.getName(), current, page.text())
              .with(Problems.of(conflict), planned, ""));
    } else {
      visit.goTo(Words.jobPath(planned.getName()));
    }
  }

  private static ApplyRequest.Builder request(Page page) {
    return ApplyRequest.newBuilder()
        .addFiles(JobFile.newBuilder().setFileName(page.name() + ".yaml").setText(page.text()));
  }
}
