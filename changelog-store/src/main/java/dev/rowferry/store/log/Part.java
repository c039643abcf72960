package dev.rowferry.store.log;

import dev.rowferry.store.row.Change;

/**
 * A file of batches of one table.
 *
 * @param path within the drop
 * @param sha256 of the file, in lower-case hex
 */
public record Part(String path, Change change, long rows, long sizeBytes, String sha256) {}
