package dev.rowferry.agent.dialect.sqlserver;

import dev.rowferry.store.row.Column;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A native type, taken apart. The catalog notes the code page of text that is not Unicode in a
 * comment, because a collation's name does not tell it.
 *
 * @param size the first argument; 0 for {@code max} or none
 * @param codePage 0 where there is none or it is not known
 */
record SqlServerType(String name, int size, int scale, @Nullable String collation, int codePage) {
  private static final Pattern TYPE =
      Pattern.compile(
          "(\\w+)(?:\\((?:max|(\\d{1,4})(?:,(\\d{1,2}))?)\\))?"
              + "(?: COLLATE (\\w+))?(?: /\\* code page (\\d{1,5})? \\*/)?");
  private static final SqlServerType UNKNOWN = new SqlServerType("", 0, 0, null, 0);

  static SqlServerType of(Column column) {
    return of(column.nativeType());
  }

  static SqlServerType of(@Nullable String text) {
    Matcher type = TYPE.matcher(Objects.requireNonNullElse(text, ""));
    return type.matches()
        ? new SqlServerType(
            type.group(1).toLowerCase(Locale.ROOT),
            number(type.group(2)),
            number(type.group(3)),
            type.group(4),
            number(type.group(5)))
        : UNKNOWN;
  }

  private static int number(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  boolean is(String... names) {
    return Arrays.asList(names).contains(name);
  }

  boolean usesCodePage() {
    return is("char", "varchar", "text");
  }

  boolean isCharacters() {
    return usesCodePage() || is("nchar", "nvarchar", "ntext");
  }

  boolean isClr() {
    return is("geography", "geometry", "hierarchyid");
  }

  boolean isIndexable() {
    return is("varchar", "nvarchar", "varbinary")
        ? size > 0
        : !is("text", "ntext", "image", "xml", "json", "geography", "geometry");
  }
}
