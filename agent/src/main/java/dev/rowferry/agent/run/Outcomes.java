package dev.rowferry.agent.run;

import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.Task;
import dev.rowferry.proto.failure.Failure;
import java.util.ArrayList;
import java.util.List;

/** Work on several targets at once, in which the failure of one does not stop the others. */
final class Outcomes {
  private final Progress progress;
  private final List<Failure> failures = new ArrayList<>();

  Outcomes(Progress progress) {
    this.progress = progress;
  }

  /** Waits for every task, and returns the results of those that did not fail. */
  <T> List<T> await(List<Task<T>> tasks) {
    List<T> results = new ArrayList<>();
    try {
      for (Task<T> task : tasks) {
        try {
          results.add(task.get());
        } catch (Failure e) {
          if (Thread.currentThread().isInterrupted()) {
            throw e;
          }
          failures.add(e);
        }
      }
    } finally {
      tasks.forEach(Task::stop);
    }
    return results;
  }

  boolean allWell() {
    return failures.isEmpty();
  }

  /** Throws the first failure, and tells of the others. */
  void throwAny() {
    failures.stream().skip(1).forEach(f -> progress.notice(f.problem() + ". " + f.remedy()));
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }
}
