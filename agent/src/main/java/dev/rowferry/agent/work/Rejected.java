package dev.rowferry.agent.work;

import dev.rowferry.store.row.TableName;
import java.nio.file.Path;

/** So many rows of a table did not reach a target. The file gives each with its reason. */
public record Rejected(String target, TableName table, long rows, Path file) {}
