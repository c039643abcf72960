package dev.rowferry.agent.dialect;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Splits a user's SQL just far enough to tell its words from its strings, quoted names and
 * comments. It refuses nothing: what is left open runs to the end, for the server to complain of.
 */
public final class SqlTokens {
  /** The ways of quoting and commenting that only some engines have. */
  public enum Syntax {
    BACKSLASH_ESCAPES,
    /** Backslashes escape only in {@code E'...'}. */
    ESCAPE_STRINGS,
    DOLLAR_QUOTES,
    BACKTICKS,
    BRACKETS,
    NESTED_COMMENTS,
    HASH_COMMENTS,
    /** Two dashes start a comment only before white space. */
    SPACE_AFTER_DASHES
  }

  public enum Type {
    WORD,
    NAME,
    STRING,
    SYMBOL
  }

  public record Token(Type type, String text, int start) {
    public int end() {
      return start + text.length();
    }

    /** Whether it is one of these words or symbols, in any case. */
    public boolean is(String... choices) {
      return Arrays.stream(choices).anyMatch(text::equalsIgnoreCase);
    }

    public boolean isName() {
      return type == Type.WORD || type == Type.NAME;
    }

    /** A name without its quotes. */
    public String name() {
      if (type != Type.NAME || text.length() < 2) {
        return text;
      }
      String quote = text.substring(text.length() - 1);
      return text.substring(1, text.length() - 1).replace(quote + quote, quote);
    }
  }

  private static final Pattern DOLLAR_TAG = Pattern.compile("\\$(?:[\\p{L}_][\\p{L}\\d_]*+)?\\$");

  private final String sql;
  private final Set<Syntax> syntax;
  private final List<Token> tokens = new ArrayList<>();
  private int at;

  private SqlTokens(String sql, Set<Syntax> syntax) {
    this.sql = sql;
    this.syntax = syntax;
  }

  /** Everything but white space and comments. */
  public static List<Token> of(String sql, Set<Syntax> syntax) {
    SqlTokens scanner = new SqlTokens(sql, syntax);
    while (scanner.at < sql.length()) {
      scanner.next();
    }
    return scanner.tokens;
  }

  private void next() {
    char first = sql.charAt(at);
    if (Character.isWhitespace(first)) {
      at++;
    } else if (startsLineComment()) {
      at = after("\n", at);
    } else if (sql.startsWith("/*", at)) {
      skipBlockComment();
    } else if (first == '\'' || first == '"') {
      add(first == '"' ? Type.NAME : Type.STRING, quoted(at, first, Syntax.BACKSLASH_ESCAPES));
    } else if (syntax.contains(Syntax.ESCAPE_STRINGS) && sql.regionMatches(true, at, "E'", 0, 2)) {
      add(Type.STRING, quoted(at + 1, '\'', Syntax.ESCAPE_STRINGS));
    } else if (first == '`' && syntax.contains(Syntax.BACKTICKS)) {
      add(Type.NAME, quoted(at, '`', null));
    } else if (first == '[' && syntax.contains(Syntax.BRACKETS)) {
      add(Type.NAME, quoted(at, ']', null));
    } else if (first == '@' || isWordPart(first)) {
      word();
    } else {
      add(Type.SYMBOL, at + 1);
    }
  }

  private boolean startsLineComment() {
    if (sql.startsWith("--", at)) {
      return !syntax.contains(Syntax.SPACE_AFTER_DASHES)
          || at + 2 == sql.length()
          || sql.charAt(at + 2) <= ' ';
    }
    return sql.charAt(at) == '#' && syntax.contains(Syntax.HASH_COMMENTS);
  }

  private void skipBlockComment() {
    int depth = 0;
    do {
      if (sql.startsWith("/*", at) && (depth == 0 || syntax.contains(Syntax.NESTED_COMMENTS))) {
        depth++;
        at += 2;
      } else if (sql.startsWith("*/", at)) {
        depth--;
        at += 2;
      } else {
        at++;
      }
    } while (depth > 0 && at < sql.length());
  }

  private int quoted(int open, char close, @Nullable Syntax escapes) {
    boolean backslashes = escapes != null && syntax.contains(escapes);
    int end = open + 1;
    while (end < sql.length()) {
      char next = sql.charAt(end++);
      if (next == close && (end == sql.length() || sql.charAt(end) != close)) {
        return end;
      }
      if (next == close || (next == '\\' && backslashes)) {
        end++;
      }
    }
    return sql.length();
  }

  private void word() {
    if (sql.charAt(at) == '$' && syntax.contains(Syntax.DOLLAR_QUOTES)) {
      Matcher tag = DOLLAR_TAG.matcher(sql).region(at, sql.length());
      if (tag.lookingAt()) {
        add(Type.STRING, after(tag.group(), tag.end()));
        return;
      }
    }
    int end = at;
    while (end < sql.length() && sql.charAt(end) == '@') {
      end++;
    }
    while (end < sql.length() && isWordPart(sql.charAt(end))) {
      end++;
    }
    add(Type.WORD, end);
  }

  private static boolean isWordPart(char letter) {
    return Character.isLetterOrDigit(letter) || letter == '_' || letter == '$' || letter > 0x7f;
  }

  private int after(String text, int from) {
    int found = sql.indexOf(text, from);
    return found < 0 ? sql.length() : found + text.length();
  }

  private void add(Type type, int end) {
    tokens.add(new Token(type, sql.substring(at, end), at));
    at = end;
  }
}
