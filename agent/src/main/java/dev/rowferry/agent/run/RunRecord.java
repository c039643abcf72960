package dev.rowferry.agent.run;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a job's runs in this home last ended.
 *
 * @param started when the last finished run began
 * @param problem why that run failed, without keys or values; null if it did not
 * @param succeeded when the last good run ended
 * @param sequence the log that the last good run reached
 * @param next when the schedule that the job then had makes it due
 * @param staleAt when, without another good run, a writer passes its {@code stale_after}
 */
public record RunRecord(
    String name,
    Instant started,
    @Nullable String problem,
    @Nullable Instant succeeded,
    long sequence,
    @Nullable Instant next,
    @Nullable Instant staleAt) {}
