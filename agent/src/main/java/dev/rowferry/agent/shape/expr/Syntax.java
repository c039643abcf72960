package dev.rowferry.agent.shape.expr;

import dev.rowferry.agent.shape.ColumnNames;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.parser.TokenMgrException;

/** Parses one whole expression, within limits. */
final class Syntax {
  static final int MAX_CHARACTERS = 100_000;
  static final int MAX_NESTING = 32;

  private static final String REMEDY =
      "Correct it; text goes in single quotes, and a column's name may go in double quotes";

  /** Group 1 is a word that is not quoted, a type, a field to extract or a function's name. */
  private static final Pattern WORD =
      Pattern.compile(
          "(?i)'[^']*+'|\"[^\"]*+\"|`[^`]*+`|(?:\\bas\\s|::|\\bextract\\s*\\()\\s*\\w+|\\b([a-z]\\w*+)(?!\\s*[('])");

  private Syntax() {}

  /** A column named like one of SQL's many keywords, such as number, needs no quotes. */
  static Expression parse(String text, List<String> columns) {
    try {
      return parse(text);
    } catch (Refusal asWritten) {
      try {
        return parse(
            WORD.matcher(text)
                .replaceAll(
                    word ->
                        Matcher.quoteReplacement(
                            word.group(1) != null && ColumnNames.find(word.group(), columns) >= 0
                                ? '"' + word.group() + '"'
                                : word.group())));
      } catch (Refusal quoted) {
        throw asWritten;
      }
    }
  }

  private static Expression parse(String text) {
    if (text.isBlank() || text.length() > MAX_CHARACTERS) {
      throw new Refusal(
          text.isBlank() ? "it is empty" : "it is longer than " + MAX_CHARACTERS + " characters",
          text.isBlank() ? "Write '' for empty text" : "Shorten it");
    }
    try {
      checkNesting(CCJSqlParserUtil.newParser(text));
      CCJSqlParser parser = CCJSqlParserUtil.newParser(text);
      Expression expression = parser.Expression();
      // The parser stops at the first word that it cannot use, and would leave the rest unread.
      Token rest = parser.getNextToken();
      if (rest.kind != CCJSqlParserConstants.EOF) {
        throw unexpected(rest, text);
      }
      return expression;
    } catch (ParseException e) {
      throw e.currentToken == null || e.currentToken.next == null
          ? new Refusal("it is not an expression", REMEDY)
          : unexpected(e.currentToken.next, text);
    } catch (TokenMgrException e) {
      throw new Refusal("a quote is not closed, or a character has no meaning", REMEDY);
    } catch (IllegalArgumentException e) {
      throw new Refusal("it is not an expression", REMEDY);
    }
  }

  private static void checkNesting(CCJSqlParser tokens) {
    int depth = 0;
    for (Token token = tokens.getNextToken();
        token.kind != CCJSqlParserConstants.EOF;
        token = tokens.getNextToken()) {
      if (token.image.equals("(") || token.kind == CCJSqlParserConstants.K_CASE) {
        depth++;
      } else if (token.image.equals(")") || token.kind == CCJSqlParserConstants.K_END) {
        depth--;
      }
      if (depth > MAX_NESTING) {
        throw new Refusal("it is nested more than " + MAX_NESTING + " deep", "Simplify it");
      }
    }
  }

  private static Refusal unexpected(Token token, String text) {
    if (token.kind == CCJSqlParserConstants.EOF) {
      return new Refusal("it ends too early", REMEDY);
    }
    String line = text.strip().contains("\n") ? " of its line " + token.beginLine : "";
    return new Refusal(
        "'" + token.image + "' is not expected at character " + token.beginColumn + line, REMEDY);
  }
}
