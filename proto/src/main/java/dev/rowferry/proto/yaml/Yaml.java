package dev.rowferry.proto.yaml;

import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Place;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** Reads YAML within limits. Its errors never quote the file, which may hold passwords. */
public final class Yaml {
  public static final int MAX_CHARACTERS = 1 << 20;
  private static final int MAX_DEPTH = 32;
  private static final int MAX_VALUES = 500_000;
  private static final int MAX_EXPANDED_CHARACTERS = 16 * MAX_CHARACTERS;
  private static final String QUOTE =
      "Indent with spaces, and put quotes around a value that begins with a symbol or holds `: `, or, inside braces, a comma or a brace";

  private Yaml() {}

  /** The text of a file in UTF-8, or in UTF-16 or UTF-32 with a byte order mark. */
  public static String read(Path file) {
    try (InputStream bytes = Files.newInputStream(file);
        Reader reader = new YamlUnicodeReader(bytes)) {
      StringBuilder text = new StringBuilder();
      char[] buffer = new char[8192];
      for (int n = reader.read(buffer); n >= 0; n = reader.read(buffer)) {
        requireSmall(text.append(buffer, 0, n), file.toString());
      }
      return text.toString();
    } catch (NoSuchFileException e) {
      throw new InvalidInput("There is no file " + file, "Check its path");
    } catch (CharacterCodingException e) {
      throw new InvalidInput(file + " is not UTF-8 text", "Save it as UTF-8");
    } catch (IOException e) {
      throw new InvalidInput(
          "Cannot read " + file, "Name a file that you may read", e.toString(), e);
    }
  }

  /** The one document in the text; empty if there is nothing but comments. */
  public static Optional<Value> parse(String text, String file) {
    requireSmall(text, file);
    LoadSettings settings =
        LoadSettings.builder()
            .setMaxAliasesForCollections(MAX_VALUES)
            .setBufferSize(text.length() + 2)
            .build();
    try {
      Optional<Value> root =
          new ShallowComposer(settings, text, file)
              .getSingleNode()
              .map(node -> new Value(node, file, "the file"));
      root.ifPresent(value -> new Expansion(file).visit(value.node(), 0));
      return root.filter(value -> !value.isEmpty());
    } catch (MarkedYamlEngineException e) {
      int line = e.getProblemMark().map(mark -> mark.getLine() + 1).orElse(1);
      if (e.getProblem().contains("another document")) {
        throw new Place(file, line)
            .invalid("a second document begins", "Put each in a file of its own");
      }
      int glued = text.indexOf(":\u00a0");
      if (glued >= 0) {
        throw new Place(file, (int) text.substring(0, glued + 1).lines().count())
            .invalid("a no-break space follows a colon", "Type an ordinary space in its place");
      }
      String problem =
          e.getProblem().replaceFirst("(undefined alias|undefined tag handle).*", "$1");
      int start = e.getContextMark().map(mark -> mark.getLine() + 1).orElse(line);
      throw new Place(file, line)
          .invalid(
              "this is not valid YAML: "
                  + problem
                  + (start < line ? ", in what begins on line " + start : ""),
              QUOTE);
    } catch (YamlEngineException e) {
      throw new InvalidInput(
          file + " is not YAML text", "Remove its control characters, and save it as UTF-8");
    }
  }

  private static void requireSmall(CharSequence text, String file) {
    if (text.length() > MAX_CHARACTERS) {
      throw new InvalidInput(
          file + " is longer than " + MAX_CHARACTERS + " characters",
          "Split it, or name tables by pattern");
    }
  }

  private static InvalidInput tooDeep(String file) {
    return new InvalidInput(
        file + " nests more than " + MAX_DEPTH + " levels deep",
        "Check its brackets, indentation and aliases");
  }

  /** The library recurses once for each level, and has no limit of its own. */
  private static final class ShallowComposer extends Composer {
    private final String file;
    private int depth;

    ShallowComposer(LoadSettings settings, String text, String file) {
      super(settings, new ParserImpl(settings, new StreamReader(settings, text)));
      this.file = file;
    }

    @Override
    protected SequenceNode composeSequenceNode(Optional<Anchor> anchor) {
      return nested(() -> super.composeSequenceNode(anchor));
    }

    @Override
    protected Node composeMappingNode(Optional<Anchor> anchor) {
      return nested(() -> super.composeMappingNode(anchor));
    }

    private <T> T nested(Supplier<T> compose) {
      if (++depth > MAX_DEPTH) {
        throw tooDeep(file);
      }
      T node = compose.get();
      depth--;
      return node;
    }
  }

  /** Measures the document with its aliases followed, so that no later walk can run away. */
  private static final class Expansion {
    private final String file;
    private int values;
    private long characters;

    Expansion(String file) {
      this.file = file;
    }

    void visit(Node node, int depth) {
      if (depth > MAX_DEPTH) {
        throw tooDeep(file);
      }
      if (++values > MAX_VALUES || characters > MAX_EXPANDED_CHARACTERS) {
        throw new InvalidInput(
            file + " is too large once its aliases are expanded", "Use fewer aliases, or split it");
      }
      if (!node.getTag().getValue().startsWith(Tag.PREFIX) && !node.getTag().equals(Tag.ENV_TAG)) {
        throw new Value(node, file, "")
            .place()
            .invalid("a value begins with `!`, which YAML reads as a tag", "Put quotes around it");
      }
      if (node instanceof SequenceNode list) {
        list.getValue().forEach(item -> visit(item, depth + 1));
      } else if (node instanceof MappingNode map) {
        for (NodeTuple entry : map.getValue()) {
          visit(entry.getKeyNode(), depth + 1);
          visit(entry.getValueNode(), depth + 1);
        }
      } else if (node instanceof ScalarNode scalar) {
        characters += scalar.getValue().length();
      }
    }
  }
}
