package dev.rowferry.store.log;

import dev.rowferry.proto.job.Amount;
import dev.rowferry.store.row.TableSchema;

/**
 * What a log says about a table, apart from its rows.
 *
 * @param partial whether the read was not all of the rows, so that absence never deletes
 * @param deletesConfirmed whether the reader was told to go past {@code maxDeletes}
 */
public record TableHeader(
    TableSchema schema,
    Content content,
    boolean partial,
    Amount maxDeletes,
    boolean deletesConfirmed) {}
