package dev.rowferry.store.log;

import java.util.ArrayList;
import java.util.List;

/** What reading a whole feed found. */
public final class FeedCheck {
  private static final int MAX_FAULTS = 100;

  private final FeedFiles files;
  private final List<RefusedLog> faults = new ArrayList<>();
  private long logs;
  private long forOthers;
  private long rows;

  private FeedCheck(FeedFiles files) {
    this.files = files;
  }

  static FeedCheck of(FeedFiles files) {
    FeedCheck check = new FeedCheck(files);
    check.readAll();
    return check;
  }

  public long logs() {
    return logs;
  }

  /** Logs that are not encrypted for this home, of which only the manifests were checked. */
  public long forOthers() {
    return forOthers;
  }

  public long rows() {
    return rows;
  }

  /** The first hundred. */
  public List<RefusedLog> faults() {
    return List.copyOf(faults);
  }

  private void readAll() {
    Chain chain = new Chain(files);
    Position previous = null;
    for (long sequence : files.sequences()) {
      Position before = previous;
      previous = null;
      logs++;
      try {
        Envelope envelope = files.verified(sequence).orElseThrow(() -> chain.missing(sequence));
        previous = envelope.position();
        if (before != null) {
          attempt(() -> requireLink(before, envelope));
        }
        readParts(files.open(envelope));
      } catch (RefusedLog e) {
        if (e.reason() == RefusedLog.Reason.NOT_A_RECIPIENT) {
          forOthers++;
        } else {
          note(e);
        }
      }
    }
    Position head = previous;
    attempt(files::heartbeat);
    if (head != null) {
      attempt(() -> chain.after(head));
      attempt(() -> chain.after(null));
    }
  }

  private void requireLink(Position before, Envelope log) {
    Chain chain = new Chain(files);
    if (log.position().sequence() != before.sequence() + 1) {
      throw chain.missing(before.sequence() + 1);
    }
    if (!log.header().previousHash().equals(before.manifestHash())) {
      throw RefusedLog.damaged(log.file().title(), "it does not follow the log before it");
    }
    chain.requireEpoch(before, log.position());
  }

  private void readParts(ChangeLog log) {
    for (LogTable table : log.manifest().tables()) {
      for (Part part : table.parts()) {
        attempt(() -> log.read(table.header().schema(), part, batch -> rows += batch.size()));
      }
    }
  }

  private void attempt(Runnable step) {
    try {
      step.run();
    } catch (RefusedLog e) {
      note(e);
    }
  }

  private void note(RefusedLog fault) {
    if (faults.size() < MAX_FAULTS
        && faults.stream().noneMatch(known -> known.problem().equals(fault.problem()))) {
      faults.add(fault);
    }
  }
}
