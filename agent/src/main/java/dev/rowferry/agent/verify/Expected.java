package dev.rowferry.agent.verify;

import dev.rowferry.store.log.TableHeader;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.RowBatch;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * What a target should hold of one table.
 *
 * @param changes hands on the table as a log would have it, each key once; it may be called again
 */
public record Expected(TableHeader header, Consumer<BiConsumer<Change, RowBatch>> changes) {}
